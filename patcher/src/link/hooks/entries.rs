//! Looks for code that would run or jump into the middle of a hook.

use std::ops::Range;

use mdspiral_asm::Instruction;
use mdspiral_game::address::word_at;

use crate::instructions;

/// A short branch reaches 128 bytes. The rest lets a disassembly that starts in the middle of an
/// instruction fall into step.
const SWEEP_BYTES: u32 = 192;
const WORD_REACH_BYTES: u32 = 0x8000;

/// An instruction whose target lies in `site` past its start, and that target. Jumps through
/// tables are not seen.
pub(super) fn find(rom: &[u8], site: &Range<u32>) -> Option<(u32, u32)> {
    let middle = site.start + 1..site.end;
    let before = sweep(rom, site.start.saturating_sub(SWEEP_BYTES)..site.start);
    let after = sweep(rom, site.start..site.end + SWEEP_BYTES);
    let mut candidates =
        before.chain(after).chain(relative(rom, &middle)).chain(absolute(rom, &middle));
    candidates.find_map(|from| {
        let to = instructions::at(rom, from)?.target()?;
        (middle.contains(&to) && to.is_multiple_of(2)).then_some((from, to))
    })
}

/// The instruction that starts before `address` and reaches past it, and where it starts.
pub(super) fn instruction_around(rom: &[u8], address: u32) -> Option<(u32, Instruction)> {
    let start = sweep(rom, address.saturating_sub(SWEEP_BYTES)..address).last()?;
    let instruction = instructions::at(rom, start)?;
    // The small offsets of a jump table, which often comes before a routine, all read as `ori`.
    let is_likely_code = instruction.mnemonic() != "ori";
    (is_likely_code && start + instruction.length() as u32 > address)
        .then_some((start, instruction))
}

/// The addresses of the instructions in `range`, read one after another.
fn sweep(rom: &[u8], range: Range<u32>) -> impl Iterator<Item = u32> {
    let next = |address: &u32| {
        Some(address + instructions::at(rom, *address).map_or(2, |i| i.length() as u32))
    };
    std::iter::successors(Some(range.start), next).take_while(move |address| *address < range.end)
}

/// The words that are followed by a 16-bit distance into `middle`.
fn relative(rom: &[u8], middle: &Range<u32>) -> impl Iterator<Item = u32> {
    let reach = (middle.start.saturating_sub(WORD_REACH_BYTES) & !1)..middle.end + WORD_REACH_BYTES;
    reach.step_by(2).filter(|from| {
        let operand = from + 2;
        word_at(rom, operand)
            .is_some_and(|d| middle.contains(&operand.wrapping_add(d as i16 as u32)))
    })
}

/// The words that are followed by a 32-bit address in `middle`.
fn absolute(rom: &[u8], middle: &Range<u32>) -> impl Iterator<Item = u32> {
    let targets = middle.clone().filter(|target| target.is_multiple_of(2));
    let operands = targets.flat_map(|target| {
        memchr::memmem::find_iter(rom, &target.to_be_bytes()).collect::<Vec<_>>()
    });
    operands.filter(|offset| offset.is_multiple_of(2)).filter_map(|o| (o as u32).checked_sub(2))
}
