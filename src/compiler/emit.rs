//! A program as a WebAssembly module.
//!
//! The module imports `host.memory` and `host.libm_fallback` (see [`libm_fallback`]), and exports
//!
//! ```text
//! run(numbers: i32, lanes: i32, end: i32, k: f64, steps: i32)
//! ```
//!
//! `numbers` is the address of [`Program::numbers`], and `lanes .. end` is the memory of the lanes, of
//! which there is at least one, as there is at least one step. No known value is written into the code,
//! so programs that differ only in their numbers give the same bytes and share one compiled module.

use wasm_encoder::{
    BranchHints, CodeSection, EntityType, ExportKind, ExportSection, FunctionSection, ImportSection,
    MemoryType, Module, TypeSection, ValType,
};

use super::{Program, simd, writer};
use crate::graph::Function;

/// What a module imports as `host.libm_fallback`: the function with this number in [`Function::ALL`], by `libm`.
pub fn libm_fallback(function: u32, a: f64, b: f64) -> f64 {
    Function::ALL.get(function as usize).map_or(f64::NAN, |function| function.apply(a, b))
}

/// The module that runs `program`.
pub fn emit(program: &Program) -> Vec<u8> {
    use ValType::{F64, I32};
    const RUN: u32 = 1;

    let mut types = TypeSection::new();
    types.ty().function([I32, F64, F64], [F64]);
    types.ty().function([I32, I32, I32, F64, I32], []);
    let mut imports = ImportSection::new();
    let memory =
        MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
    imports.import("host", "memory", memory).import(
        "host",
        "libm_fallback",
        EntityType::Function(writer::LIBM_FALLBACK),
    );

    let (function, rare_branches) = simd::function(program);
    let mut hints = BranchHints::new();
    hints.function_hints(RUN, rare_branches);

    let mut module = Module::new();
    module
        .section(&types)
        .section(&imports)
        .section(FunctionSection::new().function(RUN))
        .section(ExportSection::new().export("run", ExportKind::Func, RUN))
        .section(&hints)
        .section(CodeSection::new().function(&function));
    module.finish()
}
