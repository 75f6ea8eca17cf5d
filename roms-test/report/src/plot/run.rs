//! A trace in a plot.

use mdspiral_game::{Profile, Unit};

use mdspiral_roms_test::Trace;

pub(super) const X: &str = "x";
pub(super) const Y: &str = "y";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Expected,
    Numbered(usize),
}

#[derive(Clone)]
pub(super) struct Marker {
    pub(super) tick: i64,
    pub(super) text: String,
}

#[derive(Clone)]
pub(super) struct Run<'trace> {
    pub(super) label: String,
    pub(super) style: Style,
    pub(super) markers: Vec<Marker>,
    trace: &'trace Trace,
}

impl<'trace> Run<'trace> {
    pub(super) fn new(label: &str, trace: &'trace Trace, style: Style) -> Self {
        Self { label: label.to_owned(), style, markers: Vec::new(), trace }
    }

    /// `tick` or `frame`.
    pub(super) fn clock(&self) -> &str {
        &self.trace.columns()[0]
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = &str> {
        self.trace.columns().iter().skip(1).map(String::as_str)
    }

    pub(super) fn has_position(&self) -> bool {
        self.samples([X, Y]).is_some()
    }

    /// Each row's tick with its raw values in the named columns, if the run has them all.
    pub(super) fn samples<const COLUMNS: usize>(
        &self,
        names: [&str; COLUMNS],
    ) -> Option<impl Iterator<Item = (i64, [i64; COLUMNS])> + use<'trace, COLUMNS>> {
        let mut indices = [0; COLUMNS];
        for (index, name) in indices.iter_mut().zip(names) {
            *index = self.trace.column_index(name)?;
        }
        Some(self.trace.rows().map(move |row| (row[0], indices.map(|index| row[index]))))
    }
}

/// One unit for a column in all runs, since they share an axis.
pub(super) fn unit(column: &str, runs: &[Run]) -> Unit {
    Profile::bundled_units()
        .of_column(column, runs.iter().filter_map(|run| run.trace.column(column)).flatten())
}
