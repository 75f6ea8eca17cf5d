//! Numbering names, so that they can be found with or without regard to letter case.
//!
//! A source can turn `opt c` on and off as it goes. The names lie end to end in one string and the
//! index holds eight bytes for each, so that a million of them still fit the processor's cache well.

use std::hash::Hasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxHashMap, FxHasher};

#[derive(Default)]
pub(super) struct Spellings {
    text: String,
    /// Where each name lies in `text`.
    names: Vec<Range<usize>>,
    /// The hash and the number of the first of all names that differ only in letter case.
    first_of_kind: HashTable<(u32, u32)>,
    /// The numbers of the others.
    variants: FxHashMap<Box<str>, u32>,
    /// The names that are shown in another letter case than they were first met in.
    respelt: FxHashMap<u32, Box<str>>,
}

impl Spellings {
    pub(super) fn find(&self, name: &str, is_case_sensitive: bool) -> Option<u32> {
        let first = self.first_of_kind(name, hash_ignoring_case(name))?;
        self.among_variants(first, name, is_case_sensitive)
    }

    /// A new name gets the next number.
    pub(super) fn find_or_add(&mut self, name: &str, is_case_sensitive: bool) -> u32 {
        let (hash, number) = (hash_ignoring_case(name), self.names.len() as u32);
        match self.first_of_kind(name, hash) {
            Some(first) => match self.among_variants(first, name, is_case_sensitive) {
                Some(known) => return known,
                None => _ = self.variants.insert(name.into(), number),
            },
            None => {
                _ = self.first_of_kind.insert_unique(widen(hash), (hash, number), |it| widen(it.0))
            }
        }
        self.names.push(self.text.len()..self.text.len() + name.len());
        self.text.push_str(name);
        number
    }

    pub(super) fn shown(&self, number: u32) -> &str {
        self.respelt.get(&number).map_or_else(|| self.name(number), Box::as_ref)
    }

    pub(super) fn show_as(&mut self, number: u32, name: &str) {
        if self.shown(number) != name {
            self.respelt.insert(number, name.into());
        }
    }

    fn name(&self, number: u32) -> &str {
        &self.text[self.names[number as usize].clone()]
    }

    fn first_of_kind(&self, name: &str, hash: u32) -> Option<u32> {
        let is_match = |it: &(u32, u32)| it.0 == hash && self.name(it.1).eq_ignore_ascii_case(name);
        self.first_of_kind.find(widen(hash), is_match).map(|&(_, number)| number)
    }

    fn among_variants(&self, first: u32, name: &str, is_case_sensitive: bool) -> Option<u32> {
        if self.name(first) == name {
            return Some(first);
        }
        self.variants.get(name).copied().or((!is_case_sensitive).then_some(first))
    }
}

fn hash_ignoring_case(name: &str) -> u32 {
    const LOWER_CASE_BITS: u64 = u64::from_ne_bytes([0x20; 8]);
    let mut hasher = FxHasher::default();
    for chunk in name.as_bytes().chunks(8) {
        let word = chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        hasher.write_u64(word | LOWER_CASE_BITS);
    }
    let hash = hasher.finish();
    (hash ^ hash >> 32) as u32
}

/// The table uses both ends of a hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
