//! The Z80.
//!
//! Its code is in RAM, which differs between machines and which sound drivers rewrite as they run. So
//! compiled code compares the bytes that it was made from just before it relies on them, and nothing
//! ever has to be invalidated. Operands that are known to change are read from RAM instead.

#[cfg_attr(not(target_arch = "x86_64"), path = "z80/not_compiled.rs")]
mod compiled;
#[cfg(target_arch = "x86_64")]
mod decoder;
#[cfg(target_arch = "x86_64")]
mod emit;
#[cfg(target_arch = "x86_64")]
mod frame;
mod host;
#[cfg(target_arch = "x86_64")]
mod instruction;
#[cfg(target_arch = "x86_64")]
mod plan;

pub use compiled::Compiled;
pub use host::{Exit, Host, Previous, RAM_BYTES, State};
