//! The 68000's registers, as callers see them.

/// The registers of the 68000.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Registers {
    /// The data registers.
    pub d: [u32; 8],
    /// The address registers; the last is the stack pointer in use.
    pub a: [u32; 8],
    /// The address of the next instruction.
    pub pc: u32,
    /// The status register.
    pub sr: u16,
}
