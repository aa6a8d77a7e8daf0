//! The compiled back end: it hands emitted modules to the host's WebAssembly engine.

use std::cell::RefCell;

use js_sys::{Function, Object, Reflect, Uint8Array, WebAssembly};
use wasm_bindgen::prelude::*;

use crate::compiler::{self, Backend, Executable, Lanes, Pair, Program, Shape};

/// The modules kept for reuse: enough for a page of figures with a few programs each.
const KEPT_MODULES: usize = 128;

thread_local! {
    /// Each module's shape and its `run`, the most recently used last.
    static MODULES: RefCell<Vec<(Shape, Run)>> = const { RefCell::new(Vec::new()) };
}

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    type Run;

    #[wasm_bindgen(method)]
    fn call(run: &Run, this: u32, numbers: *mut f64, lanes: *mut f64, end: *mut f64, k: f64, steps: u32);
}

/// Emitted modules call this export directly, with no JavaScript in between.
#[unsafe(no_mangle)]
extern "C" fn libm_fallback(function: u32, a: f64, b: f64) -> f64 {
    compiler::libm_fallback(function, a, b)
}

/// Compiles each program to a SIMD module that works in this module's own memory.
pub(super) struct Compiler;

impl Backend for Compiler {
    fn load(&mut self, program: &Program) -> Box<dyn Executable> {
        let shape = program.shape();
        let run = MODULES.with_borrow_mut(|modules| {
            let run = match modules.iter().position(|(seen, _)| *seen == shape) {
                Some(place) => modules.remove(place).1,
                None => instantiate(&compiler::emit(program))
                    .unwrap_or_else(|error| wasm_bindgen::throw_val(error)),
            };
            if modules.len() == KEPT_MODULES {
                modules.remove(0);
            }
            modules.push((shape, run.clone()));
            run
        });
        Box::new(Compiled { run, numbers: program.numbers() })
    }
}

fn instantiate(bytes: &[u8]) -> Result<Run, JsValue> {
    let (host, imports) = (Object::new(), Object::new());
    Reflect::set(&host, &"memory".into(), &wasm_bindgen::memory())?;
    Reflect::set(
        &host,
        &"libm_fallback".into(),
        &Reflect::get(&wasm_bindgen::exports(), &"libm_fallback".into())?,
    )?;
    Reflect::set(&imports, &"host".into(), &host)?;
    let module = WebAssembly::Module::new(&Uint8Array::from(bytes))?;
    let instance = WebAssembly::Instance::new(&module, &imports)?;
    Ok(Reflect::get(&instance.exports(), &"run".into())?.dyn_into::<Function>()?.unchecked_into())
}

struct Compiled {
    run: Run,
    numbers: Vec<Pair>,
}

impl Executable for Compiled {
    fn run(&mut self, lanes: &mut Lanes, first: u64, steps: u32) {
        let memory = lanes.pairs_mut().as_mut_ptr_range();
        if steps > 0 && !memory.is_empty() {
            self.run.call(
                0,
                self.numbers.as_mut_ptr().cast(),
                memory.start.cast(),
                memory.end.cast(),
                first as f64,
                steps,
            );
        }
    }
}
