//! Where a ROM's routines start, as far as calls show.

use std::collections::BTreeMap;

use crate::address::{FIRST_CODE_ADDRESS, long_at, on_bus, word_at};

const BSR_WORD: u16 = 0x6100;
const JSR_SHORT: u16 = 0x4EB8;
const JSR_LONG: u16 = 0x4EB9;
const JSR_RELATIVE: u16 = 0x4EBA;

/// How often each address is called. Data that looks like a call counts too.
pub fn call_counts(rom: &[u8]) -> BTreeMap<u32, usize> {
    let mut counts = BTreeMap::new();
    let is_code = |it: &u32| (FIRST_CODE_ADDRESS..rom.len() as u32).contains(it);
    for (_, target) in (0..rom.len() as u32).step_by(2).filter_map(|it| far_call(rom, it)) {
        if is_code(&target) {
            *counts.entry(target).or_default() += 1;
        }
    }
    counts
}

/// The length and the target of a call other than `bsr.s`, which data passes for too easily.
pub(crate) fn far_call(rom: &[u8], address: u32) -> Option<(u32, u32)> {
    let operand = address + 2;
    let signed = || word_at(rom, operand).map(|word| word as i16 as u32);
    let (length, target) = match word_at(rom, address)? {
        JSR_SHORT => (4, signed()?),
        JSR_LONG => (6, long_at(rom, operand)?),
        BSR_WORD | JSR_RELATIVE => (4, operand.wrapping_add(signed()?)),
        _ => return None,
    };
    target.is_multiple_of(2).then_some((length, on_bus(target)))
}
