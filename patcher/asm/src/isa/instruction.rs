//! A decoded instruction.

use super::{ADDRESS_MASK, Cycles, Form, Mode, Operand};

/// Where execution goes after an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flow {
    /// To the next instruction.
    Next,
    /// To the target or to the next instruction: `Bcc` and `DBcc`.
    Branch,
    /// Elsewhere for good: `bra` and `jmp`.
    Jump,
    /// To a subroutine: `bsr` and `jsr`.
    Call,
    /// To an address on the stack: `rts`, `rtr` and `rte`.
    Return,
    /// To an exception handler: `trap` and `illegal`.
    Trap,
}

/// One 68000 instruction at an address.
#[derive(Clone, Debug)]
pub struct Instruction {
    pub(super) form: &'static Form,
    pub(super) operands: Vec<Operand>,
    pub(super) address: u32,
    pub(super) bytes: Vec<u8>,
}

/// Decodes the instruction at the start of `bytes`, which lie at `address`.
///
/// Returns `None` if the first word is no 68000 instruction, or if the bytes end too soon.
pub fn decode(bytes: &[u8], address: u32) -> Option<Instruction> {
    let (form, operands, length) = super::decode::read(bytes, address)?;
    Some(Instruction { form, operands, address, bytes: bytes[..length].to_vec() })
}

impl Instruction {
    /// Its length in bytes.
    pub fn length(&self) -> usize {
        self.bytes.len()
    }

    /// Its name, without a size.
    pub fn mnemonic(&self) -> &'static str {
        &self.form.name
    }

    /// Its execution time, unless it raises an exception or a division overflows.
    pub fn cycles(&self) -> Cycles {
        self.form.cycles(&self.operands)
    }

    /// Where execution goes after it.
    pub fn flow(&self) -> Flow {
        self.form.flow
    }

    /// Every 24-bit address in its operands.
    pub fn addresses(&self) -> impl Iterator<Item = u32> {
        use Mode::*;
        let is_address = |it: &&Operand| {
            matches!(it.mode, Target | PcDisplacement | PcIndexed | AbsoluteShort | AbsoluteLong)
        };
        self.operands
            .iter()
            .filter(is_address)
            .map(|operand| operand.number() as u32 & ADDRESS_MASK)
    }

    /// The 24-bit address that a branch or a PC-relative operand refers to (before any index is
    /// added), or that `jmp` or `jsr` goes to with an absolute operand.
    pub fn target(&self) -> Option<u32> {
        let refers = |operand: &&Operand| match operand.mode {
            Mode::Target | Mode::PcDisplacement | Mode::PcIndexed => true,
            Mode::AbsoluteShort | Mode::AbsoluteLong => self.flow() != Flow::Next,
            _ => false,
        };
        self.operands.iter().find(refers).map(|operand| operand.number() as u32 & ADDRESS_MASK)
    }
}
