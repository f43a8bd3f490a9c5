//! The `gametab` command.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::process::{self, ExitCode};
use std::sync::Once;

fn main() -> ExitCode {
    gametab::main()
}

/// The system's allocator. Where that fails, the command ends as a refused job does, and not in an
/// abort. The library leaves this choice to its own users.
#[global_allocator]
static ALLOCATOR: Refusing = Refusing;

struct Refusing;

#[expect(unsafe_code)]
// SAFETY: each call goes to the system's allocator as it came, under the same promises.
unsafe impl GlobalAlloc for Refusing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    static REFUSAL: Once = Once::new();
    if block.is_null() {
        REFUSAL.call_once(|| {
            let line = b"gametab: the job needs more memory than the system allows this process\n";
            let _ = io::stderr().write_all(line);
            process::exit(2)
        });
    }
    block
}
