//! The routines that a search never ran.

use std::collections::BTreeMap;

use mdspiral_asm::{Flow, decode};
use mdspiral_emu::Coverage;
use mdspiral_game::Game;

const LONGEST_ROUTINE_INSTRUCTIONS: usize = 200;

/// The labels of code at which nothing ran. Without symbols, also the branches that were never taken.
pub(crate) fn never_run(game: &Game, coverage: &Coverage) -> BTreeMap<u32, String> {
    let rom = game.rom().bytes();
    let instruction = |address: u32| decode(rom.get(address as usize..)?, address);
    let targets = coverage.addresses().filter_map(|address| instruction(address)?.target());
    let targets =
        targets.filter(|&target| !game.has_given_symbols() && instruction(target).is_some());
    let unnamed = targets.map(|address| (address, format!("${address:06X}")));
    let labels =
        game.entry_labels(0..rom.len() as u32).filter(|(_, name)| !name.contains(['.', '@']));
    let named = labels.filter(|&(address, _)| is_code(rom, address as usize));
    let routines = unnamed.chain(named.map(|(address, name)| (address, name.to_owned())));
    routines.filter(|&(address, _)| !coverage.contains(address)).collect()
}

/// Symbol files do not say which labels are code. It is if it reads as instructions up to a jump.
fn is_code(rom: &[u8], mut address: usize) -> bool {
    // Tables of small numbers read as instructions too, but no routine begins with one of those.
    if !address.is_multiple_of(2) || rom.get(address).is_none_or(|&byte| byte < 2) {
        return false;
    }
    for _ in 0..LONGEST_ROUTINE_INSTRUCTIONS {
        let Some(next) = rom.get(address..).and_then(|it| decode(it, address as u32)) else {
            break;
        };
        if matches!(next.flow(), Flow::Jump | Flow::Return) {
            return true;
        }
        address += next.length();
    }
    false
}
