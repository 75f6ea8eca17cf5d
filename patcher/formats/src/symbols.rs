//! Names for addresses, from whichever tool built the ROM.

mod as_listing;
mod asm68k;
mod asm68k_listing;
mod elf;
mod embedded;
mod ld_map;
mod list;

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::path::Path;

use crate::{ADDRESS_MASK, FileError, MIB, decode_text, printable, read_file};

/// Listings of whole games run to tens of megabytes.
const MAX_FILE_BYTES: usize = 256 * MIB;
const WORK_RAM_START: u32 = 0xFF_0000;
const Z80_ADDRESS_SPACE: u32 = 0x1_0000;
/// Further than this from a label, an address has nothing to do with it.
const MAX_LABEL_DISTANCE: u32 = 0x8000;

/// Why a file gives no symbols.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SymbolsError {
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The format is unknown, or the file defines nothing.
    #[error(
        "no symbols found; expected an ASM68K .sym or listing, an AS listing, an ld map, \
         nm output, an ELF file or lines of NAME = $ADDRESS"
    )]
    NoSymbols,
    /// A binary file breaks its format.
    #[error("damaged {format} file: {reason}")]
    Damaged {
        /// The format's name.
        format: &'static str,
        /// What is wrong.
        reason: String,
    },
    /// An ELF file is not a linked 68000 program.
    #[error("this ELF file is {0}; give the linked 68000 program")]
    WrongElf(&'static str),
    /// A list gives one name two values.
    #[error(
        "line {line}: `{}` is ${value:X} here, but ${first:X} on line {first_line}",
        printable(name)
    )]
    TwoValues {
        /// The name.
        name: String,
        /// The line of its second value, from 1.
        line: usize,
        /// That value.
        value: u32,
        /// The line of its first value.
        first_line: usize,
        /// That value.
        first: u32,
    },
    /// A line of a list is no symbol, comment or title.
    #[error("line {line}: cannot read {text:?}; write NAME = $ADDRESS")]
    BadLine {
        /// Its number, from 1.
        line: usize,
        /// Its text.
        text: String,
    },
}

/// A table from names to values, and from addresses back to names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Symbols {
    values: BTreeMap<String, u32>,
    /// Lower-case names, each with its spellings.
    spellings: BTreeMap<String, Vec<String>>,
    /// The names of each address, in the order of their definition.
    labels: BTreeMap<u32, Vec<String>>,
}

impl Symbols {
    /// Reads a symbol file of any known format.
    pub fn read(path: &Path) -> Result<Self, FileError<SymbolsError>> {
        let read = || Self::parse(&read_file(path, MAX_FILE_BYTES)?);
        read().map_err(|cause| FileError::new(path, cause))
    }

    /// Takes the contents of a symbol file, whose format is told by content.
    pub fn parse(bytes: &[u8]) -> Result<Self, SymbolsError> {
        let symbols = if bytes.starts_with(elf::MAGIC) {
            elf::parse(bytes)?
        } else if bytes.starts_with(asm68k::MAGIC) {
            asm68k::parse(bytes)?
        } else {
            let text = decode_text(bytes).replace("\r\n", "\n").replace('\r', "\n");
            let parsers = [as_listing::parse, ld_map::parse, asm68k_listing::parse];
            parsers.iter().find_map(|parse| parse(&text)).map_or_else(|| list::parse(&text), Ok)?
        };
        if symbols.is_empty() { Err(SymbolsError::NoSymbols) } else { Ok(symbols) }
    }

    /// The MD Debugger's table, if the ROM carries one that is whole.
    pub fn embedded_in(rom: &[u8]) -> Option<Self> {
        embedded::find(rom)
    }

    /// Defines a label, in place of any symbol of that name.
    pub fn insert(&mut self, name: &str, address: u32) {
        let name = self.define(name, address);
        self.labels.entry(address & ADDRESS_MASK).or_default().push(name);
    }

    /// Defines an equate. It names an address only if it lies in work RAM: most are plain numbers.
    pub fn insert_constant(&mut self, name: &str, value: u32) {
        if value & ADDRESS_MASK >= WORK_RAM_START {
            self.insert(name, value);
        } else {
            self.define(name, value);
        }
    }

    /// Adds all of `other`, whose definitions win.
    pub fn merge(&mut self, other: &Self) {
        for (name, value) in other.iter() {
            self.define(name, value);
        }
        for (&address, names) in &other.labels {
            self.labels.entry(address).or_default().splice(..0, names.iter().cloned());
        }
    }

    /// A symbol's value with all 32 bits, as source code needs it: `$FFFFFE20` stays that.
    ///
    /// Letter case counts only between names that differ in nothing else, since ASM68K drops it.
    pub fn value(&self, name: &str) -> Option<u32> {
        self.values.get(name).copied().or_else(|| {
            let [only] = &self.spellings.get(&name.to_ascii_lowercase())?[..] else { return None };
            self.values.get(only).copied()
        })
    }

    /// A symbol's [value](Self::value) as the 24-bit bus sees it.
    pub fn address(&self, name: &str) -> Option<u32> {
        self.value(name).map(|value| value & ADDRESS_MASK)
    }

    /// Whether the symbol names an address, as opposed to a plain number.
    pub fn is_label(&self, name: &str) -> bool {
        let names = self.address(name).and_then(|address| self.labels.get(&address));
        names.is_some_and(|names| names.iter().any(|other| other == name))
    }

    /// The label exactly at `address`.
    pub fn name_at(&self, address: u32) -> Option<&str> {
        self.labels.get(&(address & ADDRESS_MASK)).and_then(|names| preferred(names))
    }

    /// The last label at or shortly before `address`, and the distance from it.
    pub fn nearest(&self, address: u32) -> Option<(&str, u32)> {
        let address = address & ADDRESS_MASK;
        let mut near = self.labels.range(address.saturating_sub(MAX_LABEL_DISTANCE)..=address);
        let (start, names) = near.next_back()?;
        Some((preferred(names)?, address - start))
    }

    /// `Label` or `Label+$1C`, if a label is near.
    pub fn describe(&self, address: u32) -> Option<String> {
        self.nearest(address).map(|(name, offset)| match offset {
            0 => name.to_owned(),
            _ => format!("{name}+${offset:X}"),
        })
    }

    /// Every name with its value, in alphabetical order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u32)> {
        self.values.iter().map(|(name, &value)| (name.as_str(), value))
    }

    /// Every labelled address with its label, in rising order.
    pub fn labels(&self) -> impl Iterator<Item = (u32, &str)> {
        self.labels_in(0..u32::MAX)
    }

    /// The labelled addresses in `range`, each with its label.
    pub fn labels_in(&self, range: Range<u32>) -> impl Iterator<Item = (u32, &str)> {
        self.labels.range(range).filter_map(|(&address, names)| Some((address, preferred(names)?)))
    }

    /// How many names there are.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Gives `name` its value and no place among the labels. Returns it as stored.
    fn define(&mut self, name: &str, value: u32) -> String {
        let name = printable(name);
        match self.values.insert(name.clone(), value) {
            Some(old_value) => self.remove_label(&name, old_value & ADDRESS_MASK),
            None => self.spellings.entry(name.to_ascii_lowercase()).or_default().push(name.clone()),
        }
        name
    }

    fn remove_label(&mut self, name: &str, address: u32) {
        let Some(names) = self.labels.get_mut(&address) else { return };
        names.retain(|other| other != name);
        if names.is_empty() {
            self.labels.remove(&address);
        }
    }
}

impl<Name: AsRef<str>> FromIterator<(Name, u32)> for Symbols {
    fn from_iter<Labels: IntoIterator<Item = (Name, u32)>>(labels: Labels) -> Self {
        let mut symbols = Self::default();
        labels.into_iter().for_each(|(name, address)| symbols.insert(name.as_ref(), address));
        symbols
    }
}

/// Of several names for one address, the first that is neither local nor the end of something.
fn preferred(names: &[String]) -> Option<&str> {
    let is_end = |name: &str| name.to_ascii_lowercase().ends_with("_end");
    names.iter().map(String::as_str).min_by_key(|name| (name.contains('.'), is_end(name)))
}

/// Hexadecimal digits alone. Tools on 64-bit hosts sign-extend RAM addresses to 16 of them.
fn hexadecimal(digits: &str) -> Option<u32> {
    let value = u64::from_str_radix(digits, 16).ok()?;
    digits.bytes().all(|digit| digit.is_ascii_hexdigit()).then_some(value as u32)
}

fn is_name(word: &str) -> bool {
    let is_letter = |byte: u8| byte.is_ascii_alphanumeric() || b"_.@?$".contains(&byte);
    word.starts_with(|first: char| !first.is_ascii_digit() && first != '$')
        && word.bytes().all(is_letter)
}

/// `Parent.local`, from a local label with or without its prefix.
fn local_name(parent: &str, local: &str) -> String {
    format!("{parent}.{}", local.trim_start_matches(['@', '.']))
}
