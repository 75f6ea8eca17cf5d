//! The memory through which compiled code and Rust talk.

use std::mem::offset_of;

use super::{Flags, Instruction};

/// An instruction that compiled code may leave to the interpreter.
pub(super) struct Site {
    pub(super) instruction: Instruction,
    /// What has been taken from the budget in advance: for it, and for those that follow.
    pub(super) own_cycles: i32,
    pub(super) later_cycles: i32,
}

/// Returns whether compiled code goes on.
pub(super) type Interpret = unsafe extern "sysv64" fn(*mut Frame, *const Site) -> bool;
/// Also takes an address and a value. Returns the same as a number, or -1 to refuse.
pub(super) type WritePort = unsafe extern "sysv64" fn(*mut Frame, *const Site, u32, u32) -> i32;
/// Runs from a host address, and returns one of the three numbers below.
pub(super) type Enter = unsafe extern "sysv64" fn(*mut Frame, usize) -> u32;

pub(super) const EXIT_UNCOMPILED: u32 = 0;
pub(super) const EXIT_DECLINED: u32 = 1;
pub(super) const EXIT_INTERPRETED: u32 = 2;

#[repr(C)]
pub(super) struct Frame {
    pub(super) pointers: Pointers,
    pub(super) entries: *const usize,
    pub(super) rom: *const u8,
    pub(super) interpret: Interpret,
    pub(super) write_port: WritePort,
    /// A constant that is too wide for an instruction.
    pub(super) sign_bit: i64,
    pub(super) budget: i32,
    pub(super) pc: u32,
    /// The lowest upper byte of the status register, in place, that stays in supervisor mode and
    /// lets no interrupt in.
    pub(super) lowest_quiet_system: u32,
    /// V, C and X while compiled code runs.
    pub(super) flag_bytes: [u8; 3],
}

/// The fields of a [`State`](super::State).
#[repr(C)]
pub(super) struct Pointers {
    pub(super) registers: *mut u32,
    pub(super) flags: *mut Flags,
    pub(super) system: *mut u16,
    pub(super) ram: *mut u8,
    pub(super) coverage: *const u64,
    pub(super) watched: *const u8,
}

// One byte reaches every field.
const _: () = assert!(size_of::<Frame>() <= 128);

pub(super) const REGISTERS: i8 = offset_of!(Frame, pointers.registers) as i8;
pub(super) const FLAGS: i8 = offset_of!(Frame, pointers.flags) as i8;
pub(super) const SYSTEM: i8 = offset_of!(Frame, pointers.system) as i8;
pub(super) const RAM: i8 = offset_of!(Frame, pointers.ram) as i8;
pub(super) const COVERAGE: i8 = offset_of!(Frame, pointers.coverage) as i8;
pub(super) const WATCHED: i8 = offset_of!(Frame, pointers.watched) as i8;
pub(super) const ENTRIES: i8 = offset_of!(Frame, entries) as i8;
pub(super) const ROM: i8 = offset_of!(Frame, rom) as i8;
pub(super) const INTERPRET: i8 = offset_of!(Frame, interpret) as i8;
pub(super) const WRITE_PORT: i8 = offset_of!(Frame, write_port) as i8;
pub(super) const SIGN_BIT: i8 = offset_of!(Frame, sign_bit) as i8;
pub(super) const BUDGET: i8 = offset_of!(Frame, budget) as i8;
pub(super) const PC: i8 = offset_of!(Frame, pc) as i8;
pub(super) const LOWEST_QUIET_SYSTEM: i8 = offset_of!(Frame, lowest_quiet_system) as i8;
pub(super) const OVERFLOW: i8 = offset_of!(Frame, flag_bytes) as i8;
pub(super) const CARRY: i8 = OVERFLOW + 1;
pub(super) const EXTEND: i8 = OVERFLOW + 2;
