//! Making the machine code, and calling it.
#![allow(unsafe_code)]

use std::ptr::{null, null_mut};
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;

use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::function::{self, Exit};
use super::{Listed, Task};
use crate::engine::Convention;
use crate::games::rule::grid::Grid;
use crate::games::rule::language::{MOST_VARIABLES, Point, Program};
use crate::games::rule::stamps::Stamps;

/// A position that records more words than this is interpreted instead.
const MOST_RECORDED: usize = 1 << 22;

/// The arguments are the point, the grid's cells or the bits, the stamps, the stamp to mark with, and
/// a list for the recorded options. The last is the length of that list, or the point's own bit.
/// It returns an [`Exit`].
type Function = unsafe extern "C" fn(*const u64, *const u8, *mut u32, u32, *mut u64, usize) -> i64;

pub struct Compiled {
    function: Function,
    task: Task,
    is_partition: bool,
    /// It owns the memory that the code is in.
    module: Mutex<Option<JITModule>>,
}

impl Compiled {
    /// Compiles the statements with these indices. `None` if the processor or the system does not
    /// support it, or the code would be too long.
    pub fn new(
        program: &Program,
        statements: &[usize],
        convention: Convention,
        task: Task,
    ) -> Option<Self> {
        let mut flags = settings::builder();
        flags.set("opt_level", "speed").ok()?;
        flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }).ok()?;
        // A large set makes a frame that could otherwise step over the stack's guard page.
        flags.enable("enable_probestack").ok()?;
        flags.set("probestack_strategy", "inline").ok()?;
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        if isa.pointer_bytes() != 8 {
            return None;
        }
        let mut module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));
        let mut context = module.make_context();
        function::build(
            &mut context.func,
            module.target_config(),
            program,
            statements,
            convention,
            task,
        )?;
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        let defined = module.define_function(id, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok()?;
        module.finalize_definitions().ok()?;
        // SAFETY: `function::build` gives the code this signature, in the system's convention.
        let function = unsafe {
            std::mem::transmute::<*const u8, Function>(module.get_finalized_function(id))
        };
        let is_partition = program.partition.is_some();
        Some(Compiled { function, task, is_partition, module: Mutex::new(Some(module)) })
    }

    /// Clears the stamps, and marks in them or else records the options of `point`.
    #[inline]
    pub fn mark(
        &self,
        point: &Point,
        grid: &Grid,
        stamps: &mut Stamps,
        list: &mut Vec<u64>,
    ) -> Listed {
        let is_for_it = match &self.task {
            Task::Mark(bounds) => {
                bounds.contains(point) && grid.bounds().volume() == bounds.volume()
            }
            Task::Record => {
                stamps.start(grid.limit());
                return self.record(point, list);
            }
            Task::Any | Task::Probe(..) => false,
        };
        if !is_for_it {
            return Listed::Failed;
        }
        with_room(list, |list| {
            stamps.start(grid.limit());
            let ((marks, stamp), cells) = (stamps.as_raw(), grid.as_ptr().cast());
            // SAFETY: the point lies in the bounds that the code assumes. The code reads only cells
            // of points in those bounds, of which the grid has as many, each with one aligned load.
            // It writes stamps only at 1 and at xors of values in the grid, which are all below the
            // grid's limit, and `start` has made that many. It checks the room in the list.
            unsafe {
                (self.function)(point.as_ptr(), cells, marks, stamp, list.as_mut_ptr(), list.len())
            }
        })
    }

    /// Records the options of a point; or of a partition's length and sum, its parts, and a 0. The code
    /// for [`Task::Any`] records none.
    #[inline]
    pub fn record(&self, position: &[u64], list: &mut Vec<u64>) -> Listed {
        let words =
            if self.is_partition { position[0].saturating_add(3) } else { MOST_VARIABLES as u64 };
        let fits = position.iter().fold(0, |all, number| all | number).cast_signed() >= 0;
        if !matches!(self.task, Task::Record | Task::Any) || position.len() as u64 != words || !fits
        {
            return Listed::Failed;
        }
        // SAFETY: the code reads only the words of the position, and checks the room in the list.
        with_room(list, |list| unsafe {
            (self.function)(position.as_ptr(), null(), null_mut(), 0, list.as_mut_ptr(), list.len())
        })
    }

    /// Looks for an option of `point` whose bit is set, among those before the point's `own`. If there
    /// is none, any option that has no such bit makes it fail.
    #[inline]
    pub fn probe(&self, point: &Point, bits: &[AtomicU64], own: usize) -> Listed {
        match &self.task {
            Task::Probe(bounds, _) if bounds.contains(point) && own / 64 < bits.len() => {
                let bits = bits.as_ptr().cast();
                // SAFETY: the point lies in the bounds that the code assumes. The code reads only words
                // that hold a bit before `own`, each with one aligned load, and writes nothing.
                listed(unsafe {
                    (self.function)(point.as_ptr(), bits, null_mut(), 0, null_mut(), own)
                })
            }
            _ => Listed::Failed,
        }
    }
}

/// Calls the code again with a longer list, for as long as it finds no room.
#[inline(always)]
fn with_room(list: &mut Vec<u64>, mut call: impl FnMut(&mut [u64]) -> i64) -> Listed {
    loop {
        match call(list) {
            exit if exit != Exit::NoRoom as i64 => return listed(exit),
            _ if list.len() == MOST_RECORDED => return Listed::Failed,
            _ => list.resize((4 * list.len()).max(1 << 10), 0),
        }
    }
}

#[inline]
fn listed(exit: i64) -> Listed {
    match exit {
        0.. => Listed::Done { has_option: exit & 1 == 1, recorded: exit as usize >> 1 },
        _ if exit == Exit::Found as i64 => Listed::Found,
        _ if exit == Exit::Excluded as i64 => Listed::Excluded,
        _ if exit == Exit::TooManySteps as i64 => Listed::TooManySteps,
        _ => Listed::Failed,
    }
}

impl Drop for Compiled {
    fn drop(&mut self) {
        if let Ok(Some(module)) = self.module.get_mut().map(Option::take) {
            // SAFETY: the function is called only through `self`, which is being dropped.
            unsafe { module.free_memory() };
        }
    }
}
