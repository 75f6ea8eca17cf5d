//! What `info` gathers. The field names are those of its JSON, so they stay as they are.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::ops::Range;

use md5::{Digest, Md5};
use mdspiral_emu::{Machine, Options};
use mdspiral_formats::{ChecksumRule, Rom};
use mdspiral_game::{Game, InstalledMod};
use serde::Serialize;
use sha1::Sha1;

use crate::checksum;

#[derive(Serialize)]
pub(super) struct Facts {
    pub(super) game: String,
    profile: Option<String>,
    revision: Option<String>,
    conversions: Vec<String>,
    pub(super) size: usize,
    pub(super) crc32: String,
    pub(super) md5: String,
    pub(super) sha1: String,
    pub(super) checksum: Checksum,
    pub(super) header: Header,
    pub(super) console: Option<Console>,
    pub(super) free_space: Vec<Span>,
    pub(super) free_ram: Vec<Span>,
    pub(super) mods: Vec<Mod>,
    pub(super) names: BTreeMap<String, u32>,
    pub(super) missing_names: BTreeMap<String, String>,
}

#[derive(Serialize)]
pub(super) struct Checksum {
    stored: u16,
    computed: u16,
    rule: &'static str,
    correct: bool,
    #[serde(skip)]
    pub(super) description: String,
}

#[derive(Serialize)]
pub(super) struct Header {
    pub(super) system: String,
    pub(super) overseas_title: String,
    pub(super) domestic_title: String,
    pub(super) copyright: String,
    pub(super) serial: String,
    pub(super) devices: String,
    pub(super) regions: String,
    pub(super) entry_point: u32,
    pub(super) rom_end: u32,
    pub(super) save_memory: Option<SaveMemory>,
}

#[derive(Serialize)]
pub(super) struct SaveMemory {
    pub(super) kind: &'static str,
    #[serde(flatten)]
    pub(super) span: Span,
}

/// What the console makes of the header.
#[derive(Serialize)]
pub(super) struct Console {
    pub(super) region: String,
    pub(super) mapping: String,
}

#[derive(Serialize)]
pub(super) struct Span {
    start: u32,
    pub(super) size: u64,
}

#[derive(Serialize)]
pub(super) struct Mod {
    name: String,
    settings: BTreeMap<String, String>,
}

impl Facts {
    pub(super) fn of(game: &Game) -> Self {
        let rom = game.rom();
        let spans = |ranges: Vec<Range<u32>>| {
            ranges
                .into_iter()
                .map(|range| Span { start: range.start, size: range.len() as u64 })
                .collect()
        };
        Self {
            game: game.description(),
            profile: game.profile().map(|profile| profile.id().to_owned()),
            revision: game.revision().map(str::to_owned),
            conversions: rom.conversions().iter().map(ToString::to_string).collect(),
            size: rom.bytes().len(),
            crc32: format!("{:08X}", rom.crc32()),
            md5: format!("{:x}", Md5::digest(rom.bytes())),
            sha1: format!("{:x}", Sha1::digest(rom.bytes())),
            checksum: Checksum::of(rom),
            header: Header::of(rom),
            console: Machine::new(rom.bytes(), &Options::default())
                .ok()
                .map(|machine| Console::of(&machine)),
            free_space: spans(game.free_space()),
            free_ram: spans(game.free_ram()),
            mods: game.mods().iter().map(Mod::of).collect(),
            names: game
                .names()
                .filter_map(|(name, value)| Some((name.to_owned(), value.ok()?)))
                .collect(),
            missing_names: game
                .names()
                .filter_map(|(name, value)| Some((name.to_owned(), value.err()?.to_string())))
                .collect(),
        }
    }
}

impl Checksum {
    fn of(rom: &Rom) -> Self {
        let checksum = rom.checksum();
        Self {
            stored: checksum.stored(),
            computed: checksum.by(checksum.rule()),
            rule: if checksum.rule() == ChecksumRule::Sgdk { "sgdk" } else { "sega" },
            correct: checksum.is_correct(),
            description: checksum::describe(checksum, checksum.rule()),
        }
    }
}

impl Header {
    fn of(rom: &Rom) -> Self {
        let header = rom.header();
        let save_memory = header.save_memory().map(|save| SaveMemory {
            kind: match (save.eeprom, save.persistent) {
                (true, _) => "EEPROM",
                (false, true) => "SRAM with a battery",
                (false, false) => "SRAM",
            },
            span: Span {
                start: save.start,
                size: u64::from(save.end.saturating_sub(save.start)) + 1,
            },
        });
        Self {
            system: header.system(),
            overseas_title: header.overseas_title(),
            domestic_title: header.domestic_title(),
            copyright: header.copyright(),
            serial: header.serial(),
            devices: header.devices(),
            regions: header.regions(),
            entry_point: header.entry_point(),
            rom_end: header.rom_end(),
            save_memory,
        }
    }
}

impl Console {
    fn of(machine: &Machine) -> Self {
        Self { region: format!("{:?}", machine.region()), mapping: machine.mapping().to_string() }
    }
}

impl Mod {
    fn of(installed: &InstalledMod) -> Self {
        Self {
            name: installed.name().to_owned(),
            settings: installed.settings().iter().cloned().collect(),
        }
    }
}

impl Display for Mod {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.name)?;
        self.settings.iter().try_for_each(|(key, value)| write!(formatter, " {key}={value}"))
    }
}

impl Display for Span {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "${:06X}-${:06X}", self.start, u64::from(self.start) + self.size - 1)
    }
}
