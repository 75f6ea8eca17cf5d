//! Finds what a hack has done with the RAM that is free in the original game.

use std::ops::Range;

use mdspiral_asm::{Flow, Instruction};
use mdspiral_game::address::{on_bus, word_at};

use crate::instructions;

/// The largest operand is a long word.
const OPERAND_BYTES: u32 = 4;
/// How far before an absolute operand its instruction may start.
const OPCODE_DISTANCES: [u32; 4] = [2, 4, 6, 8];
/// Data decodes as an instruction more often than not, but seldom as this many in a row.
const CONVINCING_INSTRUCTIONS: usize = 10;

/// The parts of `free` that some instruction in `rom` names. Data that looks like such an
/// instruction only costs a few bytes; RAM that is reached by an offset from elsewhere is missed.
pub(super) fn find(rom: &[u8], free: &[Range<u32>]) -> Vec<Range<u32>> {
    let (words, _) = rom.as_chunks();
    let operands = words.iter().zip((0..).step_by(2)).filter_map(|(word, offset)| {
        let address = on_bus(i16::from_be_bytes(*word) as u32);
        Some((offset, address, free.iter().find(|range| range.contains(&address))?))
    });
    operands
        .filter_map(|(offset, address, range)| {
            // An address that is taken may be that of a table of any length.
            let is_table = matches!(user_of(rom, offset, address)?.mnemonic(), "lea" | "pea");
            Some(address..if is_table { range.end } else { address + OPERAND_BYTES })
        })
        .collect()
}

/// The instruction that has the word at `offset` as the absolute operand `address`.
fn user_of(rom: &[u8], offset: u32, address: u32) -> Option<Instruction> {
    let names_address = |instruction: &Instruction| {
        const MARK: &str = "\0";
        instruction.text_with(&|other| (other == address).then(|| MARK.to_owned())).contains(MARK)
    };
    let mut starts = OPCODE_DISTANCES.iter().filter_map(|distance| offset.checked_sub(*distance));
    starts.find_map(|start| {
        instructions::at(rom, start).filter(|i| names_address(i) && looks_like_code(rom, start))
    })
}

fn looks_like_code(rom: &[u8], mut address: u32) -> bool {
    for _ in 0..CONVINCING_INSTRUCTIONS {
        // Zeros decode as `ori.b`, which nobody writes.
        let instruction =
            instructions::at(rom, address).filter(|_| word_at(rom, address) != Some(0));
        match instruction {
            None => return false,
            Some(last) if matches!(last.flow(), Flow::Jump | Flow::Return) => break,
            Some(instruction) => address += instruction.length() as u32,
        }
    }
    true
}
