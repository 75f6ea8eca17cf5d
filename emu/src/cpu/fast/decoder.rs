//! Reading one instruction's words into operands, and counting its cycles on the way.
//!
//! Time follows from the bus: four cycles for each word of the instruction and each word that it
//! reads or writes. The [table](super::table) adds only the 68000's internal cycles.

use mdspiral_jit::m68k::{
    Address, Condition, Index, Instruction, Operand, Operation, Register, Size,
};

use super::table;
use crate::cartridge::{BANK_BYTES, PAGE_BYTES};
use crate::memory::Memory;

pub(super) const CYCLES_PER_WORD: u8 = 4;

/// The code that one block may take in: its own page, and the bank that is never switched.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    memory: &'a Memory,
    page: u32,
}

impl<'a> Source<'a> {
    pub(super) fn around(pc: u32, memory: &'a Memory) -> Self {
        Self { memory, page: pc / PAGE_BYTES }
    }

    pub(super) fn holds(self, address: u32) -> bool {
        address < BANK_BYTES || address / PAGE_BYTES == self.page
    }

    fn word(self, address: u32) -> Option<u16> {
        self.memory.word(address).filter(|_| self.holds(address))
    }
}

/// A set of the twelve addressing modes, in the order of their encodings: the manual's categories.
#[derive(Clone, Copy)]
pub(super) struct Modes(u16);

impl Modes {
    pub(super) const ALL: Self = Self(0b1111_1111_1111);
    pub(super) const DATA: Self = Self(0b1111_1111_1101);
    pub(super) const DATA_ALTERABLE: Self = Self(0b0001_1111_1101);
    pub(super) const MEMORY_ALTERABLE: Self = Self(0b0001_1111_1100);
    pub(super) const CONTROL: Self = Self(0b0111_1110_0100);
    pub(super) const CONTROL_OR_POST_INCREMENT: Self = Self(0b0111_1110_1100);
    pub(super) const CONTROL_ALTERABLE_OR_PRE_DECREMENT: Self = Self(0b0001_1111_0100);
}

/// What an instruction can be in a [waiting loop](super::wait_loop), in the order in which they come.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// It puts a constant in an address register, as GCC does in each round.
    Constant,
    /// It copies from a fixed place in memory to a data register.
    Load,
    /// It changes nothing but flags, in a fixed time.
    Test,
}

pub(super) struct Decoder<'a> {
    code: Source<'a>,
    pub(super) opcode: u16,
    /// Its `next_pc` is the address of the next word to be read.
    pub(super) instruction: Instruction,
    pub(super) role: Option<Role>,
}

impl<'a> Decoder<'a> {
    pub(super) fn decode(code: Source<'a>, pc: u32) -> (Instruction, Option<Role>) {
        let unknown = Instruction {
            pc,
            next_pc: pc,
            operation: Operation::Unknown,
            size: Size::Word,
            source: Operand::UNUSED,
            destination: Operand::UNUSED,
            cycles: 0,
            destination_words: 0,
        };
        let decoder = Self { code, opcode: 0, instruction: unknown, role: None };
        decoder.finish().unwrap_or((unknown, None))
    }

    fn finish(mut self) -> Option<(Instruction, Option<Role>)> {
        self.opcode = self.word()?;
        table::select(&mut self)?;
        // The 68000 has fetched two words further by the time that it is done.
        self.code
            .holds(self.instruction.next_pc.wrapping_add(2))
            .then_some((self.instruction, self.role))
    }

    /// Three bits of the opcode, from `lowest` up.
    pub(super) fn field(&self, lowest: u8) -> u8 {
        (self.opcode >> lowest & 7) as u8
    }

    /// The data register that the three bits from `lowest` up name.
    pub(super) fn data_register(&self, lowest: u8) -> Operand {
        Operand::Register(Register::new(self.field(lowest)))
    }

    pub(super) fn address_register(&self, lowest: u8) -> Operand {
        Operand::Register(Register::address(self.field(lowest)))
    }

    pub(super) fn condition(&self) -> Condition {
        Condition((self.opcode >> 8 & 0xF) as u8)
    }

    /// The size in bits 6 and 7, where most instructions have it.
    pub(super) fn size(&self) -> Option<Size> {
        [Size::Byte, Size::Word, Size::Long].get(usize::from(self.field(6) & 3)).copied()
    }

    pub(super) fn spend(&mut self, cycles: u8) {
        self.instruction.cycles += cycles;
    }

    /// Counts one read or write of `operand`.
    pub(super) fn access(&mut self, operand: Operand, size: Size) {
        if operand.in_memory().is_some() {
            self.spend(if size == Size::Long { 2 * CYCLES_PER_WORD } else { CYCLES_PER_WORD });
        }
    }

    pub(super) fn word(&mut self) -> Option<u16> {
        let word = self.code.word(self.instruction.next_pc)?;
        self.instruction.next_pc = self.instruction.next_pc.checked_add(2)?;
        self.spend(CYCLES_PER_WORD);
        Some(word)
    }

    pub(super) fn signed_word(&mut self) -> Option<u32> {
        Some(self.word()? as i16 as u32)
    }

    fn long(&mut self) -> Option<u32> {
        Some(u32::from(self.word()?) << 16 | u32::from(self.word()?))
    }

    pub(super) fn immediate(&mut self, size: Size) -> Option<Operand> {
        Some(Operand::Immediate(if size == Size::Long {
            self.long()?
        } else {
            self.word()?.into()
        }))
    }

    /// The effective address in the low six bits, with the cycles of reading it.
    pub(super) fn read_operand(&mut self, size: Size, allowed: Modes) -> Option<Operand> {
        let operand = self.operand(size, allowed)?;
        self.access(operand, size);
        if operand.in_memory().is_some_and(|address| address.step < 0) {
            self.spend(2);
        }
        Some(operand)
    }

    /// The effective address in the low six bits.
    pub(super) fn operand(&mut self, size: Size, allowed: Modes) -> Option<Operand> {
        self.operand_from(self.field(3), self.field(0), size, allowed)
    }

    pub(super) fn operand_from(
        &mut self,
        mode: u8,
        number: u8,
        size: Size,
        allowed: Modes,
    ) -> Option<Operand> {
        let mode = if mode == 7 { mode + number } else { mode };
        if allowed.0 >> mode & 1 == 0 || mode == 1 && size == Size::Byte {
            return None;
        }
        let (register, here) = (Register::address(number), self.instruction.next_pc);
        // The stack pointer stays even.
        let step = (size as i8).max(if register == Register::STACK_POINTER { 2 } else { 1 });
        Some(Operand::Memory(match mode {
            0 => return Some(Operand::Register(Register::new(number))),
            1 => return Some(Operand::Register(register)),
            2 => stepping(register, 0),
            3 => stepping(register, step),
            4 => stepping(register, -step),
            5 => Address { offset: self.signed_word()?, ..stepping(register, 0) },
            6 => self.indexed(Some(register), 0)?,
            7 => absolute(self.signed_word()?),
            8 => absolute(self.long()?),
            9 => absolute(here.wrapping_add(self.signed_word()?)),
            10 => self.indexed(None, here)?,
            _ => return self.immediate(size),
        }))
    }

    fn indexed(&mut self, base: Option<Register>, origin: u32) -> Option<Address> {
        const LONG_INDEX: u8 = 0x08;
        let [index, displacement] = self.word()?.to_be_bytes();
        self.spend(2);
        let index = Index { register: Register::new(index >> 4), is_long: index & LONG_INDEX != 0 };
        Some(Address {
            base,
            index: Some(index),
            offset: origin.wrapping_add(displacement as i8 as u32),
            step: 0,
        })
    }

    pub(super) fn done(
        &mut self,
        operation: Operation,
        size: Size,
        source: Operand,
        destination: Operand,
    ) -> Option<()> {
        self.instruction = Instruction { operation, size, source, destination, ..self.instruction };
        Some(())
    }
}

/// `(An)+` for a positive step, `-(An)` for a negative one, and `(An)` for none.
pub(super) fn stepping(base: Register, step: i8) -> Address {
    Address { base: Some(base), index: None, offset: step.min(0) as u32, step }
}

fn absolute(offset: u32) -> Address {
    Address { offset, ..Address::default() }
}
