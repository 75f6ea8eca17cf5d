//! How the record stands in a ROM: [`MAGIC`], a version byte, the length of the fields, the fields
//! as a MessagePack map, and the CRC-32 of all that. The two numbers are big-endian long words.

use std::ops::Range;

use super::{HookKind, JMP_BYTES, Original, Record, version_1};
use crate::address::extent;

const MAGIC: &[u8] = b"mdspiral mods\0";
const VERSION: u8 = 2;

/// What a search for the record gave.
#[derive(Clone, Debug)]
pub(crate) enum Found {
    Nothing,
    /// The record, and where it is.
    Record(Box<Record>, Range<u32>),
    /// The one at this address is damaged, or of a later version.
    Unreadable(u32),
}

impl Record {
    /// The record as it stands in a ROM.
    pub fn encode(&self) -> Vec<u8> {
        frame(&rmp_serde::to_vec_named(self).expect("writing to memory cannot fail"))
    }

    pub(crate) fn find(rom: &[u8]) -> Found {
        let Some(start) = memchr::memmem::rfind(rom, MAGIC) else { return Found::Nothing };
        match Self::decode(&rom[start..]).filter(|(record, _)| record.lies_within(rom.len())) {
            Some((record, length)) => Found::Record(Box::new(record), extent(start as u32, length)),
            None => Found::Unreadable(start as u32),
        }
    }

    /// The record at the start of `bytes`, and its length.
    fn decode(bytes: &[u8]) -> Option<(Self, usize)> {
        let (record, rest) = match bytes.strip_prefix(MAGIC)?.split_first()? {
            (&version_1::VERSION, rest) => version_1::decode(rest)?,
            (&VERSION, rest) => {
                let (length, rest) = rest.split_first_chunk()?;
                let (fields, rest) = rest.split_at_checked(u32::from_be_bytes(*length) as usize)?;
                (rmp_serde::from_slice(fields).ok()?, rest)
            }
            _ => return None,
        };
        let length = bytes.len() - rest.len();
        let crc32 = crc32fast::hash(&bytes[..length]).to_be_bytes();
        rest.starts_with(&crc32).then_some((record, length + crc32.len()))
    }

    /// Whether everything that linking writes back is inside the ROM, which may have been cut.
    fn lies_within(&self, rom_bytes: usize) -> bool {
        let overwritten = self.mods.iter().flat_map(|installed| &installed.overwritten);
        let originals = self.displaced.iter().chain(overwritten).map(Original::range);
        let hooks = self.mods.iter().flat_map(|installed| &installed.hooks);
        let ways_back = hooks.filter_map(|hook| match hook.kind {
            HookKind::Replace { way_back } => Some(extent(way_back?, JMP_BYTES as usize)),
            HookKind::Call { .. } => None,
        });
        let mut ranges = originals.chain(ways_back).chain(self.stubs.iter().cloned());
        ranges.all(|range| range.start <= range.end && range.end as usize <= rom_bytes)
    }
}

fn frame(fields: &[u8]) -> Vec<u8> {
    let mut bytes = [MAGIC, &[VERSION], &(fields.len() as u32).to_be_bytes(), fields].concat();
    bytes.extend(crc32fast::hash(&bytes).to_be_bytes());
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_from_a_later_release_is_passed_over() {
        #[derive(serde::Serialize)]
        struct Later {
            author: Vec<&'static str>,
            #[serde(flatten)]
            record: Record,
        }
        let record = Record { original_crc32: 7, ..Record::default() };
        let bytes = frame(&rmp_serde::to_vec_named(&Later { author: vec!["A"], record }).unwrap());
        let (record, length) = Record::decode(&bytes).unwrap();
        assert_eq!((record.original_crc32, length), (7, bytes.len()));
    }
}
