//! The work of `fixpointer`, which the older Sonic 2 disassemblies run on the assembled ROM.
//!
//! Their source has pointers into binary files that it cannot look into. They are right for the
//! original art alone, so without this step a hack with a new player crashes on its first screen.

use mdspiral_asm::Symbol;
use mdspiral_game::expression;

pub(super) const PROGRAM: &str = "fixpointer";

/// Writes pointers to some entries of a table of 16-bit offsets.
#[derive(Debug, PartialEq)]
pub(crate) struct PointerFix {
    destination: String,
    table: String,
    first_entry: usize,
    destination_offset: usize,
    count: usize,
}

impl PointerFix {
    /// From the program's arguments: two files, then five words for each fix.
    pub(super) fn all_of(arguments: &[impl AsRef<str>]) -> Result<Vec<Self>, String> {
        let words: Vec<&str> = arguments.iter().skip(2).map(AsRef::as_ref).collect();
        let number = |word: &str| expression::number::<u16>(word).map(usize::from);
        let fix = |words: &[&str]| {
            let &[destination, table, first_entry, destination_offset, count] = words else {
                return None;
            };
            Some(Self {
                destination: destination.into(),
                table: table.into(),
                first_entry: number(first_entry)?,
                destination_offset: number(destination_offset)?,
                count: number(count)?,
            })
        };
        let fixes = words.chunks(5).map(fix).collect::<Option<_>>();
        fixes.ok_or(format!("{PROGRAM} takes two labels and three numbers for each table"))
    }

    /// As with the program, a fix whose labels are gone does nothing.
    pub(crate) fn apply(&self, symbols: &[Symbol], image: &mut [u8]) -> Option<()> {
        let address = |name| symbols.iter().find(|it| it.name == name).map(|it| it.value);
        let (table, destination) = (address(&*self.table)?, address(&*self.destination)?);
        let offsets = image.get(table as usize + 2 * self.first_entry..)?.as_chunks().0;
        let pointer = |offset: &[u8; 2]| table + u32::from(u16::from_be_bytes(*offset));
        let pointers = offsets.get(..self.count)?.iter().flat_map(|it| pointer(it).to_be_bytes());
        let bytes: Vec<u8> = pointers.collect();
        let place = image.get_mut(destination as usize + self.destination_offset..)?;
        place.get_mut(..bytes.len())?.copy_from_slice(&bytes);
        Some(())
    }
}
