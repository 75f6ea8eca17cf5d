//! The 68000's registers as watches.

use mdspiral_emu::Registers;
use mdspiral_game::address::on_bus;

/// One of the 68000's registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Register {
    Data(u8),
    Address(u8),
    ProgramCounter,
    Status,
}

impl Register {
    /// From a name in lower case.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name.as_bytes() {
            [b'd', digit @ b'0'..=b'7'] => Self::Data(digit - b'0'),
            [b'a', digit @ b'0'..=b'7'] => Self::Address(digit - b'0'),
            b"sp" => Self::Address(7),
            b"pc" => Self::ProgramCounter,
            b"sr" => Self::Status,
            _ => return None,
        })
    }

    /// Addresses have 24 bits, as everywhere else in a condition.
    pub(crate) fn read(self, registers: &Registers) -> u32 {
        match self {
            Self::Data(number) => registers.d[usize::from(number)],
            Self::Address(number) => on_bus(registers.a[usize::from(number)]),
            Self::ProgramCounter => on_bus(registers.pc),
            Self::Status => registers.sr.into(),
        }
    }
}
