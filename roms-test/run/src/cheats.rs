//! Cheat codes at work in a console. The ROM's file stays as it is.

use mdspiral_formats::{Cheat, CheatError, Rom};
use mdspiral_game::Game;

use crate::console::Console;

/// The bytes that some codes change, each with its address.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cheats {
    in_ram: Vec<(u32, u8)>,
    in_rom: Vec<(u32, u8)>,
    /// A line for each code that could mean another byte.
    pub(crate) doubts: Vec<String>,
}

impl Cheats {
    pub(crate) fn new(codes: &[Cheat], game: &Game) -> Result<Self, CheatError> {
        let settled: Vec<_> = codes.iter().map(|code| game.settle_cheat(code)).collect();
        let (for_ram, for_rom): (Vec<&Cheat>, _) =
            settled.iter().map(|it| &it.cheat).partition(|code| code.is_ram());
        let in_ram = for_ram.iter().flat_map(|it| (it.address()..).zip(it.bytes().iter().copied()));
        Ok(Self {
            in_ram: in_ram.collect(),
            in_rom: changes_to_rom(&for_rom, game.rom())?,
            doubts: settled.iter().filter_map(|it| it.doubt.clone()).collect(),
        })
    }

    /// Changes the console's own copy of the ROM, so that snapshots of the plain one still load.
    pub(crate) fn switch_on(&self, console: &mut impl Console) {
        self.in_rom.iter().for_each(|&(address, byte)| console.poke(address, byte));
    }

    pub(crate) fn switch_off(&self, console: &mut impl Console, rom: &Rom) {
        for &(address, _) in &self.in_rom {
            console.poke(address, rom.bytes()[address as usize]);
        }
    }

    pub(crate) fn before_frame(&self, console: &mut impl Console) {
        self.in_ram.iter().for_each(|&(address, byte)| console.poke(address, byte));
    }
}

fn changes_to_rom(codes: &[&Cheat], original: &Rom) -> Result<Vec<(u32, u8)>, CheatError> {
    if codes.is_empty() {
        return Ok(Vec::new());
    }
    let mut rom = original.clone();
    codes.iter().try_for_each(|code| code.write_into(&mut rom))?;
    // Sonic 1 stops at a red screen if its checksum is wrong.
    rom.fix_checksum(original.checksum().rule());
    let bytes = (0..).zip(rom.bytes().iter().zip(original.bytes()));
    Ok(bytes.filter(|(_, (new, old))| new != old).map(|(at, (&new, _))| (at, new)).collect())
}
