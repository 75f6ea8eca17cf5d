//! Looks for code that would run or jump into the middle of a hook.

use std::ops::Range;

use mdspiral_asm::Instruction;
use mdspiral_game::address::{long_at, on_bus, word_at};

use crate::instructions;

/// A short branch reaches 128 bytes. The rest gives a disassembly that starts in the middle of an
/// instruction time to find the true boundaries.
const SWEEP_BYTES: u32 = 192;
const WORD_REACH_BYTES: u32 = 0x8000;
/// `jmp` and `jsr table(pc,Xn)`. Games call through word offsets with one of these, just after a
/// `move.w table(pc,Xn),Dn`.
const INDEXED_JUMPS: [[u8; 2]; 2] = [[0x4E, 0xFB], [0x4E, 0xBB]];
const LONGEST_TABLE_ENTRIES: u32 = 256;
const VECTORS: Range<u32> = 4..0x100;

/// A way for the game to get to an address.
pub(super) struct Entry {
    /// What is at `from`.
    pub(super) kind: &'static str,
    pub(super) from: u32,
    pub(super) to: u32,
}

/// A way into `site` past its start. Pointers in tables of long words are not seen.
pub(super) fn inside(rom: &[u8], site: &Range<u32>) -> Option<Entry> {
    find(rom, site.start, &(site.start + 1..site.end))
}

/// Whether the game has a way to get to `address`, which then starts an instruction.
pub(super) fn is_referred_to(rom: &[u8], address: u32) -> bool {
    find(rom, address, &(address..address + 1)).is_some()
}

/// A way into `wanted`. An instruction starts at `site`, which is at or just before that.
fn find(rom: &[u8], site: u32, wanted: &Range<u32>) -> Option<Entry> {
    let before = sweep(rom, site.saturating_sub(SWEEP_BYTES)..site);
    let after = sweep(rom, site..wanted.end + SWEEP_BYTES);
    let candidates = before.chain(after).chain(relative(rom, wanted)).chain(absolute(rom, wanted));
    let by_instruction = candidates.filter_map(|from| {
        let to = instructions::at(rom, from)?.target().or_else(|| loaded_pointer(rom, from))?;
        Some(Entry { kind: "instruction", from, to })
    });
    let by_vector = VECTORS
        .step_by(4)
        .filter_map(|from| Some(Entry { kind: "vector", from, to: on_bus(long_at(rom, from)?) }));
    let mut entries = by_instruction.chain(by_vector).chain(table_entries(rom, site));
    entries.find(|entry| wanted.contains(&entry.to) && entry.to.is_multiple_of(2))
}

/// What an instruction loads as an address, as Sonic 3 does to choose an object's code.
fn loaded_pointer(rom: &[u8], address: u32) -> Option<u32> {
    let text = instructions::at(rom, address)?.text();
    let is_load = ["lea (", "pea (", "move.l #", "movea.l #"].iter().any(|it| text.starts_with(it));
    long_at(rom, address + 2).filter(|_| is_load)
}

/// The entries of the tables of word offsets that can reach `site`.
fn table_entries(rom: &[u8], site: u32) -> impl Iterator<Item = Entry> {
    let reach = word_reach(site);
    let code = rom.get(reach.start as usize..rom.len().min(reach.end as usize)).unwrap_or_default();
    let jumps =
        INDEXED_JUMPS.iter().flat_map(move |opcode| memchr::memmem::find_iter(code, opcode));
    let tables = jumps.filter(|offset| offset.is_multiple_of(2)).filter_map(move |offset| {
        let jump = reach.start + offset as u32;
        let table = instructions::at(rom, jump)?.target()?;
        let load = instructions::at(rom, jump.checked_sub(4)?)?;
        (load.mnemonic() == "move" && load.target() == Some(table)).then_some(table)
    });
    tables.flat_map(move |table| {
        // A table ends at the first routine that it leads to, or at a word that is no offset.
        let mut end = table + 2 * LONGEST_TABLE_ENTRIES;
        (table..).step_by(2).map_while(move |from| {
            let offset = word_at(rom, from).filter(|it| from < end && it.is_multiple_of(2))?;
            let to = table.wrapping_add(offset as i16 as u32);
            if to > from {
                end = end.min(to);
            }
            Some(Entry { kind: "jump table", from, to })
        })
    })
}

/// The addresses from which a 16-bit distance reaches `address`, starting at an even one.
fn word_reach(address: u32) -> Range<u32> {
    (address.saturating_sub(WORD_REACH_BYTES) & !1)..address + WORD_REACH_BYTES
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
    word_reach(middle.start).step_by(2).filter(|from| {
        let operand = from + 2;
        word_at(rom, operand)
            .is_some_and(|d| middle.contains(&operand.wrapping_add(d as i16 as u32)))
    })
}

/// The words that are followed by an address in `middle`, of 32 bits or, if it is that low, of 16.
fn absolute(rom: &[u8], middle: &Range<u32>) -> impl Iterator<Item = u32> {
    let targets = middle.clone().filter(|target| target.is_multiple_of(2));
    let operands = targets.flat_map(|target| {
        let long = target.to_be_bytes();
        let short = i16::try_from(target).ok().map(|_| &long[2..]);
        let forms = short.into_iter().chain([&long[..]]);
        forms.flat_map(|form| memchr::memmem::find_iter(rom, form)).collect::<Vec<_>>()
    });
    operands.filter(|offset| offset.is_multiple_of(2)).filter_map(|o| (o as u32).checked_sub(2))
}
