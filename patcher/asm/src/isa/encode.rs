//! From a form and its operands to bytes.

use std::ops::RangeInclusive;

use super::form::{DESTINATION_MODE, HIGH, INDEX_REGISTER, LONG_INDEX, SOURCE_MODE};
use super::{ADDRESS_MASK, Form, Mode, Operand, Size, Slot};

const LONGEST_INSTRUCTION: usize = 10;
const SIGNED_BYTE: RangeInclusive<i64> = -0x80..=0x7F;
const SIGNED_WORD: RangeInclusive<i64> = -0x8000..=0x7FFF;

/// A value that its field cannot hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Misfit {
    Range { what: &'static str, value: i64, allowed: RangeInclusive<i64> },
    Immediate { value: i64, size: Size },
    ShortAddress(i64),
    Distance { slot: Slot, distance: i64, allowed: RangeInclusive<i64> },
    BranchToNext,
    OddTarget(i64),
}

/// An instruction's bytes. They have their full length even after a misfit, so that later labels stay put.
pub(crate) struct Encoding {
    buffer: [u8; LONGEST_INSTRUCTION],
    length: usize,
    address: u32,
    /// The first misfit, and the position of its operand.
    pub(crate) misfit: Option<(usize, Misfit)>,
    position: usize,
}

/// Reads `$FFFFFFFE` as -2 and `-$FFFFFFFE` as 2, as the 32-bit processor does.
pub(crate) fn signed(value: i64) -> i64 {
    u32::try_from(value.unsigned_abs()).map_or(value, |_| (value as i32).into())
}

/// Whether a value can be stored, as a signed or as an unsigned number.
pub(crate) fn fits(value: i64, size: Size) -> bool {
    let limit = 1 << (8 * size.bytes());
    (-limit / 2..limit).contains(&signed(value))
}

/// Extends the sign of a 24-bit address.
fn on_bus(address: i64) -> i64 {
    const UNUSED_BITS: u32 = ADDRESS_MASK.leading_zeros();
    ((address as i32) << UNUSED_BITS >> UNUSED_BITS).into()
}

impl Operand {
    /// Whether the address lies in the first or the last 32 KiB.
    pub(crate) fn is_short_address(&self) -> bool {
        SIGNED_WORD.contains(&on_bus(self.number()))
    }

    /// How far the operand's target is from `address`.
    pub(crate) fn distance_from(&self, address: u32) -> i64 {
        on_bus(self.number().wrapping_sub(address.into()))
    }
}

impl Form {
    /// The operands must be ones that the form takes.
    pub(crate) fn encode(&self, operands: &[Operand], address: u32) -> Encoding {
        let buffer = [0; LONGEST_INSTRUCTION];
        let mut encoding = Encoding { buffer, length: 2, address, misfit: None, position: 0 };
        let decrements = operands.iter().any(|operand| operand.mode == Mode::PreDecrement);
        let mut opcode = self.opcode;
        for position in self.extension_order() {
            encoding.position = position;
            opcode |=
                encoding.place(self.slots[position], &operands[position], self.size, decrements);
        }
        encoding.buffer[..2].copy_from_slice(&opcode.to_be_bytes());
        encoding
    }
}

impl Encoding {
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    /// Appends an operand's extension words, and returns its bits of the opcode word.
    fn place(&mut self, slot: Slot, operand: &Operand, size: Size, decrements: bool) -> u16 {
        let (mode, register) = operand.fields();
        let bits = match slot {
            Slot::Effective(_) => mode << SOURCE_MODE | register,
            Slot::Destination => mode << DESTINATION_MODE | register << HIGH,
            Slot::Register(_, shift) => register << shift,
            Slot::Implied(_) | Slot::BitNumber | Slot::RegisterList | Slot::WordBranch => 0,
            Slot::Quick => self.ranged(operand, "a quick value or shift count", 1..=8) << HIGH,
            Slot::QuickByte => self.ranged(operand, "the value of `moveq`", -0x80..=0xFF),
            Slot::Vector => self.ranged(operand, "a trap number", 0..=15),
            Slot::ShortBranch => self.branch(slot, operand, SIGNED_BYTE),
        };
        match slot {
            Slot::Quick | Slot::QuickByte | Slot::Vector | Slot::ShortBranch => {}
            Slot::BitNumber => {
                let number = self.ranged(operand, "a bit number", -0x80..=0xFF) & 0xFF;
                self.push(number);
            }
            Slot::RegisterList if decrements => self.push(operand.register_mask().reverse_bits()),
            Slot::RegisterList => self.push(operand.register_mask()),
            Slot::WordBranch => {
                let distance = self.branch(slot, operand, SIGNED_WORD);
                self.push(distance);
            }
            _ => self.extend(slot, operand, size),
        }
        bits & slot.bits()
    }

    fn extend(&mut self, slot: Slot, operand: &Operand, size: Size) {
        let value = operand.number();
        let index = u16::from(operand.index) << INDEX_REGISTER
            | u16::from(operand.long_index) << LONG_INDEX;
        let word = match operand.mode {
            Mode::Displacement => self.ranged(operand, "a displacement", -0x8000..=0xFFFF),
            Mode::Indexed => {
                index | self.ranged(operand, "a displacement with an index", SIGNED_BYTE) & 0xFF
            }
            Mode::PcDisplacement => self.relative(slot, operand, SIGNED_WORD),
            Mode::PcIndexed => index | self.relative(slot, operand, SIGNED_BYTE) & 0xFF,
            Mode::AbsoluteShort => {
                self.require(operand.is_short_address(), Misfit::ShortAddress(value));
                value as u16
            }
            Mode::AbsoluteLong => self.immediate(value, Size::Long),
            Mode::Immediate => self.immediate(value, size),
            _ => return,
        };
        self.push(word);
    }

    /// Appends the upper word of a longword, and returns the last word.
    fn immediate(&mut self, value: i64, size: Size) -> u16 {
        self.require(fits(value, size), Misfit::Immediate { value, size });
        if size == Size::Long {
            self.push((value >> 16) as u16);
        }
        if size == Size::Byte { value as u16 & 0xFF } else { value as u16 }
    }

    fn ranged(
        &mut self,
        operand: &Operand,
        what: &'static str,
        allowed: RangeInclusive<i64>,
    ) -> u16 {
        let value = operand.value.map_or(*allowed.start(), signed);
        self.require(allowed.contains(&value), Misfit::Range { what, value, allowed });
        value as u16
    }

    fn relative(&mut self, slot: Slot, operand: &Operand, allowed: RangeInclusive<i64>) -> u16 {
        let distance = operand.distance_from(self.address.wrapping_add(self.length as u32));
        let reaches = operand.value.is_none() || allowed.contains(&distance);
        self.require(reaches, Misfit::Distance { slot, distance, allowed });
        distance as u16
    }

    fn branch(&mut self, slot: Slot, operand: &Operand, allowed: RangeInclusive<i64>) -> u16 {
        let distance = self.relative(slot, operand, allowed);
        if let Some(target) = operand.value {
            self.require(distance != 0 || slot == Slot::WordBranch, Misfit::BranchToNext);
            self.require(distance.is_multiple_of(2), Misfit::OddTarget(target));
        }
        distance
    }

    fn require(&mut self, holds: bool, misfit: Misfit) {
        if !holds {
            self.misfit.get_or_insert((self.position, misfit));
        }
    }

    fn push(&mut self, word: u16) {
        self.buffer[self.length..][..2].copy_from_slice(&word.to_be_bytes());
        self.length += 2;
    }
}
