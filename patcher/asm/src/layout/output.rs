//! The assembled bytes and the addresses that they go to.

use crate::assembly::LineBytes;
use crate::limits;
use crate::problem::{Location, Outcome};

/// What bytes are, and where they come from.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    /// A line of a file, never one of a macro.
    pub(crate) location: Location,
    pub(crate) is_z80: bool,
    /// The group whose own file the bytes are for.
    pub(super) filed_group: Option<usize>,
}

/// Bytes that follow one another in the output.
pub(crate) struct Run {
    pub(crate) position: usize,
    pub(crate) bytes: Vec<u8>,
    /// That of the first byte.
    pub(crate) origin: Origin,
}

impl Run {
    pub(crate) fn end(&self) -> usize {
        self.position + self.bytes.len()
    }
}

#[derive(Default)]
pub(crate) struct Output {
    pub(crate) runs: Vec<Run>,
    pub(crate) lines: Vec<LineBytes>,
    /// How many bytes have been written, overwritten ones too.
    pub(crate) total_bytes: usize,
    /// Where the next byte goes.
    position: i64,
    /// For each open `obj` or `phase`, how far the address that code is assembled for is from `position`.
    phases: Vec<i64>,
    continues_run: bool,
}

impl Output {
    pub(crate) fn address(&self) -> i64 {
        self.position.wrapping_add(self.phases.last().copied().unwrap_or(0))
    }

    pub(crate) fn is_odd(&self) -> bool {
        self.address() & 1 != 0
    }

    pub(crate) fn set_address(&mut self, address: i64) {
        self.skip(address.wrapping_sub(self.address()));
    }

    /// Moves on without writing.
    pub(crate) fn skip(&mut self, bytes: i64) {
        self.position = self.position.wrapping_add(bytes);
        self.end_run();
    }

    pub(crate) fn end_run(&mut self) {
        self.continues_run = false;
    }

    pub(crate) fn begin_phase(&mut self, address: i64) {
        self.phases.push(address.wrapping_sub(self.position));
    }

    /// Returns whether one was open.
    pub(crate) fn end_phase(&mut self) -> bool {
        self.phases.pop().is_some()
    }

    /// Makes addresses those of the output again, though each phase may still be closed.
    pub(crate) fn cancel_phases(&mut self) {
        self.phases.fill(0);
    }

    pub(super) fn write(&mut self, bytes: &[u8], times: usize, origin: Origin) -> Outcome {
        let length = bytes.len() * times;
        let position = usize::try_from(self.position).ok().filter(|&it| it <= limits::OUTPUT_BYTES);
        let Some(position) = position else {
            self.skip(length as i64);
            let hint = "addresses in RAM are for `rs`, `obj` or `phase`, not `org`";
            return Err(limits::too_much_output().help(hint));
        };
        // Overwriting is counted too, with room to rewrite every byte once.
        if position + length > limits::OUTPUT_BYTES
            || self.total_bytes + length > 2 * limits::OUTPUT_BYTES
        {
            return Err(limits::too_much_output().fatal());
        }
        let run = match self.runs.last_mut() {
            Some(run) if self.continues_run => run,
            _ => self.runs.push_mut(Run { position, bytes: Vec::new(), origin }),
        };
        match bytes {
            [byte] => run.bytes.resize(run.bytes.len() + times, *byte),
            _ => (0..times).for_each(|_| run.bytes.extend_from_slice(bytes)),
        }
        // Z80 code may yet be moved and compressed.
        if !origin.is_z80 && origin.filed_group.is_none() {
            self.add_line(position as u32, (position + length) as u32, origin.location);
        }
        self.position += length as i64;
        self.total_bytes += length;
        self.continues_run = true;
        Ok(())
    }

    fn add_line(&mut self, start: u32, end: u32, Location { file, line, .. }: Location) {
        match self.lines.last_mut() {
            Some(last) if (last.addresses.end, last.file, last.line) == (start, file, line) => {
                last.addresses.end = end;
            }
            _ => self.lines.push(LineBytes { addresses: start..end, file, line }),
        }
    }
}
