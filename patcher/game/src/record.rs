//! The record that a patched ROM carries: its mods, and what is needed to add more.
//!
//! In the ROM, fields go by name and may be missing or unknown. So a new field needs
//! `#[serde(default)]`, with a default that is right for older ROMs, and a name is never changed or
//! used again. A field without which an older mdspiral would link wrongly needs a new version.

mod encoding;
mod version_1;

use std::fmt;
use std::ops::Range;

use mdspiral_formats::{Rom, printable};
use serde::{Deserialize, Serialize};

pub(crate) use self::encoding::Found;
use crate::address::extent;
use crate::findings::Findings;

/// The length of the `jmp` that a hook writes.
pub const JMP_BYTES: u32 = 6;

/// What mdspiral did to a ROM.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    /// The CRC-32 of the ROM before the first mod.
    pub original_crc32: u32,
    /// In the order in which they went in.
    pub mods: Vec<InstalledMod>,
    /// The instructions that hooks displaced.
    pub displaced: Vec<Original>,
    /// The code through which hooks call their routines. Each link makes it afresh.
    pub stubs: Vec<Range<u32>>,
    /// The free space as it was before the stubs and the record went in.
    pub free_space: Vec<Range<u32>>,
    /// What had to be found by playing the game, so that no later command has to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub findings: Option<Findings>,
}

/// A mod that is in a ROM.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct InstalledMod {
    /// The mod's name.
    pub name: String,
    /// Each setting with its value.
    pub settings: Vec<(String, String)>,
    /// What it wrote, in free space or in place.
    pub rom: Vec<Claim>,
    /// The RAM that it took.
    pub ram: Vec<Claim>,
    /// Where the game calls it.
    pub hooks: Vec<Hook>,
    /// What its short writes in place replaced, so that signatures still match there.
    pub overwritten: Vec<Original>,
    /// Its labels, with their addresses.
    pub labels: Vec<(String, u32)>,
    /// Which of its lines made which bytes.
    pub lines: Vec<FileLines>,
}

/// Addresses that a mod has taken, and the line that took them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Claim {
    /// The addresses.
    pub range: Range<u32>,
    /// The line that asked for it.
    pub line: SourceLine,
}

/// A place at which the game runs a mod's routine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hook {
    /// The place in the ROM.
    pub address: u32,
    /// The routine's address.
    pub routine: u32,
    /// How the routine is reached.
    pub kind: HookKind,
    /// The line that asked for it.
    pub line: SourceLine,
}

/// How a hook reaches its routine.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HookKind {
    /// Calls the routine, and restores all registers but the changed ones.
    Call {
        /// Bit 0 is `d0`, bit 8 is `a0`.
        changed_registers: u16,
    },
    /// Jumps to the routine.
    Replace {
        /// Where the routine has a `jmp` that is to lead to the displaced code.
        way_back: Option<u32>,
    },
}

/// Bytes as they were before patching.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Original {
    /// The place in the ROM.
    pub address: u32,
    /// What was there.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// Which lines of one source file made which bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileLines {
    file: String,
    /// For each line: its distance from the end of the one before, its length and its number.
    /// Distances take less room than addresses would.
    spans: Vec<(i32, u32, u32)>,
}

impl FileLines {
    /// Takes the bytes of each line, and its number.
    pub fn new(file: String, lines: Vec<(Range<u32>, u32)>) -> Self {
        let spans = lines.into_iter().scan(0, |end, (range, line)| {
            let distance = range.start.wrapping_sub(std::mem::replace(end, range.end));
            Some((distance.cast_signed(), range.len() as u32, line))
        });
        Self { file, spans: spans.collect() }
    }

    /// The bytes of each line, with its file and number.
    pub fn iter(&self) -> impl Iterator<Item = (Range<u32>, &str, u32)> {
        self.spans.iter().scan(0u32, |end, &(distance, length, line)| {
            let start = end.wrapping_add_signed(distance);
            *end = start.wrapping_add(length);
            Some((start..*end, self.file.as_str(), line))
        })
    }

    fn line_at(&self, address: u32) -> Option<SourceLine> {
        let (_, file, line) = self.iter().find(|(addresses, ..)| addresses.contains(&address))?;
        Some(SourceLine { file: file.to_owned(), line })
    }
}

/// A line of a mod's source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLine {
    /// The file, relative to the mod's folder.
    pub file: String,
    /// Counted from 1; 0 stands for the whole file.
    pub line: u32,
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.file))?;
        if self.line == 0 { Ok(()) } else { write!(f, ":{}", self.line) }
    }
}

/// The name of a mod in `before` whose code or hook has changed in `after`, and the address.
pub fn damaged_mod(before: &Rom, after: &Rom) -> Option<(String, u32)> {
    let Found::Record(record, _) = Record::find(before.bytes()) else { return None };
    let has_changed =
        |at: &u32| before.bytes().get(*at as usize) != after.bytes().get(*at as usize);
    record.mods.iter().find_map(|installed| {
        let is_hooked =
            |site: &Range<u32>| installed.hooks.iter().any(|h| site.contains(&h.address));
        let sites = record.displaced.iter().map(Original::range).zip(record.stubs.iter().cloned());
        let hooks = sites.filter(|(site, _)| is_hooked(site)).flat_map(|(site, stub)| [site, stub]);
        let code = installed.rom.iter().map(|claim| claim.range.clone());
        Some((printable(&installed.name), code.chain(hooks).flatten().find(has_changed)?))
    })
}

impl Original {
    /// The addresses of the bytes.
    pub fn range(&self) -> Range<u32> {
        extent(self.address, self.bytes.len())
    }
}

impl InstalledMod {
    /// The mod's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Each setting with the value that it was linked with.
    pub fn settings(&self) -> &[(String, String)] {
        &self.settings
    }

    /// The line that made the byte at `address`.
    pub fn source_line(&self, address: u32) -> Option<SourceLine> {
        self.lines.iter().find_map(|file| file.line_at(address))
    }
}

/// The name and the settings, as in `spiral (speed=12, turn=56)`.
impl fmt::Display for InstalledMod {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.name))?;
        let settings: Vec<_> = self.settings.iter().map(|(k, v)| format!("{k}={v}")).collect();
        if !settings.is_empty() {
            write!(f, " ({})", printable(&settings.join(", ")))?;
        }
        Ok(())
    }
}
