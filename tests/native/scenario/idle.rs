//! A change either takes effect or is refused, and text reaches the reader as it was typed.

use crate::scenario::{Purpose, Scenario, Value, check_changes, document, link, set};

const PLAIN: &str =
    "format = 1\nparams.rate = 1\nmodel = { f = 'rate*x', x0 = 1 }\nsteps = { alpha = 0.1, beta = 0 }\n";

fn swept() -> String {
    format!("{PLAIN}sweep.alpha = [0.1, 0.2]\n")
}

fn opened(address: &str) -> Result<Value, String> {
    let text = link::read(address, &[("plain", PLAIN), ("swept", &swept())])
        .map_err(|problem| problem.message.clone())?;
    Ok(document(&text.unwrap()).unwrap())
}

#[test]
fn a_swept_number_is_set_only_where_its_own_value_counts() {
    let changed = set(&swept(), &[("α", 0.3.into())]).unwrap();
    let passes = |text: &str, purpose| check_changes(&swept(), text, &["α"], purpose).is_ok();
    assert_eq!(
        [Purpose::Run, Purpose::Sweep, Purpose::Panels].map(|purpose| passes(&changed, purpose)),
        [true, false, false]
    );
    for change in [("unset", "sweep".into()), ("panels", "mse".into())] {
        assert!(passes(&set(&changed, &[change]).unwrap(), Purpose::Panels));
    }
    assert!(opened("#example=swept&alpha=0.3").is_ok());
    let compared = Scenario::parse(&(swept() + "compare = [{ set = { alpha = 0.3 } }]")).unwrap();
    assert!(compared.cases().unwrap_err().message.contains("alpha is swept"));
}

#[test]
fn a_mistyped_path_is_refused_and_a_new_param_in_use_is_not() {
    assert!(opened("#example=plain&params.rat=2").unwrap_err().contains("Did you mean “rate”?"));
    assert!(opened("#example=plain&params.rat=2&f=rat*x").is_ok());
    assert!(opened("#example=plain&unset=steps.alpah").unwrap_err().contains("Did you mean “alpha”?"));
    assert!(opened("#example=plain&unset=sweep").unwrap_err().contains("no “sweep” to unset"));
}

#[test]
fn changes_count_on_both_sides_of_the_hash() {
    for address in [
        "index.html?alpha=0.05#example=plain",
        "index.html?ref=news&title=a&alpha=0.05#example=plain",
        "index.html?example=plain#alpha=0.05",
        "index.html?alpha=0.2#example=plain&alpha=0.05",
    ] {
        assert_eq!(opened(address), opened("#example=plain&alpha=0.05"), "{address}");
    }
}

#[test]
fn only_an_escape_is_given_back_its_backslash() {
    let read = |written: &str| document(&format!("f = {written}")).unwrap().get("f").cloned().unwrap();
    assert_eq!(read(r#""x - \nu""#), r"x - \nu".into());
    assert_eq!(read("\"\"\"x -\nu\"\"\""), "x -\nu".into());
    assert_eq!(read(r#""1 2\n3 4""#), "1 2\n3 4".into());
}

#[test]
fn features_take_every_spelling_of_a_matrix() {
    let features = |written: &str| {
        let text = format!(
            "format = 1\nsteps = {{ alpha = 0.1, beta = 0.1 }}\n[mdp]\nalgorithm = 'td'\ndiscount = 0.5
            transition = 'ones(2, 2)/2'\nreward = '0 1'\nfeatures = '{written}'"
        );
        let mdp = Scenario::parse(&text).unwrap().system.mdp().unwrap().clone();
        mdp.features.numbers
    };
    assert_eq!(["np.eye(2)", "diag([1, 1])", "[2 0; 0 2]/2"].map(features), [[1.0, 0.0, 0.0, 1.0]; 3]);
    assert_eq!(["1 0.5", "c(1, 0.5)"].map(features), [[1.0, 0.5]; 2]);
}
