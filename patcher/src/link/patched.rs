//! The result of linking: the ROM, and what was done to it.

use std::fmt::{self, Write};
use std::ops::Range;

use mdspiral_asm::decode;
use mdspiral_formats::Rom;
use mdspiral_game::Game;
use mdspiral_game::address::{Shown, indices};

use crate::instructions::hex;

const CHECKSUM_FIELD: Range<u32> = 0x18E..0x190;
const ROM_END_FIELD: Range<u32> = 0x1A4..0x1A8;
/// The longest instruction has five words.
const HEX_COLUMN_WIDTH: usize = 24;
const DATA_BYTES_PER_LINE: usize = 8;

/// A ROM with mods linked in.
pub struct Patched {
    rom: Rom,
    changes: Vec<Change>,
    warnings: Vec<String>,
}

/// A range of ROM that was written, or of RAM that was claimed. It shows as one line.
#[derive(Clone, Debug)]
pub struct Change {
    range: Range<u32>,
    what: What,
}

#[derive(Clone, Debug)]
pub(super) enum What {
    Write(String),
    Code(String),
    Ram(String),
    Cheat(String),
    Hook { place: Option<String>, owners: Vec<String> },
    Stub { site: u32 },
    Record,
    Header { field: &'static str, old: String, new: String },
}

impl Patched {
    pub(super) fn new(
        game: &Game,
        rom: Rom,
        mut changes: Vec<Change>,
        warnings: Vec<String>,
    ) -> Self {
        for (field, range) in [("checksum", CHECKSUM_FIELD), ("ROM end", ROM_END_FIELD)] {
            let [old, new] =
                [game.rom(), &rom].map(|r| hex(&r.bytes()[indices(&range)]).replace(' ', ""));
            if old != new {
                changes.push(Change::new(range, What::Header { field, old, new }));
            }
        }
        changes.sort_by_key(|change| change.range.start);
        Self { rom, changes, warnings }
    }

    /// The patched ROM.
    pub fn rom(&self) -> &Rom {
        &self.rom
    }

    /// Gives up the patched ROM.
    pub fn into_rom(self) -> Rom {
        self.rom
    }

    /// What was changed, in the order of addresses.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// What was left out, or looks wrong in a mod's source.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Each change with its code: `-` before what `original` had, and `+` before what is new.
    pub fn disassembly(&self, original: &Game) -> String {
        let patched = original.with_rom(&self.rom);
        let mut text = String::new();
        for change in &self.changes {
            let _ = writeln!(text, "{change}");
            let sides: &[_] = match change.what {
                What::Write(_) | What::Cheat(_) | What::Hook { .. } => {
                    &[('-', original), ('+', &patched)]
                }
                What::Code(_) | What::Stub { .. } => &[('+', &patched)],
                What::Ram(_) | What::Record | What::Header { .. } => continue,
            };
            for (sign, game) in sides {
                disassemble(game, &change.range)
                    .for_each(|line| text += &format!("{sign} {line}\n"));
            }
            text.push('\n');
        }
        text
    }
}

fn disassemble(game: &Game, range: &Range<u32>) -> impl Iterator<Item = String> {
    let rom = game.rom().bytes();
    let end = (range.end as usize).min(rom.len());
    let mut address = range.start;
    let lines = std::iter::from_fn(move || {
        let rest = rom.get(address as usize..end).filter(|rest| !rest.is_empty())?;
        let label = game.symbols().name_at(address).map(|name| format!("{name}:"));
        let (length, line) = line_at(game, address, rest);
        address += length as u32;
        Some(label.into_iter().chain([line]))
    });
    lines.flatten()
}

/// One instruction or a few bytes of data from the start of `bytes`, and their length.
fn line_at(game: &Game, address: u32, bytes: &[u8]) -> (usize, String) {
    let source = game.source_line(address);
    // An instruction never runs on into the next line of source, so what does is data.
    let is_on_line = |offset: &usize| game.source_line(address + *offset as u32) == source;
    let instruction = decode(bytes, address)
        .filter(|instruction| address.is_multiple_of(2) && is_on_line(&(instruction.length() - 1)));
    let (length, text) = match instruction {
        Some(instruction) => {
            let name_of = |address| game.symbols().name_at(address).map(str::to_owned);
            (instruction.length(), instruction.text_with(&name_of))
        }
        None => {
            let length = (0..bytes.len().min(DATA_BYTES_PER_LINE)).take_while(is_on_line).count();
            let values: Vec<_> =
                bytes[..length].iter().map(|byte| format!("${byte:02X}")).collect();
            (length, format!("dc.b    {}", values.join(",")))
        }
    };
    let line = format!("  {address:06X}  {:HEX_COLUMN_WIDTH$}  {text}", hex(&bytes[..length]));
    (length, source.map_or(line.clone(), |source| format!("{line:78} ; {source}")))
}

impl Change {
    pub(super) fn new(range: Range<u32>, what: What) -> Self {
        Self { range, what }
    }

    /// The addresses.
    pub fn range(&self) -> Range<u32> {
        self.range.clone()
    }

    pub(super) fn is_hook(&self) -> bool {
        matches!(self.what, What::Hook { .. })
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = if self.range.len() == 1 { "byte " } else { "bytes" };
        write!(f, "{:15} {:5} {unit}  ", Shown(&self.range).to_string(), self.range.len())?;
        match &self.what {
            What::Write(owner) => write!(f, "overwritten by {owner}"),
            What::Code(name) => write!(f, "code of {name}"),
            What::Ram(name) => write!(f, "RAM of {name}"),
            What::Cheat(code) => write!(f, "cheat {code}"),
            What::Hook { place: Some(place), owners } => {
                write!(f, "hook at {place}: {}", owners.join(", "))
            }
            What::Hook { place: None, owners } => write!(f, "hook: {}", owners.join(", ")),
            What::Stub { site } => {
                write!(f, "calls and displaced instructions of the hook at ${site:06X}")
            }
            What::Record => f.write_str("record of the mods"),
            What::Header { field, old, new } => write!(f, "{field} ${new}, was ${old}"),
        }
    }
}
