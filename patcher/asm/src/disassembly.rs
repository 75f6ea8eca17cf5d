//! A stretch of code as a source file.

use std::collections::BTreeMap;
use std::fmt;

use rustc_hash::FxHashMap;

use crate::isa::{Instruction, decode};
use crate::syntax::{is_local, is_name, register_operand};

const TEXT_COLUMNS: usize = 40;
/// Room for the five words of the longest instruction.
const WORD_COLUMNS: usize = 24;

/// Instructions with their addresses, words and cycle counts. It displays as ASM68K source that
/// assembles to the same bytes at the same address.
#[derive(Debug)]
pub struct Disassembly<'a> {
    bytes: &'a [u8],
    address: u32,
    /// The names in use by address, and whether each lies at the start of a line.
    names: BTreeMap<u32, (String, bool)>,
}

/// An instruction, or else a word or last byte that is none.
struct Item<'a> {
    address: u32,
    bytes: &'a [u8],
    instruction: Option<Instruction>,
}

fn items(mut rest: &[u8], mut next_address: u32) -> impl Iterator<Item = Item<'_>> {
    std::iter::from_fn(move || {
        let (address, instruction) = (next_address, decode(rest, next_address));
        let length = instruction.as_ref().map_or(rest.len().min(2), Instruction::length);
        next_address = address.wrapping_add(length as u32);
        let bytes = rest.split_off(..length).filter(|_| length > 0)?;
        Some(Item { address, bytes, instruction })
    })
}

/// Gives each address at most one name that the assembler will take, and no name to two.
struct Namer<'a> {
    name_of: &'a dyn Fn(u32) -> Option<String>,
    names: BTreeMap<u32, (String, bool)>,
    owners: FxHashMap<String, u32>,
}

impl Namer<'_> {
    fn note(&mut self, address: u32, starts_line: bool) {
        let Some(name) = (self.name_of)(address).filter(|name| is_usable(name)) else { return };
        if *self.owners.entry(name.to_ascii_lowercase()).or_insert(address) == address {
            self.names.entry(address).or_insert((name, false)).1 |= starts_line;
        }
    }
}

fn is_usable(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    let misleads =
        is_local(name) || lower.ends_with(".w") || lower.ends_with(".l") || lower == "pc";
    is_name(name) && !misleads && register_operand(name).is_none()
}

impl<'a> Disassembly<'a> {
    /// Up to `count` instructions from the start of `bytes`, which lie at the even `address`.
    /// `name_of` gives the name of a 24-bit address.
    pub fn new(
        bytes: &'a [u8],
        address: u32,
        count: usize,
        name_of: &dyn Fn(u32) -> Option<String>,
    ) -> Self {
        let mut namer = Namer { name_of, names: BTreeMap::new(), owners: FxHashMap::default() };
        let mut length = 0;
        for item in items(bytes, address).take(count) {
            length += item.bytes.len();
            namer.note(item.address, true);
            for address in item.instruction.iter().flat_map(Instruction::addresses) {
                namer.note(address, false);
            }
        }
        Disassembly { bytes: &bytes[..length], address, names: namer.names }
    }

    fn write_item(&self, item: &Item, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((name, _)) = self.names.get(&item.address) {
            writeln!(f, "{name}:")?;
        }
        let word = |pair: &[u8]| pair.iter().map(|byte| format!("{byte:02X}")).collect::<String>();
        let words = item.bytes.chunks(2).map(word).collect::<Vec<_>>().join(" ");
        let (text, cycles) = match &item.instruction {
            Some(it) => (
                it.text_with(&|address| Some(self.names.get(&address)?.0.clone())),
                it.cycles().to_string(),
            ),
            None => (
                format!("dc.{} ${words}", if item.bytes.len() == 1 { 'b' } else { 'w' }),
                String::new(),
            ),
        };
        let (code, meaning) = text.split_once(" ; ").unwrap_or((&text, ""));
        let (operation, operands) = code.split_once(' ').unwrap_or((code, ""));
        let code = format!("{operation:7} {operands}");
        let line = format!(
            "\t{code:TEXT_COLUMNS$} ; {:06X}  {words:WORD_COLUMNS$} {cycles:>7}  {meaning}",
            item.address
        );
        writeln!(f, "{}", line.trim_end())
    }
}

impl fmt::Display for Disassembly<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (address, (name, _)) in self.names.iter().filter(|(_, (_, starts_line))| !starts_line) {
            writeln!(f, "{name}:\tequ\t${address:X}")?;
        }
        let origin = format!("org     ${:X}", self.address);
        writeln!(f, "\t{origin:TEXT_COLUMNS$} ; address {:WORD_COLUMNS$}  cycles", "words")?;
        items(self.bytes, self.address).try_for_each(|item| self.write_item(&item, f))
    }
}
