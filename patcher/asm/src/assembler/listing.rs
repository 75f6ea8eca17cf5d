//! The listing, in the columns of ASM68K's, which other tools read.

use std::fmt::Write;

use super::Assembler;
use crate::source::{Location, readable};

const SHOWN_BYTES: usize = 10;
const CODE_COLUMNS: usize = 25;

/// The state before a line ran.
pub(super) struct Mark {
    location: Location,
    total_bytes: usize,
}

impl Assembler<'_> {
    pub(super) fn listing_mark(&mut self) -> Mark {
        self.pass.assigned = None;
        Mark { location: self.pass.location, total_bytes: self.pass.output.total_bytes }
    }

    pub(super) fn list(&mut self, mark: Mark, expanded: &str) {
        let (flag, text) = match mark.location.call {
            Some(_)
                if expanded.is_empty() || self.options.listing == Some(crate::Listing::Brief) =>
            {
                return;
            }
            Some(_) => ('M', expanded),
            None => (' ', self.sources.text(mark.location)),
        };
        let code = match self.pass.assigned {
            Some(value) => format!("={:08X}", value as u32),
            None => self.hexadecimal(self.pass.output.total_bytes.saturating_sub(mark.total_bytes)),
        };
        let address = self.pass.line_address as u32;
        // Writing to a string cannot fail.
        let _ = writeln!(
            self.pass.listing,
            "{address:08X} {code:CODE_COLUMNS$}{flag} {}",
            readable(text)
        );
    }

    /// The first of the last `count` bytes, without any padding before them.
    fn hexadecimal(&self, count: usize) -> String {
        let bytes = self.pass.output.runs.last().map_or(&[][..], |run| &run.bytes);
        let unpadded = self.pass.output.address().wrapping_sub(self.pass.line_address) as usize;
        let bytes = &bytes[bytes.len().saturating_sub(count.min(unpadded))..];
        let mut text = String::new();
        for (index, byte) in bytes.iter().take(SHOWN_BYTES).enumerate() {
            let gap = if index > 0 && index % 2 == 0 { " " } else { "" };
            let _ = write!(text, "{gap}{byte:02X}");
        }
        if bytes.len() > SHOWN_BYTES { text + "+" } else { text }
    }
}
