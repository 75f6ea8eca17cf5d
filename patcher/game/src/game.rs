//! A ROM together with all that is known about it.

mod cheats;
mod names;
mod stale;

use std::ops::Range;
use std::sync::Arc;

use mdspiral_formats::{Rom, Symbols, printable};

pub use self::cheats::SettledCheat;
pub use self::names::NameError;
pub use self::names::how_to_supply;
pub use self::stale::StaleSymbols;
use crate::address::{FIRST_CODE_ADDRESS, indices, on_bus, sign_extend_ram, to_32_bits};
use crate::expression::Formula;
use crate::findings::Findings;
use crate::line_map::LineMap;
use crate::profile::Profile;
use crate::record::{Found, InstalledMod, Original, Record, SourceLine};
use crate::space::{BLANK, Space};
use crate::units::Units;

/// A ROM with its profile, its names and the mods that it holds.
#[derive(Clone)]
pub struct Game {
    rom: Rom,
    profile: Option<Profile>,
    given_profile: bool,
    /// What playing the game has shown. The profile is then made of these.
    findings: Option<Findings>,
    given_symbols: Symbols,
    record: Found,
    original_crc32: u32,
    names: names::Values,
    /// A given symbol that a signature contradicts.
    stale: Option<StaleSymbols>,
    symbols: Symbols,
    lines: Arc<LineMap>,
}

impl Game {
    /// Recognises the game, unless a profile is given, and finds the profile's names in it.
    /// A ROM of no known game has no profile. See [`Self::check_symbols`] if symbols are given.
    pub fn identify(rom: &Rom, profile: Option<Profile>, symbols: Option<Symbols>) -> Self {
        let record = Record::find(rom.bytes());
        let (original_crc32, findings) = match &record {
            Found::Record(record, _) => (record.original_crc32, record.findings.clone()),
            _ => (rom.crc32(), None),
        };
        let game = Self {
            rom: rom.clone(),
            given_profile: profile.is_some(),
            findings: findings.filter(|_| profile.is_none()),
            profile,
            given_symbols: symbols.unwrap_or_default(),
            record,
            original_crc32,
            names: names::Values::new(),
            stale: None,
            symbols: Symbols::default(),
            lines: Arc::default(),
        };
        game.with_names_found()
    }

    fn with_names_found(mut self) -> Self {
        let unpatched = self.unpatched_bytes();
        let code = own_cartridge(&unpatched);
        let of_findings = self.findings.as_ref().and_then(|it| it.to_profile().ok());
        let profile = of_findings.or(self.profile.take());
        self.profile = profile.or_else(|| self.recognise(code).cloned());
        let embedded = Symbols::embedded_in(&unpatched).unwrap_or_default();
        if let Some(profile) = &self.profile {
            (self.names, self.stale) =
                names::resolve(profile.names(), &self.given_symbols, &embedded, code);
        }
        self.symbols = self.gather_symbols(&embedded);
        self
    }

    /// Identifies another ROM, such as this one patched, with the same given profile and symbols.
    pub fn with_rom(&self, rom: &Rom) -> Self {
        let profile = self.profile.clone().filter(|_| self.given_profile);
        let game = Self::identify(rom, profile, Some(self.given_symbols.clone()));
        let game = match &self.findings {
            Some(findings) if game.findings.is_none() => game.with_findings(findings.clone()),
            _ => game,
        };
        Self { lines: self.lines.clone(), ..game }
    }

    /// The same game, with the profile that these findings make.
    pub fn with_findings(&self, findings: Findings) -> Self {
        Self { findings: Some(findings), given_profile: false, ..self.clone() }.with_names_found()
    }

    /// What playing the game has shown, now or before it was patched.
    pub fn findings(&self) -> Option<&Findings> {
        self.findings.as_ref()
    }

    /// Whether it is a hack or an unknown game, with only signatures to go by so far.
    pub fn is_open_to_findings(&self) -> bool {
        !self.given_profile && self.findings.is_none() && (self.profile.is_none() || self.is_hack())
    }

    /// The same game, knowing the lines of the source that it was built from.
    pub fn with_lines(self, lines: LineMap) -> Self {
        Self { lines: Arc::new(lines), ..self }
    }

    /// The lines of the source that it was built from, without those of its mods.
    pub fn lines(&self) -> &LineMap {
        &self.lines
    }

    /// Fails if the ROM's code shows that the given symbols are from another build.
    pub fn check_symbols(&self) -> Result<(), StaleSymbols> {
        if self.given_symbols.is_empty() {
            return Ok(());
        }
        let by_calls = || StaleSymbols::by_calls(&self.given_symbols, &self.unpatched_bytes());
        self.stale.clone().or_else(by_calls).map_or(Ok(()), Err)
    }

    /// The ROM.
    pub fn rom(&self) -> &Rom {
        &self.rom
    }

    /// The profile that was given or that recognises the ROM.
    pub fn profile(&self) -> Option<&Profile> {
        self.profile.as_ref()
    }

    /// The released version that the ROM is, or was before mdspiral patched it.
    pub fn revision(&self) -> Option<&str> {
        self.profile.as_ref()?.revision(self.original_crc32)
    }

    /// The game in a few words, such as "Sonic the Hedgehog REV01".
    pub fn description(&self) -> String {
        printable(&match (&self.profile, self.revision()) {
            (None, _) => "an unknown game".to_owned(),
            (Some(profile), Some(revision)) => format!("{} {revision}", profile.name()),
            (Some(profile), None) if self.is_hack() => {
                format!("a hack or other build of {}", profile.name())
            }
            (Some(profile), None) => profile.name().to_owned(),
        })
    }

    /// The 24-bit address that a text such as `v_player+12` stands for.
    pub fn address(&self, text: &str) -> Result<u32, NameError> {
        self.address_of(&Formula::parse(text)?)
    }

    /// As [`Self::address`], for a text that is already parsed.
    pub fn address_of(&self, formula: &Formula) -> Result<u32, NameError> {
        let value_of = |name: &str| self.value(name).ok_or_else(|| self.why_missing(name));
        let address = formula.constant(|name| value_of(name).map(|it| on_bus(it).into()))?;
        Ok(on_bus(to_32_bits(address)?))
    }

    /// What the values of watches mean.
    pub fn units(&self) -> Units {
        let declared = self.profile.as_ref().map(|profile| profile.units().clone());
        declared.unwrap_or_default().or(Profile::bundled_units())
    }

    /// The profile's names that were found, the given symbols, those inside the ROM, and the labels
    /// of the mods, these also as `mod.Label`.
    pub fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    /// The labels in `range` at which code may be entered. A profile's names for places in the
    /// middle of a routine, such as `AfterAirControl`, are none.
    pub fn entry_labels(&self, range: Range<u32>) -> impl Iterator<Item = (u32, &str)> {
        let definitions = self.profile.iter().flat_map(|profile| profile.names());
        let places = definitions.filter(|(_, definition)| definition.is_inner_place());
        let places: Vec<_> = places.filter_map(|(name, _)| self.symbols.address(name)).collect();
        self.symbols.labels_in(range).filter(move |(address, name)| {
            !(places.contains(address) && self.names.contains_key(*name))
        })
    }

    /// Each of the profile's names with its value, or with the reason that it has none.
    pub fn names(&self) -> impl Iterator<Item = (&str, Result<u32, &NameError>)> {
        self.names.iter().map(|(name, value)| (name.as_str(), value.as_ref().copied()))
    }

    /// The line of a mod, or of the game's own source, that made the byte at `address`.
    pub fn source_line(&self, address: u32) -> Option<SourceLine> {
        let address = on_bus(address);
        let of_mod = self.mods().iter().find_map(|installed| installed.source_line(address));
        of_mod.or_else(|| self.lines.line_at(address))
    }

    /// The mods that the ROM holds, in the order in which they went in.
    pub fn mods(&self) -> &[InstalledMod] {
        self.record().map_or(&[], |record| &record.mods)
    }

    /// The parts of the ROM that mods can use without making it grow.
    pub fn free_space(&self) -> Vec<Range<u32>> {
        let mut space = self.space_in(&self.without_hooks());
        self.remade_by_linking().iter().for_each(|range| space.remove(range));
        space.ranges().to_vec()
    }

    /// The RAM that the profile calls free.
    pub fn unused_ram(&self) -> Vec<Range<u32>> {
        self.profile.iter().flat_map(|profile| profile.free_ram(self.revision())).collect()
    }

    /// The RAM that the profile calls free and no mod has claimed.
    pub fn free_ram(&self) -> Vec<Range<u32>> {
        let mut space = Space::new(self.unused_ram());
        self.mods().iter().flat_map(|m| &m.ram).for_each(|claim| space.remove(&claim.range));
        space.ranges().to_vec()
    }

    /// Whether the profile was written for other builds than this one.
    pub fn is_hack(&self) -> bool {
        self.profile.as_ref().is_some_and(Profile::has_revisions) && self.revision().is_none()
    }

    /// Whether a symbol file came with the ROM.
    pub fn has_given_symbols(&self) -> bool {
        self.given_symbols.iter().next().is_some()
    }

    /// A name's value as source code needs it.
    pub fn value(&self, name: &str) -> Option<u32> {
        self.symbols.value(name).map(sign_extend_ram)
    }

    /// Why a name has no value.
    pub fn why_missing(&self, name: &str) -> NameError {
        let of_profile = self.names.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
        of_profile
            .and_then(|(_, value)| value.clone().err())
            .unwrap_or_else(|| NameError::unknown(name, self.symbols.iter().map(|(name, _)| name)))
    }

    /// The record to which linking adds. Fails with the address of one that cannot be read.
    pub fn record_so_far(&self) -> Result<Record, u32> {
        let record = match &self.record {
            Found::Nothing => Record { original_crc32: self.original_crc32, ..Record::default() },
            Found::Record(record, _) => Record::clone(record),
            Found::Unreadable(address) => return Err(*address),
        };
        Ok(Record { findings: self.findings.clone().or(record.findings), ..record })
    }

    /// The ROM with its mods' code still there, but without hooks and record.
    pub fn without_hooks(&self) -> Rom {
        let mut bytes = self.rom.bytes().to_vec();
        restore(&mut bytes, self.record().into_iter().flat_map(|record| &record.displaced));
        self.remade_by_linking().iter().for_each(|range| bytes[indices(range)].fill(BLANK));
        Rom::from_image(bytes).expect("it has the size of a ROM that exists")
    }

    /// The free space of [`Self::without_hooks`].
    pub fn space_in(&self, rom: &Rom) -> Space {
        let candidates = match (self.record(), &self.profile) {
            (Some(record), _) => record.free_space.clone(),
            (None, Some(profile)) => profile.free_space(self.revision()),
            (None, None) => Vec::new(),
        };
        let mut space = Space::in_rom(rom, candidates);
        self.mods().iter().flat_map(|m| &m.rom).for_each(|claim| space.remove(&claim.range));
        space
    }

    fn record(&self) -> Option<&Record> {
        if let Found::Record(record, _) = &self.record { Some(record) } else { None }
    }

    /// The stubs and the record, which each link writes afresh.
    fn remade_by_linking(&self) -> Vec<Range<u32>> {
        let Found::Record(record, itself) = &self.record else { return Vec::new() };
        record.stubs.iter().chain([itself]).cloned().collect()
    }

    /// The game's own code as far as the record can restore it, for signatures to match in.
    pub fn unpatched_bytes(&self) -> Vec<u8> {
        let mut bytes = self.without_hooks().into_bytes();
        for installed in self.mods() {
            // A mod may hold an altered copy of a routine, which would be a second match.
            let written = installed.rom.iter().map(|claim| indices(&claim.range));
            written.for_each(|range| bytes.get_mut(range).unwrap_or_default().fill(BLANK));
            restore(&mut bytes, &installed.overwritten);
        }
        bytes
    }

    /// If two profiles both see their game in the ROM, neither is chosen.
    fn recognise(&self, unpatched: &[u8]) -> Option<&'static Profile> {
        let profiles = Profile::bundled();
        profiles.iter().find(|p| p.revision(self.original_crc32).is_some()).or_else(|| {
            let title = self.rom.header().overseas_title();
            let mut fitting = profiles.iter().filter(|p| p.recognises(&title, unpatched));
            fitting.next().filter(|_| fitting.next().is_none())
        })
    }

    fn gather_symbols(&self, embedded: &Symbols) -> Symbols {
        // A hack's label `Player` must not pass for the profile's `player`.
        let is_taken = |name: &str| self.names.keys().any(|it| it.eq_ignore_ascii_case(name));
        let mut symbols = Symbols::default();
        for (name, value) in self.names().filter_map(|(name, value)| Some((name, value.ok()?))) {
            match value {
                ..FIRST_CODE_ADDRESS => symbols.insert_constant(name, value),
                _ => symbols.insert(name, value),
            }
        }
        for (name, address) in embedded.iter().filter(|(name, _)| !is_taken(name)) {
            symbols.insert(name, address);
        }
        symbols.merge(&self.given_symbols);
        for installed in self.mods() {
            for (label, address) in &installed.labels {
                symbols.insert(&format!("{}.{label}", installed.name), *address);
                if symbols.value(label).is_none() {
                    symbols.insert(label, *address);
                }
            }
        }
        symbols
    }
}

fn restore<'a>(bytes: &mut [u8], originals: impl IntoIterator<Item = &'a Original>) {
    for original in originals {
        bytes[indices(&original.range())].copy_from_slice(&original.bytes);
    }
}

/// Without a second cartridge that is locked on: its copies of the same routines never run.
fn own_cartridge(rom: &[u8]) -> &[u8] {
    const LOCK_ON_ADDRESS: usize = 0x20_0000;
    const HEADER_OFFSET: usize = 0x100;
    match rom.get(LOCK_ON_ADDRESS + HEADER_OFFSET..) {
        Some(header) if header.starts_with(b"SEGA") => &rom[..LOCK_ON_ADDRESS],
        _ => rom,
    }
}
