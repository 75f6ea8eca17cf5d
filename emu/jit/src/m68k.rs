//! The 68000.

#[cfg_attr(not(target_arch = "x86_64"), path = "m68k/not_compiled.rs")]
mod compiled;
#[cfg(target_arch = "x86_64")]
mod emit;
mod flags;
#[cfg(target_arch = "x86_64")]
mod frame;
mod host;
mod instruction;
#[cfg(target_arch = "x86_64")]
mod plan;

pub use compiled::Compiled;
pub use flags::Flags;
pub use host::{Assumptions, Exit, Host, RAM_BYTES, State, WatchMasks};
pub use instruction::{Address, Condition, Index, Instruction, Operand, Operation, Register, Size};
