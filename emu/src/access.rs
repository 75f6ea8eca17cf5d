//! One use of the 68000's bus.

use crate::memory::{ADDRESS_MASK, is_ram};

/// The halves of the 16-bit data bus that an access uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Width {
    Byte,
    Word,
}

/// A read or write of data by the 68000. Two words side by side are given as one long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// The 24-bit address; for work RAM, the one from $FF0000 up.
    pub address: u32,
    /// 1, 2 or 4.
    pub bytes: u8,
    /// What was read or written.
    pub value: u32,
}

impl Access {
    /// From the word on the bus.
    pub(crate) fn new(address: u32, word: u16, width: Width) -> Self {
        let address = without_mirrors(address);
        match width {
            Width::Byte => {
                Self { address, bytes: 1, value: word.to_be_bytes()[address as usize & 1].into() }
            }
            Width::Word => Self { address, bytes: 2, value: word.into() },
        }
    }

    pub(crate) fn followed_by(self, low: Self) -> Option<Self> {
        let joins = self.bytes == 2 && low.bytes == 2 && low.address == self.address + 2;
        joins.then_some(Self { bytes: 4, value: self.value << 16 | low.value, ..self })
    }
}

/// The 24-bit address, and for work RAM the one from $FF0000 up.
pub(crate) fn without_mirrors(address: u32) -> u32 {
    address & ADDRESS_MASK | if is_ram(address) { 0xFF_0000 } else { 0 }
}
