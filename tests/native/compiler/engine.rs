//! Emitted modules, run by an independent WebAssembly engine.

use crate::compiler::{Backend, Executable, Lanes, Program, emit, libm_fallback};
use wasmi::{Engine, Linker, Memory, MemoryType, Module, Store, TypedFunc};

const PAGE: usize = 1 << 16;

/// The back end that runs the emitted SIMD module in wasmi.
pub struct Wasmi;

struct Instance {
    store: Store<()>,
    memory: Memory,
    run: TypedFunc<(u32, u32, u32, f64, u32), ()>,
    lanes_at: usize,
}

impl Backend for Wasmi {
    fn load(&mut self, program: &Program) -> Box<dyn Executable> {
        let engine = Engine::default();
        let module = Module::new(&engine, emit(program)).expect("the module is valid");
        let mut store = Store::new(&engine, ());
        let numbers: Vec<u8> =
            program.numbers().iter().flat_map(|pair| pair.0).flat_map(f64::to_le_bytes).collect();
        let memory =
            Memory::new(&mut store, MemoryType::new(numbers.len().div_ceil(PAGE) as u32, None)).unwrap();
        memory.write(&mut store, 0, &numbers).unwrap();
        let mut linker = Linker::new(&engine);
        linker
            .define("host", "memory", memory)
            .unwrap()
            .func_wrap("host", "libm_fallback", libm_fallback)
            .unwrap();
        let instance = linker.instantiate_and_start(&mut store, &module).unwrap();
        let run = instance.get_typed_func(&store, "run").unwrap();
        Box::new(Instance { store, memory, run, lanes_at: numbers.len() })
    }
}

impl Executable for Instance {
    fn run(&mut self, lanes: &mut Lanes, first: u64, steps: u32) {
        let mut bytes: Vec<u8> =
            lanes.pairs_mut().iter().flat_map(|pair| pair.0).flat_map(f64::to_le_bytes).collect();
        let end = self.lanes_at + bytes.len();
        let missing = (end.div_ceil(PAGE) as u64).saturating_sub(self.memory.size(&self.store));
        self.memory.grow(&mut self.store, missing).unwrap();
        self.memory.write(&mut self.store, self.lanes_at, &bytes).unwrap();
        self.run.call(&mut self.store, (0, self.lanes_at as u32, end as u32, first as f64, steps)).unwrap();
        self.memory.read(&self.store, self.lanes_at, &mut bytes).unwrap();
        for (value, bytes) in
            lanes.pairs_mut().iter_mut().flat_map(|pair| &mut pair.0).zip(bytes.as_chunks().0)
        {
            *value = f64::from_le_bytes(*bytes);
        }
    }
}
