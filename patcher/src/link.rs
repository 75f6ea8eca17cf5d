//! Puts mods into a ROM.
//!
//! Every mod is assembled twice. The first time shows how much room it needs and which fixed
//! addresses it uses. Once those of all mods are reserved, the second puts it in its place.
//! The hooks of all mods, earlier ones included, are then joined into stubs, and the record is
//! written.

mod claims;
mod error;
mod hooks;
mod patched;
mod place;
mod ram_in_use;
mod routines;
mod variables;

use std::ops::Range;

use mdspiral_formats::{Cheat, Rom};
use mdspiral_game::address::{Shown, extent, indices, overlap};
use mdspiral_game::record::Record;
use mdspiral_game::space::{BLANK, GROWTH_STEP_BYTES, Space, growth_limit};
use mdspiral_game::{Game, save_window};

use self::claims::Claims;
pub use self::error::LinkError;
use self::patched::What;
pub use self::patched::{Change, Patched};
pub use self::ram_in_use::{RamUse, ram_used_by};
use crate::instructions;
use crate::mods::Mod;

/// Links `mods` into the game's ROM, and sets the header's ROM end and checksum.
pub fn link(game: &Game, mods: &[Mod]) -> Result<Patched, LinkError> {
    link_with_cheats(game, mods, &[])
}

/// As [`link`], and writes cheat codes into the ROM too. Cheats alone leave no record.
pub fn link_with_cheats(game: &Game, mods: &[Mod], cheats: &[Cheat]) -> Result<Patched, LinkError> {
    let mut linker = Linker::new(game)?;
    linker.refuse_repeats(mods)?;
    cheats.iter().try_for_each(|cheat| linker.write_cheat(cheat))?;
    let measured = mods.iter().map(|m| linker.measure(m)).collect::<Result<Vec<_>, _>>()?;
    measured.into_iter().try_for_each(|measured| linker.place(measured))?;
    if !linker.record.mods.is_empty() {
        linker.record.free_space = linker.rom_space.ranges().to_vec();
        linker.install_hooks()?;
        linker.write_record();
    }
    linker.refuse_new_save_memory()?;
    Ok(linker.finish())
}

struct Linker<'a> {
    game: &'a Game,
    rom: Rom,
    rom_space: Space,
    /// Found when the first mod asks, since that means a search of the whole ROM in a hack.
    ram_space: Option<Space>,
    /// The RAM that the code of the new mods names by itself, which no variable may be given.
    ram_named_by_mods: Vec<Range<u32>>,
    rom_claims: Claims,
    ram_claims: Claims,
    record: Record,
    changes: Vec<Change>,
    warnings: Vec<String>,
}

impl<'a> Linker<'a> {
    fn new(game: &'a Game) -> Result<Self, LinkError> {
        game.check_symbols()?;
        let record = game.record_so_far().map_err(LinkError::UnreadableRecord)?;
        if let Some(address) = overwritten_hook(&record, game.rom().bytes()) {
            return Err(LinkError::OverwrittenHook(address));
        }
        let rom = game.without_hooks();
        let mut rom_space = game.space_in(&rom);
        rom_space.add(rom.bytes().len() as u32..growth_limit(&rom));
        Ok(Self {
            game,
            rom,
            rom_space,
            ram_space: None,
            ram_named_by_mods: Vec::new(),
            rom_claims: Claims::of_installed("write", &record.mods, |m| &m.rom),
            ram_claims: Claims::of_installed("claim the RAM at", &record.mods, |m| &m.ram),
            record,
            changes: Vec::new(),
            warnings: Vec::new(),
        })
    }

    fn refuse_repeats(&self, mods: &[Mod]) -> Result<(), LinkError> {
        for (index, new) in mods.iter().enumerate() {
            let is_same = |name: &str| name.eq_ignore_ascii_case(new.name());
            if let Some(installed) = self.record.mods.iter().find(|m| is_same(m.name())) {
                return Err(LinkError::AlreadyInstalled(installed.to_string()));
            }
            if mods[..index].iter().any(|earlier| is_same(earlier.name())) {
                return Err(LinkError::GivenTwice(new.name().to_owned()));
            }
        }
        Ok(())
    }

    fn write_cheat(&mut self, cheat: &Cheat) -> Result<(), LinkError> {
        let range = extent(cheat.address(), cheat.bytes().len());
        self.rom_claims.add(range.clone(), format!("the cheat {cheat}"))?;
        self.rom_space.remove(&range);
        cheat.write_into(&mut self.rom)?;
        self.changes.push(Change::new(range, What::Cheat(cheat.to_string())));
        Ok(())
    }

    fn take_room(&mut self, length: u32, purpose: &str) -> Result<Range<u32>, LinkError> {
        self.rom_space.take(length).ok_or_else(|| LinkError::NoRoom {
            purpose: purpose.to_owned(),
            needed_bytes: length as usize,
            largest_bytes: self.rom_space.largest(),
            limit_bytes: growth_limit(&self.rom) as usize,
        })
    }

    fn write(&mut self, address: u32, bytes: &[u8]) {
        self.rom.write(address, bytes).expect("nothing is placed past the limit of growth");
    }

    /// A mod can declare save memory in the header, after the free space was worked out without it.
    fn refuse_new_save_memory(&self) -> Result<(), LinkError> {
        if self.rom.save_memory() == self.game.rom().save_memory() {
            return Ok(());
        }
        let window = save_window(&self.rom).unwrap_or_default();
        let written = self.rom_claims.ranges().chain(self.record.stubs.iter().cloned());
        let hidden = written.filter_map(|range| overlap(&range, &window)).next();
        hidden.map_or(Ok(()), |range| Err(LinkError::UnderSaveMemory(Shown(&range).to_string())))
    }

    /// In a ROM that is nearly full the source lines are given up first, and then the record.
    fn write_record(&mut self) {
        if self.try_to_write_record() {
            return;
        }
        self.record.mods.iter_mut().for_each(|installed| installed.lines.clear());
        let lost = if self.try_to_write_record() { "source lines" } else { "record" };
        self.warnings.push(format!(
            "the ROM has no room for the mods' {lost}, which other commands will have to do without"
        ));
    }

    fn try_to_write_record(&mut self) -> bool {
        let bytes = self.record.encode();
        let Some(room) = self.rom_space.take(bytes.len() as u32) else { return false };
        self.write(room.start, &bytes);
        self.changes.push(Change::new(room, What::Record));
        true
    }

    fn finish(mut self) -> Patched {
        let old = self.game.rom();
        let has_mods = !self.record.mods.is_empty();
        let length = self.rom.bytes().len();
        if length > old.bytes().len() || has_mods && old.header().rom_end() as usize != length - 1 {
            let size = length.next_multiple_of(GROWTH_STEP_BYTES).min(growth_limit(old) as usize);
            self.rom.grow_to(size, BLANK).expect("the limit of growth is a valid size");
        }
        if has_mods {
            self.rom.set_rom_end();
        }
        self.rom.fix_checksum(old.checksum().rule());
        // A hook of an earlier link that was put back unchanged is not reported.
        let is_new = |range: &Range<u32>| {
            old.bytes().get(indices(range)) != self.rom.bytes().get(indices(range))
        };
        self.changes.retain(|change| !change.is_hook() || is_new(&change.range()));
        Patched::new(self.game, self.rom, self.changes, self.warnings)
    }
}

/// A hooked place that no longer jumps to its stub.
fn overwritten_hook(record: &Record, rom: &[u8]) -> Option<u32> {
    let mut sites = record.displaced.iter().zip(&record.stubs);
    let (site, _) = sites.find(|(site, stub)| {
        rom[indices(&site.range())] != instructions::padded_jmp(stub.start, site.bytes.len())
    })?;
    Some(site.address)
}
