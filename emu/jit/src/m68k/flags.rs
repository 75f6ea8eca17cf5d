//! The condition codes, kept so that setting them from a result costs next to nothing.

use serde::{Deserialize, Serialize};

use super::Condition;

/// The low byte of the status register.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(from = "u8", into = "u8")]
pub struct Flags {
    /// The last result, sign-extended: N is its sign, and Z is set while its lower half is zero.
    pub result: i64,
    /// V.
    pub overflow: bool,
    /// C.
    pub carry: bool,
    /// X.
    pub extend: bool,
}

impl Flags {
    /// Sets N and Z as they are given, which no single result may do.
    #[inline(always)]
    pub fn result_with(negative: bool, nonzero: u32) -> i64 {
        i64::from(negative) << 63 | i64::from(nonzero)
    }

    /// As the 68000 packs them.
    #[inline(always)]
    pub fn ccr(&self) -> u8 {
        [self.extend, self.result < 0, self.result as u32 == 0, self.overflow, self.carry]
            .into_iter()
            .fold(0, |ccr, flag| ccr << 1 | u8::from(flag))
    }

    /// Whether a branch on this condition is taken.
    #[inline(always)]
    pub fn satisfy(&self, Condition(condition): Condition) -> bool {
        let (negative, zero) = (self.result < 0, self.result as u32 == 0);
        let even_condition = match condition >> 1 {
            0 => true,
            1 => !self.carry & !zero,
            2 => !self.carry,
            3 => !zero,
            4 => !self.overflow,
            5 => !negative,
            6 => negative == self.overflow,
            _ => (negative == self.overflow) & !zero,
        };
        even_condition == (condition & 1 == 0)
    }
}

impl From<u8> for Flags {
    #[inline(always)]
    fn from(ccr: u8) -> Self {
        Self {
            extend: ccr & 0x10 != 0,
            result: Self::result_with(ccr & 0x08 != 0, (!ccr & 0x04).into()),
            overflow: ccr & 0x02 != 0,
            carry: ccr & 0x01 != 0,
        }
    }
}

impl From<Flags> for u8 {
    fn from(flags: Flags) -> Self {
        flags.ccr()
    }
}
