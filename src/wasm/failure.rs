//! Why the module failed. Left alone, a panic and a failed allocation both end in a trap that says "unreachable".

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use wasm_bindgen::prelude::*;

const OUT_OF_MEMORY: &str = "There is not enough memory. Try fewer points, paths or variables.";

thread_local! {
    static LAST_PANIC: Cell<Option<String>> = const { Cell::new(None) };
}

/// Keeps each panic's message for [`take_panic`]. The hook must return: if it threw the message, the standard
/// library would count it as still running, and would not call it for a later panic.
#[wasm_bindgen(start, private)]
pub fn keep_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let payload = panic.payload();
        let message =
            payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        LAST_PANIC.set(Some(match (message.unwrap_or_default(), panic.location()) {
            // A collection was to be larger than the address space.
            ("capacity overflow", _) => OUT_OF_MEMORY.into(),
            (message, Some(place)) => format!("This is a fault in twoscale, at {place}: {message}"),
            (message, None) => message.into(),
        }));
    }));
}

/// The message and the source place of the panic behind the last trap, if a panic was behind it.
#[wasm_bindgen(js_name = takePanic)]
pub fn take_panic() -> Option<String> {
    LAST_PANIC.take()
}

/// The system's allocator, except that it throws an `Error` when memory runs out.
struct Throwing;

#[global_allocator]
static ALLOCATOR: Throwing = Throwing;

fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { wasm_bindgen::throw_str(OUT_OF_MEMORY) } else { memory }
}

// SAFETY: every call goes to `System` unchanged. A JavaScript exception runs no Rust code on its way out, so it
// leaves the module as the trap would that otherwise follows. Not inlining keeps the module small.
unsafe impl GlobalAlloc for Throwing {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline(never)]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(memory, layout, size) })
    }

    #[inline(never)]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}
