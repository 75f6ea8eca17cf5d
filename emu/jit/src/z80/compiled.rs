//! Keeping compiled code, and running it. The invariants that the comments name are in `lib.rs`.

#![expect(unsafe_code)]

use std::sync::Mutex;

use super::decoder::Program;
use super::frame::{Budget, Departure, Enter, FLAGS_OF_RESULTS, Frame};
use super::plan::{self, CYCLE};
use super::{Exit, Host, RAM_BYTES, State, emit};
use crate::x64::{self, CodeTable};

/// A whole sound driver takes about a fiftieth of this.
const MAX_CODE_BYTES: usize = 16 << 20;
/// So that the count of fetches stays within its bits.
const MAX_CYCLES: u64 = 1 << 17;
const FIRST_PATIENCE: u8 = 2;
/// A loop that follows a write to a chip mostly waits for that chip, and not for long.
const PATIENCE_AFTER_WRITE: u8 = 16;

/// Compiled code for whatever programs it has been shown. Threads may add to it and run it at the
/// same time, each with its own RAM.
pub struct Compiled {
    /// With an entry for each byte of RAM.
    table: CodeTable<()>,
    /// As of the last [`Compiled::add`].
    program: Mutex<Box<Program>>,
}

/// A frame, and what only Rust needs beside it.
#[repr(C)]
struct Call<'a, H> {
    frame: Frame,
    host: &'a mut H,
    limit: u64,
}

impl Compiled {
    /// Without any code yet. `None` if this processor could not run it.
    pub fn new() -> Option<Self> {
        x64::is_supported().then(|| Self {
            table: CodeTable::new(RAM_BYTES, MAX_CODE_BYTES),
            program: Mutex::new(Box::new(Program {
                ram: [0; RAM_BYTES],
                changing: [false; RAM_BYTES],
            })),
        })
    }

    /// Compiles all that can be seen to run after `roots`. Returns `false` if there is no memory for
    /// this, or for any more.
    pub fn add(&self, ram: &[u8; RAM_BYTES], roots: &[u16]) -> bool {
        let mut program = self.program.lock().expect("nothing panics with this lock");
        let steps = plan::steps(&program.update(ram, roots));
        self.table.add(emit::unit(&steps, &program.ram), ())
    }

    /// Runs instructions that end by `limit`, deaf to interrupts.
    #[inline]
    pub fn run<H: Host>(&self, host: &mut H, state: &mut State, limit: u64) -> Exit {
        let Some((enter, entry)) = self.table.get(state.pc.into()) else { return Exit::Uncompiled };
        let cycles = limit.saturating_sub(state.cycle).min(MAX_CYCLES);
        let budget = (cycles as Budget + 1) * Budget::from(CYCLE) - 1;
        let frame = Frame {
            state: *state,
            previous_budget: budget,
            budget,
            ram: host.ram().as_mut_ptr(),
            entries: self.table.as_ptr(),
            flag_tables: &FLAGS_OF_RESULTS,
            read: read::<H>,
            write: write::<H>,
            patience: FIRST_PATIENCE,
        };
        let mut call = Call { frame, host, limit: state.cycle + cycles };
        // SAFETY: both addresses are from our own table, whose code expects this frame (invariants 1 to 5).
        let packed = unsafe {
            std::mem::transmute::<*const u8, Enter>(enter)((&raw mut call).cast(), entry)
        };
        let Departure { pc, exit, previous, unused } = Departure::unpack(packed);
        let budget = call.frame.budget + Budget::from(unused);
        *state = call.frame.state;
        (state.pc, state.cycle) = (pc, call.cycle_at(budget));
        state.refresh = state.refresh.wrapping_add(!budget as u8);
        if budget != call.frame.previous_budget {
            state.previous = previous;
        }
        exit
    }
}

impl<H: Host> Call<'_, H> {
    #[inline(always)]
    fn cycle_at(&self, budget: Budget) -> u64 {
        self.limit.wrapping_sub(whole_cycles(budget))
    }

    #[inline(always)]
    fn answer(&mut self, outcome: Option<(u8, u64)>) -> i64 {
        self.frame.ram = self.host.ram().as_mut_ptr();
        outcome.map_or(-1, |(value, wait_cycles)| (wait_cycles << 8) as i64 | i64::from(value))
    }
}

#[inline(always)]
fn whole_cycles(budget: Budget) -> u64 {
    (budget >> CYCLE.ilog2()) as u64
}

/// # Safety
///
/// `frame` is that of a `Call<H>` which nothing else is using.
unsafe extern "sysv64" fn read<H: Host>(
    frame: *mut Frame,
    address: u16,
    _: u8,
    then: Budget,
    now: Budget,
) -> i64 {
    // SAFETY: as the caller promises.
    let call = unsafe { &mut *frame.cast::<Call<H>>() };
    let outcome = call.host.read(address, call.cycle_at(then), whole_cycles(now));
    call.answer(outcome)
}

/// # Safety
///
/// As for [`read`].
unsafe extern "sysv64" fn write<H: Host>(
    frame: *mut Frame,
    address: u16,
    value: u8,
    then: Budget,
    now: Budget,
) -> i64 {
    // SAFETY: as the caller promises.
    let call = unsafe { &mut *frame.cast::<Call<H>>() };
    call.frame.patience = PATIENCE_AFTER_WRITE;
    let outcome = call.host.write(address, value, call.cycle_at(then), whole_cycles(now));
    call.answer(outcome.map(|wait_cycles| (0, wait_cycles)))
}
