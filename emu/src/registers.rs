//! The processors' registers, as callers see them.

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

/// The registers of the Z80, and the lines that the 68000 controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the manual's names")]
pub struct Z80Registers {
    pub af: u16,
    pub bc: u16,
    pub de: u16,
    pub hl: u16,
    /// AF', BC', DE' and HL'.
    pub shadows: [u16; 4],
    pub ix: u16,
    pub iy: u16,
    pub sp: u16,
    pub pc: u16,
    pub i: u8,
    pub r: u8,
    pub interrupt_mode: u8,
    pub interrupts_enabled: bool,
    /// By `halt`, until an interrupt.
    pub halted: bool,
    /// The 68000's address that the Z80 sees at $8000.
    pub bank_address: u32,
    /// The 68000 has asked for the Z80's bus, which stops the Z80.
    pub bus_requested: bool,
    /// The Z80 and the YM2612 are held in reset.
    pub reset_held: bool,
}
