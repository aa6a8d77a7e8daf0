//! Any document becomes a recursion or is refused.

#![no_main]

use twoscale::model::Recursion;
use twoscale::scenario::Scenario;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for (_, case) in Scenario::parse(text).and_then(|scenario| scenario.cases()).unwrap_or_default() {
        let _ = Recursion::build(&case);
    }
});
