//! The memories that lie outside the 68000's address space.

use std::fmt;
use std::str::FromStr;

/// A memory of the VDP or the Z80.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Chip {
    /// Tiles, planes, sprites and horizontal scroll.
    Vram,
    /// The 64 colours.
    Cram,
    /// The 40 words of vertical scroll.
    Vsram,
    /// The Z80's program and data.
    Z80Ram,
}

impl Chip {
    /// Every chip.
    pub const ALL: [Self; 4] = [Self::Vram, Self::Cram, Self::Vsram, Self::Z80Ram];

    /// Its name on a command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vram => "vram",
            Self::Cram => "cram",
            Self::Vsram => "vsram",
            Self::Z80Ram => "z80",
        }
    }

    /// Its size.
    #[inline]
    pub fn bytes(self) -> u32 {
        match self {
            Self::Vram => 0x1_0000,
            Self::Cram => 128,
            Self::Vsram => 80,
            Self::Z80Ram => 0x2000,
        }
    }

    /// Where an address leads. Only the lines that the chip needs are decoded.
    pub(crate) fn wrap(self, address: u32) -> u32 {
        address & (self.bytes().next_power_of_two() - 1)
    }
}

impl fmt::Display for Chip {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Chip {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|chip| chip.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            format!("there is no memory `{name}`; the memories are {names}")
        })
    }
}
