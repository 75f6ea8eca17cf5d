//! The register file.

use std::mem;

use serde::{Deserialize, Serialize};

/// A register pair whose halves can be used alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pair {
    BC,
    AF,
    DE,
    IX,
    HL,
    IY,
}

/// The pairs that a prefix can put in the place of HL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Index {
    IX,
    IY,
}

/// A byte register: 0 for a pair's high half or 1 for its low half, and the pair.
#[derive(Clone, Copy)]
pub(super) struct Byte(usize, Pair);

pub(super) const A: Byte = Pair::AF.high();
pub(super) const F: Byte = Pair::AF.low();
pub(super) const B: Byte = Pair::BC.high();
pub(super) const C: Byte = Pair::BC.low();
pub(super) const L: Byte = Pair::HL.low();
const NUMBERED: [Byte; 8] = [B, C, Pair::DE.high(), Pair::DE.low(), Pair::HL.high(), L, F, A];

impl Pair {
    const fn high(self) -> Byte {
        Byte(0, self)
    }

    const fn low(self) -> Byte {
        Byte(1, self)
    }

    /// The pair that a two-bit field of an opcode names. `hl` is what stands in for HL.
    #[inline(always)]
    pub(super) fn from_field(field: u8, hl: Pair) -> Pair {
        [Pair::BC, Pair::DE, hl, Pair::AF][usize::from(field & 3)]
    }
}

impl Index {
    #[inline(always)]
    pub(super) fn pair(self) -> Pair {
        match self {
            Index::IX => Pair::IX,
            Index::IY => Pair::IY,
        }
    }
}

impl Byte {
    /// The register that a three-bit field of an opcode names, or `None` for the byte at (HL).
    #[inline(always)]
    pub(super) fn from_field(field: u8, hl: Pair) -> Option<Byte> {
        match field & 7 {
            6 => None,
            7 => Some(A),
            field => Some(Byte(usize::from(field & 1), Pair::from_field(field >> 1, hl))),
        }
    }
}

/// What an instruction leaves behind for the next one only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[repr(align(2))] // One store clears it.
pub(super) struct Previous {
    /// The flags that it computed, or zero: known as Q. SCF and CCF show it.
    pub(super) flags: u8,
    pub(super) kind: Kind,
}

/// The instructions that affect an interrupt right after them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Kind {
    #[default]
    Ordinary,
    /// EI, which holds it off.
    EnabledInterrupts,
    /// LD A,I or LD A,R, whose parity flag it clears.
    ReadIff2,
}

/// Everything but PC and the refresh counter: what must stay the same for a loop to be idle.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Registers {
    /// Indexed by half and pair. No two bytes that are used together are neighbours, not even in EXX, because a
    /// host processor stalls on a wide load of what it has just stored bytewise.
    bytes: [[u8; 6]; 2],
    shadows: [[u8; 6]; 2],
    pub(super) sp: u16,
    /// The internal address latch, also known as MEMPTR. BIT n,(HL) shows it.
    pub(super) wz: u16,
    pub(super) i: u8,
    /// Bit 7 of R, which does not count.
    pub(super) refresh_top: u8,
    pub(super) interrupt_mode: u8,
    pub(super) iff1: bool,
    pub(super) iff2: bool,
    pub(super) previous: Previous,
}

impl Registers {
    pub(super) fn reset(&mut self) {
        *self = Registers {
            bytes: self.bytes,
            shadows: self.shadows,
            sp: u16::MAX,
            ..Registers::default()
        };
        self.set_pair(Pair::AF, u16::MAX);
    }

    #[inline(always)]
    pub(super) fn get(&self, Byte(half, pair): Byte) -> u8 {
        self.bytes[half][pair as usize]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, Byte(half, pair): Byte, value: u8) {
        self.bytes[half][pair as usize] = value;
    }

    #[inline(always)]
    pub(super) fn pair(&self, pair: Pair) -> u16 {
        u16::from(self.get(pair.high())) << 8 | u16::from(self.get(pair.low()))
    }

    #[inline(always)]
    pub(super) fn set_pair(&mut self, pair: Pair, value: u16) {
        self.set(pair.high(), (value >> 8) as u8);
        self.set(pair.low(), value as u8);
    }

    /// Adds to a pair, and returns its new value.
    #[inline(always)]
    pub(super) fn advance(&mut self, pair: Pair, step: i16) -> u16 {
        let value = self.pair(pair).wrapping_add_signed(step);
        self.set_pair(pair, value);
        value
    }

    #[inline(always)]
    pub(super) fn swap_with_shadow(&mut self, pair: Pair) {
        for (bytes, shadows) in self.bytes.iter_mut().zip(&mut self.shadows) {
            mem::swap(&mut bytes[pair as usize], &mut shadows[pair as usize]);
        }
    }

    /// Both sets of byte registers, in the order in which opcodes number them.
    #[inline(always)]
    pub(super) fn numbered(&self) -> [[u8; 8]; 2] {
        // Gathered in a host register, as the host would wait to copy bytes that it has just stored.
        let gather = |set: &[[u8; 6]; 2]| {
            let bytes = NUMBERED.iter().map(|&Byte(half, pair)| set[half][pair as usize]);
            bytes.rfold(0, |all, byte| all << 8 | u64::from(byte)).to_le_bytes()
        };
        [gather(&self.bytes), gather(&self.shadows)]
    }

    #[inline(always)]
    pub(super) fn set_numbered(&mut self, values: [[u8; 8]; 2]) {
        for (set, values) in [&mut self.bytes, &mut self.shadows].into_iter().zip(values) {
            for (Byte(half, pair), value) in NUMBERED.into_iter().zip(values) {
                set[half][pair as usize] = value;
            }
        }
    }

    /// Stores flags that the instruction computed, as opposed to loaded.
    #[inline(always)]
    pub(super) fn set_flags(&mut self, flags: u8) {
        self.set(F, flags);
        self.previous.flags = flags;
    }
}
