//! The memory through which compiled code and Rust talk.

use std::mem::offset_of;

use super::instruction::{HALF, PARITY, SIGN, SUBTRACT, XY, ZERO};
use super::plan::Time;
use super::{Exit, Previous, State};

/// The time that is left, as a wide [`Time`]. Its fetches count down from all ones.
pub(super) type Budget = i64;

/// Takes an address, a value to write, the budget as it was at the access, and the budget as it is.
/// Returns the byte read and, above it, the wait in cycles; or -1 to decline.
pub(super) type Access = unsafe extern "sysv64" fn(*mut Frame, u16, u8, Budget, Budget) -> i64;
/// Runs from a host address, and returns a [`Departure`].
pub(super) type Enter = unsafe extern "sysv64" fn(*mut Frame, usize) -> u64;

#[repr(C)]
pub(super) struct Frame {
    /// Its `previous` counts only while the budget is `previous_budget`, that is until time passes.
    pub(super) state: State,
    pub(super) previous_budget: Budget,
    pub(super) budget: Budget,
    pub(super) ram: *mut u8,
    pub(super) entries: *const usize,
    pub(super) flag_tables: *const FlagTables,
    pub(super) read: Access,
    pub(super) write: Access,
    /// How many more rounds of a loop that may be waiting are run before the interpreter looks at it.
    pub(super) patience: u8,
}

// One byte reaches every field.
const _: () = assert!(size_of::<Frame>() <= 128);

pub(super) const BYTES: i8 = offset_of!(Frame, state.bytes) as i8;
pub(super) const SHADOWS: i8 = offset_of!(Frame, state.shadows) as i8;
pub(super) const INDEXES: i8 = offset_of!(Frame, state.indexes) as i8;
pub(super) const SP: i8 = offset_of!(Frame, state.sp) as i8;
pub(super) const WZ: i8 = offset_of!(Frame, state.wz) as i8;
pub(super) const INTERRUPTS_ENABLED: i8 = offset_of!(Frame, state.interrupts_enabled) as i8;
pub(super) const PREVIOUS: i8 = offset_of!(Frame, state.previous) as i8;
pub(super) const PREVIOUS_BUDGET: i8 = offset_of!(Frame, previous_budget) as i8;
pub(super) const BUDGET: i8 = offset_of!(Frame, budget) as i8;
pub(super) const RAM: i8 = offset_of!(Frame, ram) as i8;
pub(super) const ENTRIES: i8 = offset_of!(Frame, entries) as i8;
pub(super) const FLAG_TABLES: i8 = offset_of!(Frame, flag_tables) as i8;
pub(super) const READ: i8 = offset_of!(Frame, read) as i8;
pub(super) const WRITE: i8 = offset_of!(Frame, write) as i8;
pub(super) const PATIENCE: i8 = offset_of!(Frame, patience) as i8;

/// Where and why compiled code returns, which it says in one register.
#[derive(Clone, Copy)]
pub(super) struct Departure {
    pub(super) pc: u16,
    pub(super) exit: Exit,
    pub(super) previous: Previous,
    /// What it has taken from the budget for instructions that have not run.
    pub(super) unused: Time,
}

impl Departure {
    /// The program counter is in the lowest bits, and nothing else is for [`Exit::Uncompiled`] after a jump.
    pub(super) fn pack(self) -> i64 {
        i64::from(self.unused) << 32
            | (self.previous as i64) << 24
            | (self.exit as i64) << 16
            | i64::from(self.pc)
    }

    #[inline(always)]
    pub(super) fn unpack(packed: u64) -> Self {
        Self {
            pc: packed as u16,
            exit: match (packed >> 16) as u8 {
                0 => Exit::Uncompiled,
                1 => Exit::Declined,
                2 => Exit::NearLimit,
                _ => Exit::Waiting,
            },
            previous: match (packed >> 24) as u8 {
                0 => Previous::Ordinary,
                1 => Previous::SetFlags,
                _ => Previous::EnabledInterrupts,
            },
            unused: (packed >> 32) as Time,
        }
    }
}

/// The flags for each result, but for the carry.
#[repr(C)]
pub(super) struct FlagTables {
    logic: [u8; 256],
    incremented: [u8; 256],
    decremented: [u8; 256],
}

pub(super) const LOGIC: i32 = offset_of!(FlagTables, logic) as i32;
pub(super) const INCREMENTED: i32 = offset_of!(FlagTables, incremented) as i32;
pub(super) const DECREMENTED: i32 = offset_of!(FlagTables, decremented) as i32;

pub(super) static FLAGS_OF_RESULTS: FlagTables = {
    const fn flag(flag: u8, is_set: bool) -> u8 {
        flag * is_set as u8
    }
    let mut tables = FlagTables { logic: [0; 256], incremented: [0; 256], decremented: [0; 256] };
    let mut index = 0;
    while index < 256 {
        let result = index as u8;
        let plain = result & (SIGN | XY) | flag(ZERO, result == 0);
        tables.logic[index] = plain | flag(PARITY, result.count_ones().is_multiple_of(2));
        tables.incremented[index] =
            plain | flag(HALF, result & 0xF == 0) | flag(PARITY, result == 0x80);
        tables.decremented[index] =
            plain | flag(HALF, result & 0xF == 0xF) | flag(PARITY, result == 0x7F) | SUBTRACT;
        index += 1;
    }
    tables
};
