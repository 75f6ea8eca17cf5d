//! The table that ConvSym appends to a ROM for the MD Debugger's crash screen.
//!
//! It has a list of addresses for each 64 KiB, and their names in a Huffman code.

use std::collections::HashMap;

use super::Symbols;

const VERSION_1: u16 = 0xDEB1;
const VERSION_2: u16 = 0xDEB2;
const VERSION_1_BLOCKS: usize = 64;
const MAX_BLOCKS: usize = 256;
const LONGEST_CODE_BITS: u8 = 16;
const END_OF_CODES: [u8; 2] = [0xFF, 0xFF];

/// The first table in the ROM. Other data can start as one does, but has no complete code.
pub(super) fn find(rom: &[u8]) -> Option<Symbols> {
    let mut starts = rom.as_chunks().0.iter().zip((2..).step_by(2));
    starts.find_map(|(version, after)| {
        let table = &rom[after..];
        match u16::from_be_bytes(*version) {
            VERSION_1 => {
                Code::read(table.get(4 * VERSION_1_BLOCKS..)?).map(|it| version_1(table, &it))
            }
            VERSION_2 => Code::read(table.get(word(table, 0)?..)?).map(|it| version_2(table, &it)),
            _ => None,
        }
    })?
}

/// Where each block's addresses start and then where its names do, counted in words. Each name
/// follows its length.
fn version_1(table: &[u8], code: &Code) -> Option<Symbols> {
    let (mut symbols, mut end) = (Symbols::default(), 0);
    for block in 0..VERSION_1_BLOCKS {
        let start = 2 * word(table, 2 * block)?;
        if start <= end {
            continue;
        }
        end = 2 * word(table, 2 * (VERSION_1_BLOCKS + block))?;
        let addresses = table.get(start..end.checked_sub(2)?)?;
        for low in addresses.as_chunks().0 {
            let length = usize::from(*table.get(end)?);
            symbols.insert(&code.decode(table.get(end + 1..end + length)?)?, address(block, *low));
            end += length;
        }
        end -= 1;
    }
    Some(symbols)
}

/// After the code's offset comes that of each block. A block has the offset of its names, and then
/// pairs of an address and the offset of its name among those.
fn version_2(table: &[u8], code: &Code) -> Option<Symbols> {
    let (mut symbols, mut end) = (Symbols::default(), 0);
    let offsets = table.get(2..word(table, 0)?)?.as_chunks().0.iter().take(MAX_BLOCKS);
    for (block, offset) in offsets.enumerate().filter(|(_, offset)| **offset != [0; 4]) {
        let start = (u32::from_be_bytes(*offset) as usize).checked_add(2)?;
        let names = start + word(table, start)?;
        for &[high, low, name_high, name_low] in table.get(start + 2..names)?.as_chunks().0 {
            // Names never overlap, and relying on that bounds the work by the table's size.
            let name = names + usize::from(u16::from_be_bytes([name_high, name_low]));
            let text = code.decode(table.get(name..).filter(|_| name >= end)?)?;
            end = name + text.len().div_ceil(8);
            symbols.insert(&text, address(block, [high, low]));
        }
    }
    Some(symbols)
}

/// Addresses in RAM get all 32 bits, as in source code.
fn address(block: usize, [high, low]: [u8; 2]) -> u32 {
    let top = if block == MAX_BLOCKS - 1 { u8::MAX } else { 0 };
    u32::from_be_bytes([top, block as u8, high, low])
}

fn word(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u16::from_be_bytes(*bytes.get(offset..)?.first_chunk()?).into())
}

/// Each character by the length and the bits of its code.
struct Code(HashMap<(u8, u16), u8>);

impl Code {
    /// Reads entries of bits, length and character, which must leave no row of bits unused.
    fn read(bytes: &[u8]) -> Option<Self> {
        let (mut characters, mut rows) = (HashMap::new(), 0);
        for entry @ &[high, low, length, character] in bytes.as_chunks().0.iter().take(257) {
            if rows == 1 << LONGEST_CODE_BITS {
                return entry.starts_with(&END_OF_CODES).then_some(Self(characters));
            }
            let bits = u16::from_be_bytes([high, low]);
            if !(1..=LONGEST_CODE_BITS).contains(&length) || u32::from(bits) >> length != 0 {
                return None;
            }
            rows += 1 << (LONGEST_CODE_BITS - length);
            characters.insert((length, bits), character);
        }
        None
    }

    /// The text up to the character 0.
    fn decode(&self, bytes: &[u8]) -> Option<String> {
        let (mut text, mut length, mut bits) = (String::new(), 0, 0);
        for bit in bytes.iter().flat_map(|byte| (0..8).rev().map(move |place| byte >> place & 1)) {
            (length, bits) = (length + 1, bits << 1 | u16::from(bit));
            match self.0.get(&(length, bits)) {
                Some(0) => return Some(text),
                Some(character) => text.push(char::from(*character)),
                None if length == LONGEST_CODE_BITS => return None,
                None => continue,
            }
            (length, bits) = (0, 0);
        }
        None
    }
}
