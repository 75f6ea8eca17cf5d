//! Profiles: what is known about a game, as data.

mod bundled;
mod definition;
mod hints;
mod map;
mod objects;
mod quirk;
mod settings;
mod trace_setup;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use mdspiral_formats::{decode_text, read_file};
use serde::Deserialize;

use self::definition::Addresses;
pub(crate) use self::definition::Definition;
pub use self::hints::Hints;
pub use self::map::MapSetup;
pub use self::objects::{ObjectCode, ObjectTable, ObjectsSetup};
pub use self::quirk::Quirk;
pub use self::settings::{Choice, GameSettings, PositionSetup, Routine};
pub use self::trace_setup::{BootStep, Levels, TraceSetup};
use crate::address::{Shown, WORK_RAM};
use crate::signature::{Known, Signature};
use crate::units::Units;

const MAX_FILE_BYTES: usize = 1 << 20;

/// How to recognise a game, where its routines and variables are, and how to run it.
#[derive(Clone, Debug)]
pub struct Profile {
    id: String,
    contents: Contents,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Contents {
    name: Option<String>,
    base: Option<String>,
    free_ram: Vec<Addresses>,
    free_space: Vec<Addresses>,
    recognise: Recognition,
    revisions: BTreeMap<String, Revision>,
    names: BTreeMap<String, Definition>,
    sources: BTreeMap<String, String>,
    watches: BTreeMap<String, String>,
    conditions: BTreeMap<String, String>,
    quirks: BTreeMap<String, Quirk>,
    units: Units,
    trace: TraceSetup,
    explore: Hints,
    objects: ObjectsSetup,
    settings: GameSettings,
    map: MapSetup,
    disassembly: Option<Disassembly>,
    sound_driver: Option<SoundDriver>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Recognition {
    title: Option<String>,
    signatures: Vec<Signature>,
    unless: Vec<Signature>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Revision {
    crc32: u32,
    #[serde(default)]
    free_space: Vec<Addresses>,
    #[serde(default)]
    free_ram: Vec<Addresses>,
}

/// How a mod's source fits into the game's disassembly.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Disassembly {
    /// What the disassembly is called.
    pub name: String,
    /// An expression for the start of unused RAM.
    pub free_ram: String,
    /// Where the `include` line goes, in words.
    pub include: String,
    /// An expression for each of the profile's names.
    pub names: BTreeMap<String, String>,
    /// Where each place to hook is, in words.
    pub places: BTreeMap<String, String>,
}

/// How the build script of the game's disassembly packs its Z80 sound driver.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SoundDriver {
    /// A name that only this disassembly defines.
    pub known_by: String,
    /// Where the driver goes, as `--z80` takes it.
    pub z80: String,
    /// The byte for gaps in the ROM.
    pub fill: u8,
    /// The label of a `move.w #size,dn` that is to get the packed size.
    pub size_instruction: Option<String>,
}

/// A profile could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{file}: {cause}")]
pub struct ProfileError {
    file: String,
    cause: String,
}

impl Profile {
    /// The profiles that come with mdspiral.
    pub fn bundled() -> &'static [Profile] {
        &bundled::PROFILES
    }

    /// Reads a profile file, or takes the bundled profile of that id, such as `sonic1`.
    pub fn load(path: &Path) -> Result<Self, ProfileError> {
        let file = path.display().to_string();
        if let Some(profile) = Self::bundled().iter().find(|p| p.id.eq_ignore_ascii_case(&file)) {
            return Ok(profile.clone());
        }
        match read_file(path, MAX_FILE_BYTES) {
            Ok(bytes) => Self::parse(&file, &decode_text(&bytes)),
            Err(error) => {
                let cause = format!("{error}; the bundled profiles are {}", ids(Self::bundled()));
                Err(ProfileError { file, cause })
            }
        }
    }

    /// Reads a profile's TOML text. `file` names it in messages, and its stem is the id.
    pub fn parse(file: &str, text: &str) -> Result<Self, ProfileError> {
        Self::parse_with_bases(file, text, Self::bundled())
    }

    fn parse_with_bases(file: &str, text: &str, bases: &[Self]) -> Result<Self, ProfileError> {
        let contents = Contents::parse(text, bases)
            .map_err(|cause| ProfileError { file: file.to_owned(), cause })?;
        let id = Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { id, contents })
    }

    /// The short name, such as `sonic1`.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The game's name.
    pub fn name(&self) -> &str {
        self.contents.name.as_deref().unwrap_or(&self.id)
    }

    /// The values that traces and conditions can name, each as `WHERE:TYPE`.
    pub fn watches(&self) -> &BTreeMap<String, String> {
        &self.contents.watches
    }

    /// Expressions that others can use by name, such as `finished`.
    pub fn conditions(&self) -> &BTreeMap<String, String> {
        &self.contents.conditions
    }

    /// The hazards that the game commits as it was released, by name.
    pub fn quirks(&self) -> &BTreeMap<String, Quirk> {
        &self.contents.quirks
    }

    /// What the values of its watches mean.
    pub fn units(&self) -> &Units {
        &self.contents.units
    }

    /// The units that the bundled profiles declare, for games and traces without any.
    pub fn bundled_units() -> &'static Units {
        &bundled::UNITS
    }

    /// How to get the game going and what to record.
    pub fn trace(&self) -> &TraceSetup {
        &self.contents.trace
    }

    /// What the explorer should look at.
    pub fn hints(&self) -> &Hints {
        &self.contents.explore
    }

    /// How to start somewhere else, as someone else or with something.
    pub fn settings(&self) -> &GameSettings {
        &self.contents.settings
    }

    /// How to fly the camera over a level.
    pub fn map(&self) -> &MapSetup {
        &self.contents.map
    }

    /// Where the game keeps its objects.
    pub fn objects(&self) -> &ObjectsSetup {
        &self.contents.objects
    }

    /// The name of the released version that has this CRC-32.
    pub fn revision(&self, crc32: u32) -> Option<&str> {
        let mut revisions = self.contents.revisions.iter();
        revisions.find(|(_, revision)| revision.crc32 == crc32).map(|(name, _)| name.as_str())
    }

    /// The id of the bundled profile that it is, or that it builds on.
    pub fn bundled_base(&self) -> Option<&'static str> {
        let bundled = |id: &str| Self::bundled().iter().find(|it| it.id.eq_ignore_ascii_case(id));
        bundled(&self.id).or_else(|| bundled(self.contents.base.as_ref()?)).map(Self::id)
    }

    /// Whether it describes a released game, of which there may be hacks.
    pub fn has_revisions(&self) -> bool {
        !self.contents.revisions.is_empty()
    }

    pub(crate) fn recognises(&self, title: &str, rom: &[u8]) -> bool {
        let Recognition { title: part, signatures, unless } = &self.contents.recognise;
        let is_present = |signature: &Signature| !signature.search(rom, &Known::new()).is_empty();
        (part.is_some() || !signatures.is_empty())
            && part.as_ref().is_none_or(|part| title.contains(part))
            && signatures.iter().all(is_present)
            && !unless.iter().any(is_present)
    }

    pub(crate) fn names(&self) -> &BTreeMap<String, Definition> {
        &self.contents.names
    }

    /// A text of the `[sources]` table, which mods can include.
    pub fn source(&self, name: &str) -> Option<&str> {
        self.contents.sources.get(name).map(String::as_str)
    }

    /// How mods fit into the game's disassembly.
    pub fn disassembly(&self) -> Option<&Disassembly> {
        self.contents.disassembly.as_ref()
    }

    /// How the game's disassembly has its sound driver packed.
    pub fn sound_driver(&self) -> Option<&SoundDriver> {
        self.contents.sound_driver.as_ref()
    }

    /// The RAM that this revision of the game leaves unused.
    pub fn free_ram(&self, revision: Option<&str>) -> Vec<Range<u32>> {
        let of_revision = self.revision_named(revision).map(|revision| &revision.free_ram);
        ranges(&self.contents.free_ram, of_revision)
    }

    /// The parts of the ROM that this revision leaves unused.
    pub fn free_space(&self, revision: Option<&str>) -> Vec<Range<u32>> {
        let of_revision = self.revision_named(revision).map(|revision| &revision.free_space);
        ranges(&self.contents.free_space, of_revision)
    }

    fn revision_named(&self, name: Option<&str>) -> Option<&Revision> {
        self.contents.revisions.get(name?)
    }
}

fn ranges(always: &[Addresses], of_revision: Option<&Vec<Addresses>>) -> Vec<Range<u32>> {
    always.iter().chain(of_revision.into_iter().flatten()).map(|range| range.0.clone()).collect()
}

impl Contents {
    fn parse(text: &str, bases: &[Profile]) -> Result<Self, String> {
        let contents: Self = toml::from_str(text).map_err(|e| e.to_string().trim().to_owned())?;
        let Recognition { signatures, unless, .. } = &contents.recognise;
        signatures.iter().chain(unless).try_for_each(definition::check_searchable)?;
        let of_revisions = contents.revisions.values().flat_map(|revision| &revision.free_ram);
        let mut free_ram = contents.free_ram.iter().chain(of_revisions);
        if let Some(range) = free_ram.find(|r| !WORK_RAM.contains(&r.0.start)) {
            return Err(format!(
                "free_ram {} is not in RAM, {}",
                Shown(&range.0),
                Shown(&WORK_RAM)
            ));
        }
        let Some(id) = &contents.base else { return Ok(contents) };
        match bases.iter().find(|base| base.id.eq_ignore_ascii_case(id)) {
            Some(base) => Ok(contents.or(&base.contents)),
            None => Err(format!("there is no base {id:?}; choose from {}", ids(bases))),
        }
    }

    /// Fills in from `base` whatever is not given here.
    fn or(self, base: &Self) -> Self {
        Self {
            name: self.name.or_else(|| base.name.clone()),
            free_ram: unless_empty(self.free_ram, &base.free_ram),
            free_space: unless_empty(self.free_space, &base.free_space),
            revisions: merge(self.revisions, &base.revisions),
            names: merge(self.names, &base.names),
            sources: merge(self.sources, &base.sources),
            watches: merge(self.watches, &base.watches),
            conditions: merge(self.conditions, &base.conditions),
            quirks: merge(self.quirks, &base.quirks),
            units: self.units.or(&base.units),
            trace: self.trace.or(&base.trace),
            explore: self.explore.or(&base.explore),
            objects: self.objects.or(&base.objects),
            settings: self.settings.or(&base.settings),
            map: self.map.or(&base.map),
            disassembly: self.disassembly.or_else(|| base.disassembly.clone()),
            ..self
        }
    }
}

fn unless_empty<T: Clone>(own: Vec<T>, base: &[T]) -> Vec<T> {
    if own.is_empty() { base.to_vec() } else { own }
}

fn merge<T: Clone>(own: BTreeMap<String, T>, base: &BTreeMap<String, T>) -> BTreeMap<String, T> {
    base.clone().into_iter().chain(own).collect()
}

fn ids(profiles: &[Profile]) -> String {
    profiles.iter().map(Profile::id).collect::<Vec<_>>().join(", ")
}

/// Names the released game that has this CRC-32, as in "Sonic the Hedgehog REV01".
pub fn known_rom(crc32: u32) -> Option<String> {
    let mut profiles = Profile::bundled().iter();
    profiles.find_map(|profile| Some(format!("{} {}", profile.name(), profile.revision(crc32)?)))
}
