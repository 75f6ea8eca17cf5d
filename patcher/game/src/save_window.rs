//! Where save memory takes the ROM's place.

use std::ops::Range;

use mdspiral_formats::Rom;

use crate::address::CARTRIDGE_BYTES;
use crate::signature::{Known, Signature};

/// Nearly every cartridge has its save memory here, and emulators put it here when in doubt.
const USUAL_START: u32 = 0x20_0000;
/// Emulators map save memory in pages of this size.
const PAGE_BYTES: u32 = 0x1_0000;
/// What comes before the address in a `lea`, and in a `move.b` from or to save memory.
const ACCESSES: [&str; 4] = ["4?F9", "1?39", "13C?", "13FC ????"];

/// The addresses at which the game may see save memory instead of ROM while it plays.
///
/// A real cartridge hides all the ROM from there on. A game that keeps data past the save memory
/// has to switch it off while it plays, so then only the save memory's own pages count.
pub fn save_window(rom: &Rom) -> Option<Range<u32>> {
    let usual = USUAL_START..USUAL_START + 1;
    let save = match rom.save_memory() {
        Some(save) if save.start < CARTRIDGE_BYTES => save.start..save.end.saturating_add(1),
        Some(_) => usual,
        None => saves_undeclared(rom.bytes()).then_some(usual)?,
    };
    let start = if save.start < PAGE_BYTES { save.start & !1 } else { page_of(save.start) };
    let end = page_of(save.end.clamp(start + 1, CARTRIDGE_BYTES) - 1) + PAGE_BYTES;
    let beyond = rom.bytes().get(end as usize..).unwrap_or_default();
    let has_data_beyond = beyond.iter().any(|byte| ![0, u8::MAX].contains(byte));
    Some(start..if has_data_beyond { end } else { CARTRIDGE_BYTES })
}

fn page_of(address: u32) -> u32 {
    address - address % PAGE_BYTES
}

/// Whether a ROM that ends before the usual place has code that points there.
fn saves_undeclared(rom: &[u8]) -> bool {
    let is_named = |address: u32| {
        let operands = memchr::memmem::find_iter(rom, &address.to_be_bytes()).collect::<Vec<_>>();
        operands.into_iter().filter(|offset| offset.is_multiple_of(2)).any(|offset| {
            ACCESSES.iter().any(|text| {
                let access: Signature = text.parse().expect("these are signatures");
                let start = offset.saturating_sub(access.least_bytes()) as u32;
                access.match_at(rom, start, &Known::new()).is_some()
            })
        })
    };
    rom.len() <= USUAL_START as usize && [USUAL_START, USUAL_START + 1].into_iter().any(is_named)
}
