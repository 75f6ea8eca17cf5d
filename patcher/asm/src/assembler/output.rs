//! The assembled bytes and the addresses that they go to.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::Assembler;
use crate::assembly::Span;
use crate::expression::Value;
use crate::problem::Outcome;
use crate::source::Location;
use crate::symbols::Kind;
use crate::syntax::is_name;
use crate::{Assembly, Chunk, Diagnostics, Symbol, SymbolKind, limits};

/// Bytes that follow one another in the output.
pub(crate) struct Run {
    pub(crate) position: usize,
    pub(crate) bytes: Vec<u8>,
    pub(crate) location: Location,
    pub(crate) is_z80: bool,
    /// The group whose own file these bytes are for.
    pub(crate) filed_group: Option<usize>,
}

impl Run {
    pub(crate) fn end(&self) -> usize {
        self.position + self.bytes.len()
    }
}

#[derive(Default)]
pub(crate) struct Output {
    pub(crate) runs: Vec<Run>,
    pub(crate) files: Vec<(PathBuf, Vec<u8>)>,
    /// Where the next byte goes.
    position: i64,
    /// How far the address that code is assembled for is from `position`, for each open `obj`.
    phases: Vec<i64>,
    has_nested_phases: bool,
    continues_run: bool,
    /// The byte for gaps, unless the options name one.
    pub(crate) usual_fill: u8,
    pub(super) total_bytes: usize,
    spans: Vec<(u32, u32, Location)>,
}

impl Output {
    pub(crate) fn address(&self) -> i64 {
        self.position.wrapping_add(self.phases.last().copied().unwrap_or(0))
    }

    pub(crate) fn set_address(&mut self, address: i64) {
        self.position = self.position.wrapping_add(address.wrapping_sub(self.address()));
        self.continues_run = false;
    }

    /// Moves on without writing.
    pub(crate) fn skip(&mut self, bytes: i64) {
        self.set_address(self.address().wrapping_add(bytes));
    }

    pub(crate) fn begin_phase(&mut self, address: i64) {
        self.phases.push(address.wrapping_sub(self.position));
    }

    pub(crate) fn end_phase(&mut self) -> bool {
        self.has_nested_phases |= self.phases.len() > 1;
        self.phases.pop().is_some()
    }

    /// Whether one `dephase` seems to have been meant for several `phase`s, as older AS took it.
    pub(super) fn wants_flat_phases(&self) -> bool {
        self.has_nested_phases && !self.phases.is_empty()
    }

    /// Makes addresses those of the output again, though each `obj` may still be closed.
    pub(crate) fn cancel_phases(&mut self) {
        self.phases.fill(0);
    }

    pub(crate) fn is_odd(&self) -> bool {
        self.address() & 1 != 0
    }
}

impl Assembler<'_> {
    pub(crate) fn emit(&mut self, bytes: &[u8]) -> Outcome {
        self.emit_repeated(bytes, 1)
    }

    pub(crate) fn emit_repeated(&mut self, bytes: &[u8], times: usize) -> Outcome {
        let length = bytes.len().saturating_mul(times);
        if length == 0 {
            return Ok(());
        }
        let location = self.outermost(self.pass.location);
        let (output, is_z80) = (&mut self.pass.output, self.pass.directives.cpu.is_z80());
        if length > limits::OUTPUT_BYTES {
            return Err(limits::too_much_output());
        }
        if self.pass.directives.sections.is_blank() {
            output.skip(length as i64);
            return Ok(());
        }
        let Some(position) =
            usize::try_from(output.position).ok().filter(|&it| it <= limits::OUTPUT_BYTES)
        else {
            output.skip(length as i64);
            return Err(limits::too_much_output()
                .help("addresses in RAM are for `rs`, `obj` or `phase`, not `org`"));
        };
        // Overwriting is counted too, with room to rewrite every byte once.
        if position + length > limits::OUTPUT_BYTES
            || output.total_bytes + length > 2 * limits::OUTPUT_BYTES
        {
            return Err(limits::too_much_output().fatal());
        }
        let filed_group = self.pass.directives.sections.filed_group();
        let run = match output.runs.last_mut() {
            Some(run) if output.continues_run => run,
            _ => output.runs.push_mut(Run {
                position,
                bytes: Vec::new(),
                location,
                is_z80,
                filed_group,
            }),
        };
        match bytes {
            [byte] => run.bytes.resize(run.bytes.len() + times, *byte),
            _ => (0..times).for_each(|_| run.bytes.extend_from_slice(bytes)),
        }
        let (start, end) = (position as u32, (position + length) as u32);
        match output.spans.last_mut() {
            // Z80 code may yet be moved and compressed.
            _ if is_z80 || filed_group.is_some() => {}
            Some(span) if span.1 == start && span.2 == location => span.1 = end,
            _ => output.spans.push((start, end, location)),
        }
        output.position += length as i64;
        output.total_bytes += length;
        output.continues_run = true;
        Ok(())
    }

    /// Pads to an even address, which becomes the value of `*`.
    pub(crate) fn pad_to_even(&mut self) -> Outcome {
        if self.pass.output.is_odd() {
            self.emit(&[0])?;
            self.pass.line_address = self.pass.output.address();
        }
        Ok(())
    }

    pub(super) fn into_assembly(self, warnings: Diagnostics) -> Assembly {
        let (sources, output) = (self.sources, self.pass.output);
        let chunk = |run: Run| {
            Some(Chunk {
                address: run.position as u32,
                bytes: run.bytes,
                place: sources.place(run.location)?,
            })
        };
        let span = |(start, end, location)| {
            Some(Span { addresses: start..end, place: sources.place(location)? })
        };
        let symbols = self.symbols.defined().filter_map(|entry| {
            let Some(Value::Integer(value)) = entry.value else { return None };
            let kind = match entry.kind {
                _ if entry.private || !is_name(&entry.name) => return None,
                Kind::Label => SymbolKind::Label,
                Kind::Constant => SymbolKind::Constant,
                Kind::Variable => SymbolKind::Variable,
            };
            Some(Symbol { name: entry.name.to_string(), value: value as u32, kind })
        });
        let chunks: Vec<_> = output.runs.into_iter().filter_map(chunk).collect();
        Assembly {
            image: OnceLock::new(),
            fill: self.options.fill.unwrap_or(output.usual_fill),
            chunks,
            section_files: output.files,
            symbols: symbols.collect(),
            spans: output.spans.into_iter().filter_map(span).collect(),
            listing: self.options.listing.map(|_| self.pass.listing),
            inputs: sources.paths_read(),
            warnings,
        }
    }
}
