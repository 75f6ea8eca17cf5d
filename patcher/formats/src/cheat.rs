//! Game Genie and Action Replay codes.

use std::fmt;
use std::str::FromStr;

use crate::Rom;

const GENIE_DIGITS: &str = "ABCDEFGHJKLMNPRSTVWXYZ0123456789";
const GENIE_DIGIT_BITS: u32 = 5;
const GENIE_LENGTH: usize = 8;
/// Where each field of a Game Genie code goes in `address << 16 | value`, from the code's end:
/// its width in bits, and its lowest bit there.
const GENIE_FIELDS: [(u32, u32); 7] = [(8, 16), (3, 13), (4, 8), (1, 12), (8, 32), (8, 24), (8, 0)];

const REPLAY_ADDRESS_DIGITS: usize = 6;
const RAM_MIRRORS_START: u32 = 0xE0_0000;
const RAM_START: u32 = 0xFF_0000;

/// Why a cheat cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheatError {
    /// The text has the shape of no code.
    #[error(
        "{0:?} is neither a Game Genie code (SCRA-BJX0) nor an Action Replay code (FFFE12:0009)"
    )]
    Shape(String),
    /// A Game Genie code has a character that the device lacks.
    #[error("{0:?} is no Game Genie code: these have no {1:?} (nor any of I, O, Q and U)")]
    Digit(String, char),
    /// The code changes RAM, which a ROM file cannot.
    #[error("{0} changes RAM at ${address:06X}, so it works only at run time: give it to `trace`", address = .0.address)]
    InRam(Cheat),
    /// The code is for a larger ROM.
    #[error("{0} changes ${address:06X}, which is past the end of this ROM", address = .0.address)]
    PastEnd(Cheat),
}

/// A code that replaces a word of ROM, or holds a byte or word of RAM at one value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cheat {
    code: String,
    address: u32,
    bytes: Vec<u8>,
    is_ambiguous: bool,
}

impl Cheat {
    /// The first address that it changes.
    pub fn address(&self) -> u32 {
        self.address
    }

    /// What it puts there.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether it changes RAM, and so must be written again on every frame.
    pub fn is_ram(&self) -> bool {
        self.address >= RAM_START
    }

    /// What else a code such as `FFFE20:00C8` can mean: the low byte of the word at its address.
    ///
    /// Genesis Plus GX and PicoDrive read it so, and published lists have codes for both readings.
    pub fn low_byte_reading(&self) -> Option<Self> {
        let address = self.address + 1;
        self.is_ambiguous.then(|| Self { address, is_ambiguous: false, ..self.clone() })
    }

    /// Makes the change in a ROM. The checksum stays as it is.
    pub fn write_into(&self, rom: &mut Rom) -> Result<(), CheatError> {
        if self.is_ram() {
            return Err(CheatError::InRam(self.clone()));
        }
        let fits = self.address as usize + self.bytes.len() <= rom.bytes().len();
        if fits && rom.write(self.address, &self.bytes).is_ok() {
            Ok(())
        } else {
            Err(CheatError::PastEnd(self.clone()))
        }
    }

    fn new(code: String, address: u32, bytes: &[u8]) -> Self {
        let address = if address >= RAM_MIRRORS_START { address | RAM_START } else { address };
        // The bus has no line for a word's lowest address bit.
        let address = address - address % bytes.len() as u32;
        Self { code, address, bytes: bytes.to_vec(), is_ambiguous: false }
    }

    fn action_replay(code: &str) -> Option<Self> {
        let (address, value) = code.split_once([':', ' '])?;
        let is_hexadecimal =
            address.bytes().chain(value.bytes()).all(|digit| digit.is_ascii_hexdigit());
        if !is_hexadecimal || address.len() != REPLAY_ADDRESS_DIGITS {
            return None;
        }
        let address = u32::from_str_radix(address, 16).ok()?;
        let word = u16::from_str_radix(value, 16).ok()?.to_be_bytes();
        let bytes = match (value.len(), word) {
            (2, _) => &word[1..],
            (4, [0, _]) if address >= RAM_MIRRORS_START => &word[1..],
            (4, _) => &word[..],
            _ => return None,
        };
        let is_ambiguous = value.len() == 4 && bytes.len() == 1 && address.is_multiple_of(2);
        Some(Self { is_ambiguous, ..Self::new(code.to_owned(), address, bytes) })
    }

    fn game_genie(code: &str) -> Result<Self, CheatError> {
        let digits = code.replacen(['-', ' '], "", 1);
        if digits.chars().count() != GENIE_LENGTH || digits.contains(':') {
            return Err(CheatError::Shape(code.to_owned()));
        }
        let mut bits = 0_u64;
        for digit in digits.chars() {
            let value = GENIE_DIGITS
                .find(digit)
                .ok_or_else(|| CheatError::Digit(code.to_owned(), digit))?;
            bits = bits << GENIE_DIGIT_BITS | value as u64;
        }
        let mut plain = 0;
        for (width, place) in GENIE_FIELDS {
            plain |= (bits & ((1 << width) - 1)) << place;
            bits >>= width;
        }
        Ok(Self::new(code.to_owned(), (plain >> u16::BITS) as u32, &(plain as u16).to_be_bytes()))
    }
}

impl FromStr for Cheat {
    type Err = CheatError;

    fn from_str(text: &str) -> Result<Self, CheatError> {
        let code = text.trim().to_ascii_uppercase();
        Self::action_replay(&code).map_or_else(|| Self::game_genie(&code), Ok)
    }
}

impl fmt::Display for Cheat {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.code)
    }
}
