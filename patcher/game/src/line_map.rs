//! Which line of a source made which bytes of a ROM.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use crate::SourceLine;

/// A map from addresses to source lines.
#[derive(Clone, Debug, Default)]
pub struct LineMap {
    /// By their first address. They never overlap.
    spans: BTreeMap<u32, Span>,
    files: BTreeSet<Arc<str>>,
}

#[derive(Clone, Debug)]
struct Span {
    end: u32,
    file: Arc<str>,
    line: u32,
}

impl LineMap {
    /// Gives these addresses to a line, and takes them from any line that had them.
    pub fn insert(&mut self, addresses: Range<u32>, file: &str, line: u32) {
        if addresses.is_empty() {
            return;
        }
        self.split_at(addresses.start);
        self.split_at(addresses.end);
        self.spans.extract_if(addresses.clone(), |_, _| true).for_each(drop);
        let file = self.files.get(file).cloned().unwrap_or_else(|| file.into());
        self.files.insert(file.clone());
        self.spans.insert(addresses.start, Span { end: addresses.end, file, line });
    }

    /// The line that made the byte at `address`.
    pub fn line_at(&self, address: u32) -> Option<SourceLine> {
        let (_, span) = self.spans.range(..=address).next_back()?;
        (address < span.end).then(|| SourceLine { file: span.file.to_string(), line: span.line })
    }

    /// The addresses of each line, with its file and number, in rising order.
    pub fn iter(&self) -> impl Iterator<Item = (Range<u32>, &str, u32)> {
        self.spans.iter().map(|(&start, span)| (start..span.end, &*span.file, span.line))
    }

    fn split_at(&mut self, address: u32) {
        if let Some((_, span)) = self.spans.range_mut(..address).next_back()
            && span.end > address
        {
            let rest = span.clone();
            span.end = address;
            self.spans.insert(address, rest);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_line_takes_its_bytes_from_earlier_ones() {
        let mut map = LineMap::default();
        for (addresses, line) in [(0..10, 1), (10..12, 2), (12..20, 3), (8..14, 4), (2..4, 5)] {
            map.insert(addresses, "a.asm", line);
        }
        let spans: Vec<_> = map.iter().map(|(addresses, _, line)| (addresses, line)).collect();
        assert_eq!(spans, [(0..2, 1), (2..4, 5), (4..8, 1), (8..14, 4), (14..20, 3)]);
        assert_eq!(map.line_at(19).unwrap().to_string(), "a.asm:3");
        assert_eq!(map.line_at(20), None);
    }
}
