//! From bytes to [`Instruction`]s. Opcodes are in octal, whose digits are their fields: group, `y` and `z`.

use super::RAM_BYTES;
use super::instruction::Operation::{self, *};
use super::instruction::{A, AF, Address, BC, Byte, Condition, DE, HL, Instruction, Number, Pair};

const OPCODE_CYCLES: u8 = 4;
const MEMORY_CYCLES: u8 = 3;
const INTERPRETED: Operation = Unknown { falls_through: true };

/// What RAM holds, and which of its bytes are operands that the program rewrites.
#[derive(Clone)]
pub(super) struct Program {
    pub(super) ram: [u8; RAM_BYTES],
    pub(super) changing: [bool; RAM_BYTES],
}

struct Decoder<'a> {
    program: &'a Program,
    /// Its `next_pc` is the address of the next byte to be read.
    instruction: Instruction,
    /// What stands in for HL.
    hl: Pair,
}

impl Program {
    /// `None` unless the whole instruction is in RAM.
    pub(super) fn decode(&self, pc: u16) -> Option<Instruction> {
        let instruction = Instruction {
            pc,
            next_pc: pc,
            operation: Nop,
            cycles: 0,
            fetches: 0,
            changing_bytes: 0,
        };
        let mut decoder = Decoder { program: self, instruction, hl: HL };
        let operation = decoder.main_page()?;
        Some(Instruction { operation, ..decoder.instruction })
    }
}

impl Decoder<'_> {
    fn spend(&mut self, cycles: u8, operation: Operation) -> Operation {
        self.instruction.cycles += cycles;
        operation
    }

    fn fetch(&mut self) -> Option<u8> {
        let byte = *self.program.ram.get(usize::from(self.instruction.next_pc))?;
        self.instruction.next_pc += 1;
        self.instruction.cycles += MEMORY_CYCLES;
        Some(byte)
    }

    fn opcode(&mut self) -> Option<u8> {
        self.instruction.fetches += 1;
        self.instruction.cycles += OPCODE_CYCLES - MEMORY_CYCLES;
        self.fetch()
    }

    fn number(&mut self, bytes: u16) -> Option<Number> {
        let start = self.instruction.next_pc;
        let value = u16::from_le_bytes([self.fetch()?, if bytes == 2 { self.fetch()? } else { 0 }]);
        if !self.program.changing[start.into()..][..bytes.into()].contains(&true) {
            return Some(Number::Fixed(value));
        }
        self.instruction.changing_bytes |= ((1 << bytes) - 1) << (start - self.instruction.pc);
        Some(Number::At(start))
    }

    /// BC, DE, what stands in for HL, or `last`.
    fn pair(&self, y: u8, last: Pair) -> Pair {
        [BC, DE, self.hl, last][usize::from(y >> 1)]
    }

    /// Counts one access.
    fn memory(&mut self, address: Address) -> Byte {
        self.instruction.cycles += MEMORY_CYCLES;
        Byte::Memory(address)
    }

    /// (HL), or (IX+d), whose sum takes `sum_cycles`.
    fn at_hl(&mut self, sum_cycles: u8) -> Option<Byte> {
        let mut address = Address::Pair(HL);
        if self.hl != HL {
            address = Address::Indexed(self.hl, self.number(1)?);
            self.instruction.cycles += sum_cycles;
        }
        Some(self.memory(address))
    }

    /// What a three-bit field names. Beside (IX+d), H and L keep their own meaning.
    fn byte(&mut self, field: u8, is_beside_memory: bool) -> Option<Byte> {
        match (field, self.hl) {
            (6, _) => self.at_hl(5),
            (4 | 5, Pair::Index(index)) if !is_beside_memory => {
                Some(Byte::IndexHalf { index, half: 5 - field })
            }
            _ => Some(Byte::Register(field)),
        }
    }

    /// Counts writing a changed byte back.
    fn changed(&mut self, byte: Byte, operation: Operation) -> Operation {
        self.spend(if matches!(byte, Byte::Memory(_)) { 1 + MEMORY_CYCLES } else { 0 }, operation)
    }

    /// A jump whose target the program rewrites is interpreted.
    fn with_target(
        &mut self,
        bytes: u16,
        operation: impl FnOnce(u16) -> Operation,
    ) -> Option<Operation> {
        Some(match self.number(bytes)? {
            Number::At(_) => INTERPRETED,
            Number::Fixed(offset) if bytes == 1 => {
                operation(self.instruction.next_pc.wrapping_add(offset as i8 as u16))
            }
            Number::Fixed(target) => operation(target),
        })
    }

    fn main_page(&mut self) -> Option<Operation> {
        let opcode = self.opcode()?;
        let (y, z) = (opcode >> 3 & 7, opcode & 7);
        let (is_odd, condition) = (y & 1 != 0, (z & 1 == 0).then_some(Condition(y)));
        Some(match (opcode >> 6, y, z) {
            (0, 0, 0) => Nop,
            (0, 1, 0) => SwapAf,
            (0, 2, 0) => {
                let operation = self.with_target(1, |target| Djnz { target })?;
                self.spend(1, operation)
            }
            (0, _, 0) => {
                let condition = (y > 3).then_some(Condition(y & 3));
                self.with_target(1, |target| Jump { condition, target, is_relative: true })?
            }
            (0, _, 1) if is_odd => self.spend(7, AddWord(self.hl, self.pair(y, Pair::Sp))),
            (0, _, 1) => LoadWord(self.pair(y, Pair::Sp), self.number(2)?),
            (0, 4 | 5, 2) => self.word_in_memory(self.hl, is_odd)?,
            (0, _, 2) => {
                let address = match y {
                    ..4 => Address::Pair(self.pair(y, Pair::Sp)),
                    _ => Address::Absolute(self.number(2)?),
                };
                let byte = self.memory(address);
                if is_odd { Load { to: A, from: byte } } else { Load { to: byte, from: A } }
            }
            (0, _, 3) => self.spend(2, CountWord { pair: self.pair(y, Pair::Sp), down: is_odd }),
            (0, _, 4 | 5) => {
                let byte = self.byte(y, false)?;
                self.changed(byte, Count { byte, down: z == 5 })
            }
            (0, _, 6) => {
                // Most of the sum of an indexed address overlaps the fetch.
                let to = if y == 6 { self.at_hl(2)? } else { self.byte(y, false)? };
                Load { to, from: Byte::Immediate(self.number(1)?) }
            }
            (0, ..4, _) => RotateA(y),
            (0, 4, _) | (1, 6, 6) | (3, 4, 3) => INTERPRETED, // DAA, HALT and EX (SP),HL
            (0, 5, _) => Complement,
            (0, 6, _) => SetCarry,
            (0, ..) => FlipCarry,
            (1, ..) => Load { to: self.byte(y, z == 6)?, from: self.byte(z, y == 6)? },
            (2, ..) => Accumulate(y, self.byte(z, false)?),
            (_, _, 0) => self.spend(1, Return(condition)),
            (_, 1, 1) => Return(None),
            (_, 3, 1) => SwapPairs,
            (_, 5, 1) => JumpTo(self.hl),
            (_, 7, 1) => self.spend(2, LoadStackPointer(self.hl)),
            (_, _, 1) => self.spend(2 * MEMORY_CYCLES, Pop(self.pair(y, AF))),
            (_, _, 2) | (_, 0, 3) => {
                self.with_target(2, |target| Jump { condition, target, is_relative: false })?
            }
            (_, 1, 3) => self.bit_page()?,
            (_, 2 | 3, 3) => self.fetch().map(|_port| INTERPRETED)?,
            (_, 5, 3) => SwapDeAndHl,
            (_, _, 3) => EnableInterrupts(is_odd),
            (_, _, 4) | (_, 1, 5) => self.with_target(2, |target| Call { condition, target })?,
            (_, 3 | 5 | 7, 5) if self.hl != HL => Unknown { falls_through: false },
            (_, 5, 5) => self.extended_page()?,
            (_, 3 | 7, 5) => {
                self.hl = Pair::Index(y >> 2);
                self.main_page()?
            }
            (_, _, 5) => self.spend(1 + 2 * MEMORY_CYCLES, Push(self.pair(y, AF))),
            (_, _, 6) => Accumulate(y, Byte::Immediate(self.number(1)?)),
            _ => Call { condition: None, target: u16::from(y) * 8 },
        })
    }

    fn word_in_memory(&mut self, pair: Pair, is_read: bool) -> Option<Operation> {
        let address = self.number(2)?;
        let operation = if is_read { ReadWord(pair, address) } else { WriteWord(address, pair) };
        Some(self.spend(2 * MEMORY_CYCLES, operation))
    }

    fn bit_page(&mut self) -> Option<Operation> {
        // After an index prefix the displacement comes first, and the opcode is read as data.
        let (byte, opcode) = if self.hl == HL {
            let opcode = self.opcode()?;
            (self.byte(opcode & 7, false)?, opcode)
        } else {
            (self.at_hl(2)?, self.fetch()?)
        };
        let (y, is_in_memory) = (opcode >> 3 & 7, matches!(byte, Byte::Memory(_)));
        Some(match opcode >> 6 {
            1 => self.spend(is_in_memory.into(), TestBit(y, byte)),
            // These also leave a copy in a register.
            _ if is_in_memory && opcode & 7 != 6 => INTERPRETED,
            0 => self.changed(byte, Shift(y, byte)),
            group => self.changed(byte, ChangeBit { bit: y, byte, set: group == 3 }),
        })
    }

    fn extended_page(&mut self) -> Option<Operation> {
        let opcode = self.opcode()?;
        let y = opcode >> 3 & 7;
        let (pair, is_odd) = (self.pair(y, Pair::Sp), y & 1 != 0);
        Some(match (opcode >> 6, y, opcode & 7) {
            (1, _, 2) => self.spend(7, SumWithCarry { pair, subtract: !is_odd }),
            (1, _, 3) => self.word_in_memory(pair, is_odd)?,
            (1, _, 4) => Negate,
            (1, _, 5) => Unknown { falls_through: false }, // RETI and RETN
            (2, 4 | 6, 0) => self.spend(2 * MEMORY_CYCLES + 2, Copy { repeats: y == 6 }),
            _ => INTERPRETED,
        })
    }
}
