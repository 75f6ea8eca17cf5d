//! Finds what code does with the RAM that the original game leaves unused.
//!
//! Data that looks like an instruction only costs a few bytes. RAM that is reached by an offset
//! from a variable elsewhere is missed.

use std::ops::Range;

use mdspiral_asm::{Flow, Instruction, decode};
use mdspiral_game::address::{WORK_RAM, extent, word_at};

use crate::instructions;

/// How far before an absolute operand its instruction may start.
const OPCODE_DISTANCES: [u32; 4] = [2, 4, 6, 8];
/// Data decodes as an instruction more often than not, but seldom as this many in a row.
const CONVINCING_INSTRUCTIONS: usize = 10;
/// The high words of a pointer into work RAM.
const RAM_HIGH_WORDS: [u16; 2] = [0x00FF, 0xFFFF];

/// RAM that is named in a ROM.
pub struct RamUse {
    /// The address of the instruction or the pointer.
    pub(super) from: u32,
    /// What is certainly used.
    pub bytes: Range<u32>,
    /// Whether the address is taken, and so may be that of a table of any length.
    pub is_pointer: bool,
}

impl RamUse {
    /// All of `free` that it may use.
    pub fn reach(&self, free: &[Range<u32>]) -> Range<u32> {
        let around = free.iter().find(|range| self.is_pointer && range.contains(&self.bytes.start));
        self.bytes.start..around.map_or(self.bytes.end, |range| range.end)
    }

    fn pointer(from: u32, address: u32) -> Self {
        Self { from, bytes: extent(address, 1), is_pointer: true }
    }
}

/// The uses of `free` by the instructions of a whole game.
pub fn ram_used_by(rom: &[u8], free: &[Range<u32>]) -> Vec<RamUse> {
    let operands = ram_words(rom, free).filter_map(|(offset, address)| {
        operand_use(rom, 0, offset, address).filter(|it| looks_like_code(rom, it.from))
    });
    operands.collect()
}

/// The uses of `free` by the instructions and the pointers of a mod's `code`, which is at `start`.
pub(super) fn by_mod(code: &[u8], start: u32, free: &[Range<u32>]) -> Vec<RamUse> {
    let (skipped, code) = code.split_at(code.len().min(start as usize % 2));
    let start = start + skipped.len() as u32;
    let uses = ram_words(code, free).filter_map(|(offset, address)| {
        operand_use(code, start, offset, address).or_else(|| {
            let before = offset.checked_sub(2)?;
            let is_pointer = RAM_HIGH_WORDS.contains(&word_at(code, before)?);
            is_pointer.then(|| RamUse::pointer(start + before, address))
        })
    });
    uses.collect()
}

/// The offset of each word that is the low half of an address in `free`, and that address. A long
/// word that starts just before `free` counts, since it ends inside.
fn ram_words(bytes: &[u8], free: &[Range<u32>]) -> impl Iterator<Item = (u32, u32)> {
    let addresses = bytes
        .as_chunks()
        .0
        .iter()
        .map(|word| WORK_RAM.start | u32::from(u16::from_be_bytes(*word)));
    let is_free = |address: &u32| free.iter().any(|it| (it.start - 2..it.end).contains(address));
    (0..).step_by(2).zip(addresses).filter(move |(_, address)| is_free(address))
}

/// The use by an instruction that has the word at `offset` in `code` as its operand.
fn operand_use(code: &[u8], start: u32, offset: u32, address: u32) -> Option<RamUse> {
    let mut offsets = OPCODE_DISTANCES.iter().filter_map(|distance| offset.checked_sub(*distance));
    offsets.find_map(|opcode_offset| {
        let from = start + opcode_offset;
        let instruction = decode(&code[opcode_offset as usize..], from)?;
        let is_operand = offset < opcode_offset + instruction.length() as u32;
        let is_address = instruction.addresses().any(|other| other == address);
        match instruction.mnemonic() {
            _ if !is_operand => None,
            "lea" | "pea" | "movem" if is_address => Some(RamUse::pointer(from, address)),
            "movea" if instruction.text().contains('#') && is_short_ram(&instruction, address) => {
                Some(RamUse::pointer(from, address))
            }
            _ if is_address => {
                let bytes = extent(address, operand_bytes(&instruction));
                Some(RamUse { from, bytes, is_pointer: false })
            }
            _ => None,
        }
    })
}

/// Whether a `movea` of a constant loads a word that becomes `address` by its sign.
fn is_short_ram(instruction: &Instruction, address: u32) -> bool {
    operand_bytes(instruction) == 2 && (address as i16) < 0
}

/// Instructions without a size, such as `bset` and `st`, work on a byte of memory.
fn operand_bytes(instruction: &Instruction) -> usize {
    let text = instruction.text();
    match text.split_whitespace().next().and_then(|name| name.split_once('.')) {
        Some((_, "l")) => 4,
        Some((_, "w")) => 2,
        _ => 1,
    }
}

fn looks_like_code(rom: &[u8], mut address: u32) -> bool {
    for _ in 0..CONVINCING_INSTRUCTIONS {
        match instructions::at(rom, address).filter(|_| word_at(rom, address) != Some(0)) {
            None => return false,
            Some(last) if matches!(last.flow(), Flow::Jump | Flow::Return) => break,
            Some(instruction) => address += instruction.length() as u32,
        }
    }
    true
}
