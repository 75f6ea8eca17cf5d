//! Matches a signature against a ROM.

use std::collections::BTreeSet;

use super::{Known, Reading, Signature, Token};
use crate::address::{long_at, word_at};
use crate::calls::far_call;

const LONGEST_GAP_BYTES: u32 = 128;

const BRANCH_GROUP: u16 = 0x6;
const BSR: u16 = 0x61;

impl Signature {
    /// The result of a match that starts exactly at `address`.
    pub fn match_at(&self, rom: &[u8], address: u32, known: &Known) -> Option<u32> {
        let start = Cursor { address, result: address };
        Some(Matcher { rom, known }.sequence(&self.0, start)?.result)
    }

    /// The different results of all matches in the ROM.
    pub fn search(&self, rom: &[u8], known: &Known) -> BTreeSet<u32> {
        let finder = memchr::memmem::Finder::new(&self.fixed_start()).into_owned();
        let find_from = |from: usize| Some(from + finder.find(rom.get(from..)?)?);
        // `find_iter` would skip a match that overlaps one at an odd address.
        std::iter::successors(find_from(0), |previous| find_from(previous + 1))
            .filter(|offset| offset.is_multiple_of(2))
            .filter_map(|offset| self.match_at(rom, offset as u32, known))
            .collect()
    }
}

#[derive(Clone, Copy)]
struct Cursor {
    address: u32,
    result: u32,
}

struct Matcher<'a> {
    rom: &'a [u8],
    known: &'a Known,
}

impl Matcher<'_> {
    /// Each gap is as short as it can be and is never reconsidered, which keeps matching linear.
    fn sequence(&self, tokens: &[Token], start: Cursor) -> Option<Cursor> {
        let mut runs = tokens.split(|token| matches!(token, Token::Gap));
        let first = self.run(runs.next()?, start)?;
        runs.try_fold(first, |cursor, run| {
            (0..=LONGEST_GAP_BYTES).step_by(2).find_map(|gap| {
                self.run(run, Cursor { address: cursor.address.checked_add(gap)?, ..cursor })
            })
        })
    }

    fn run(&self, tokens: &[Token], start: Cursor) -> Option<Cursor> {
        tokens.iter().try_fold(start, |cursor, token| self.token(token, cursor))
    }

    fn token(&self, token: &Token, cursor: Cursor) -> Option<Cursor> {
        let Cursor { address, result } = cursor;
        let word = word_at(self.rom, address)?;
        let (length, result) = match token {
            Token::Word { bits, mask, .. } if word & mask != *bits => return None,
            Token::Word { result: Some(reading), .. } => self.read(*reading, address)?,
            Token::Word { .. } => (2, result),
            Token::Named(name) => (*self.known.get(name)? as u16 == word).then_some((2, result))?,
            Token::Branch if word >> 8 == BSR => return None,
            Token::Branch => (self.branch(address)?.0, result),
            Token::Call { target: tokens, is_result } => {
                let (length, target) = self.call(address)?;
                let inside = self.sequence(tokens, Cursor { address: target, result })?;
                (length, if *is_result { target } else { inside.result })
            }
            Token::Here => (0, address),
            Token::Gap => (0, result),
        };
        Some(Cursor { address: address + length, result })
    }

    /// The length and the value of an operand.
    fn read(&self, reading: Reading, address: u32) -> Option<(u32, u32)> {
        let word = word_at(self.rom, address)?;
        Some(match reading {
            Reading::Byte => (2, u32::from(word as u8)),
            Reading::Word => (2, u32::from(word)),
            Reading::Long => (4, long_at(self.rom, address)?),
            Reading::Ram => ((word as i16) < 0).then_some((2, self.signed(address)?))?,
            Reading::Table => (2, address.wrapping_add(word as i8 as u32)),
            Reading::Entry(index) => {
                let table = address.wrapping_add(word as i8 as u32);
                (2, table.wrapping_add(self.signed(table.checked_add(2 * u32::from(index))?)?))
            }
        })
    }

    /// The length and the target of a `bra`, `bsr` or conditional branch.
    fn branch(&self, address: u32) -> Option<(u32, u32)> {
        let word = word_at(self.rom, address).filter(|word| word >> 12 == BRANCH_GROUP)?;
        let next = address + 2;
        Some(match word as i8 {
            0 => (4, next.wrapping_add(self.signed(next)?)),
            short => (2, next.wrapping_add(short as u32)),
        })
    }

    /// The length and the target of a call.
    fn call(&self, address: u32) -> Option<(u32, u32)> {
        let is_bsr = word_at(self.rom, address)? >> 8 == BSR;
        let short =
            || self.branch(address).filter(|(_, target)| is_bsr && target.is_multiple_of(2));
        far_call(self.rom, address).or_else(short)
    }

    fn signed(&self, address: u32) -> Option<u32> {
        word_at(self.rom, address).map(|word| word as i16 as u32)
    }
}
