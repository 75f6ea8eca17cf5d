//! The listing, in the columns of ASM68K's, which other tools read.

use std::fmt::Write;

use crate::environment::Environment;
use crate::layout::Output;
use crate::options::Listing;
use crate::problem::Location;
use crate::text::readable;

const SHOWN_BYTES: usize = 10;
const CODE_COLUMNS: usize = 25;

pub(crate) struct Lister {
    kind: Listing,
    pub(crate) text: String,
    /// The line that is being assembled, and how many bytes had been written before it.
    location: Location,
    bytes_before: usize,
}

impl Lister {
    pub(crate) fn new(kind: Listing) -> Lister {
        Lister { kind, text: String::new(), location: Location::default(), bytes_before: 0 }
    }

    pub(crate) fn begin_line(&mut self, env: &mut Environment, output: &Output) {
        env.last_assigned = None;
        (self.location, self.bytes_before) = (env.reports.location(), output.total_bytes);
    }

    pub(crate) fn end_line(&mut self, env: &Environment, output: &Output, expanded: &str) {
        let (flag, text) = match self.location.call {
            Some(_) if expanded.is_empty() || self.kind == Listing::Brief => return,
            Some(_) => ('M', expanded),
            None => (' ', env.sources.text(self.location)),
        };
        let code = match env.last_assigned {
            Some(value) => format!("={:08X}", value as u32),
            None => hexadecimal(self.bytes_of_line(env, output)),
        };
        let address = env.here.address as u32;
        // Writing to a string cannot fail.
        let _ = writeln!(self.text, "{address:08X} {code:CODE_COLUMNS$}{flag} {}", readable(text));
    }

    /// Without any padding before them.
    fn bytes_of_line<'o>(&self, env: &Environment, output: &'o Output) -> &'o [u8] {
        let written = output.total_bytes.saturating_sub(self.bytes_before);
        let unpadded = output.address().wrapping_sub(env.here.address) as usize;
        let run = output.runs.last().map_or(&[][..], |run| &run.bytes);
        &run[run.len().saturating_sub(written.min(unpadded))..]
    }
}

fn hexadecimal(bytes: &[u8]) -> String {
    let mut text = String::new();
    for (index, byte) in bytes.iter().take(SHOWN_BYTES).enumerate() {
        let gap = if index > 0 && index % 2 == 0 { " " } else { "" };
        let _ = write!(text, "{gap}{byte:02X}");
    }
    if bytes.len() > SHOWN_BYTES { text + "+" } else { text }
}
