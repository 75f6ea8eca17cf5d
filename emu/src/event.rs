//! What a running program has to tell its caller: faults, and its own debug output.

use std::fmt;

use crate::Registers;

/// Events beyond this many are dropped until the caller takes some, so a crashed game stays small.
const MAX_WAITING_EVENTS: usize = 1024;

/// Something that happened while the console ran.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The program did something that is an error on a console.
    Fault(Fault),
    /// The program printed a line through KDebug.
    #[non_exhaustive]
    Message {
        /// The line, without control characters.
        text: String,
        /// The frame in which it was finished, counted from 1.
        frame: u64,
    },
    /// The program stopped the KDebug timer.
    #[non_exhaustive]
    Timer {
        /// The time since it started the timer, in 68000 cycles.
        cycles: u64,
        /// The frame in which it stopped, counted from 1.
        frame: u64,
    },
}

/// An error of the program. The console runs on: into the exception handler, or past the access.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// What went wrong.
    pub kind: FaultKind,
    /// The address of the instruction.
    pub pc: u32,
    /// The address that it accessed, where that is the error.
    pub address: Option<u32>,
    /// The frame in which it happened, counted from 1.
    pub frame: u64,
    /// The 68000's registers before the instruction; all zero for a fault of the Z80.
    pub registers: Registers,
    /// Whether it was the Z80's instruction, so that `pc` is an address of the Z80.
    pub on_z80: bool,
}

/// The ways in which a program can go wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// A word or long access, or a jump, at an odd address.
    AddressError,
    /// An opcode that the 68000 does not have, or `illegal`.
    IllegalInstruction,
    /// An opcode from $A000 to $AFFF.
    LineA,
    /// An opcode from $F000 to $FFFF.
    LineF,
    /// `divu` or `divs` by zero.
    ZeroDivide,
    /// `chk` found its register out of bounds.
    Chk,
    /// `trapv` with the overflow flag set.
    Trapv,
    /// A supervisor instruction in user mode.
    PrivilegeViolation,
    /// `trap` with this number.
    Trap(u8),
    /// An access that nothing answers, at which a console freezes.
    LockUp,
    /// An exception with an odd stack pointer, or an address error whose handler is odd. The 68000 stands still until it is reset.
    Halt,
}

impl FaultKind {
    /// The fault behind an exception. Interrupts and tracing are none.
    pub(crate) fn of_vector(vector: u32) -> Option<Self> {
        Some(match vector {
            3 => Self::AddressError,
            4 => Self::IllegalInstruction,
            5 => Self::ZeroDivide,
            6 => Self::Chk,
            7 => Self::Trapv,
            8 => Self::PrivilegeViolation,
            10 => Self::LineA,
            11 => Self::LineF,
            32..48 => Self::Trap(vector as u8 - 32),
            _ => return None,
        })
    }
}

impl fmt::Display for FaultKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::AddressError => "address error",
            Self::IllegalInstruction => "illegal instruction",
            Self::LineA => "line A instruction",
            Self::LineF => "line F instruction",
            Self::ZeroDivide => "division by zero",
            Self::Chk => "chk out of bounds",
            Self::Trapv => "trapv on overflow",
            Self::PrivilegeViolation => "privilege violation",
            Self::Trap(number) => return write!(formatter, "trap #{number}"),
            Self::LockUp => "access that locks up a console",
            Self::Halt => "double fault, which halts the 68000",
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.kind)?;
        if let Some(address) = self.address {
            let digits = if self.on_z80 { 4 } else { 6 };
            write!(formatter, " at ${address:0digits$X}")?;
        }
        match self.on_z80 {
            true => write!(formatter, " (Z80 PC ${:04X}, frame {})", self.pc, self.frame),
            false => write!(formatter, " (PC ${:06X}, frame {})", self.pc, self.frame),
        }
    }
}

/// The events that the caller has not taken yet.
#[derive(Clone, Default)]
pub(crate) struct Events(Vec<Event>);

impl Events {
    pub(crate) fn push(&mut self, event: Event) {
        if self.0.len() < MAX_WAITING_EVENTS {
            self.0.push(event);
        }
    }

    pub(crate) fn take(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.0)
    }
}
