//! Comparing two traces.

mod columns;
mod display;

use std::collections::{HashSet, VecDeque};
use std::path::Path;
use std::str::FromStr;

use mdspiral_formats::{FileError, printable};
use mdspiral_game::syntax::SyntaxError;
use mdspiral_run::Watch;

pub(crate) use self::columns::unknown_column;
use self::columns::{Column, Pairing};
use crate::spreadsheet::CsvError;
use crate::trace::{Header, Trace, TraceReader};

/// How many rows are shown on either side of the first difference.
pub(crate) const CONTEXT_ROWS: usize = 3;

/// How far a column's values may lie apart and still count as equal: `COLUMN=N`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tolerance {
    column: String,
    raw_units: u64,
}

/// Why two traces cannot be compared.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CompareError {
    /// A file is no trace.
    #[error(transparent)]
    File(#[from] FileError<CsvError>),
    /// One counts ticks and the other frames.
    #[error(
        "the first column is `{}` in the expected trace and `{}` in the actual one",
        printable(.0), printable(.1)
    )]
    Clocks(String, String),
    /// There is nothing to compare.
    #[error(
        "the traces have no column in common (expected: {}; actual: {})",
        printable(.0), printable(.1)
    )]
    NoCommonColumn(String, String),
    /// A column has numbers on one side only.
    #[error("column `{}` starts with no number in the {side} trace", printable(column))]
    NotNumbers {
        /// Its name.
        column: String,
        /// `expected` or `actual`.
        side: &'static str,
    },
    /// A column is asked for that the expected trace lacks.
    #[error("{}", printable(.0))]
    Choice(String),
    /// A tolerance is for a column that is not compared.
    #[error("tolerance for an {}", printable(.0))]
    Tolerance(String),
    /// Neither trace has a row, so their being equal would prove nothing.
    #[error("neither trace has any rows")]
    NoRows,
}

/// How two traces relate. Its `Display` form is the report of `mdspiral compare`.
#[derive(Clone, Debug)]
pub struct Comparison {
    clock: String,
    columns: Pairing,
    rows: u64,
    differing_rows: u64,
    /// The rows around the first difference, or the latest ones until it is found.
    context: VecDeque<JoinedRow>,
    /// Where in `context` the first difference is.
    first_difference: Option<usize>,
}

#[derive(Clone, Debug)]
struct JoinedRow {
    time: i64,
    /// The expected and the actual row.
    sides: [Option<Vec<i64>>; 2],
}

impl Tolerance {
    /// Lets `column` be off by up to `raw_units`.
    pub fn new(column: &str, raw_units: u64) -> Self {
        Self { column: column.trim().into(), raw_units }
    }
}

impl FromStr for Tolerance {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let parse = || {
            let (column, amount) = text.split_once('=')?;
            Some(Self::new(column, amount.trim().parse().ok()?))
        };
        let rule = "expected COLUMN=N, where N is a whole number of raw units, as in x_vel=16";
        parse().ok_or_else(|| SyntaxError::new("tolerance", text, rule))
    }
}

impl Comparison {
    /// Joins the rows on the first column, and compares every column of the expected trace.
    pub fn of(
        expected: &Trace,
        actual: &Trace,
        tolerances: &[Tolerance],
    ) -> Result<Self, CompareError> {
        Self::of_chosen([expected, actual], &[], tolerances)
    }

    fn of_chosen(
        traces: [&Trace; 2],
        chosen: &[String],
        tolerances: &[Tolerance],
    ) -> Result<Self, CompareError> {
        let mut comparison = Self::new(traces.map(Trace::header), chosen, tolerances)?;
        let mut rows = traces.map(Trace::rows);
        comparison.join(|side| Ok(rows[side].next().map(<[i64]>::to_vec)))?;
        Ok(comparison)
    }

    /// Compares the expected file with the actual one, in the `chosen` columns if there are any.
    ///
    /// It takes constant memory, unless a spreadsheet has reordered the rows.
    pub fn of_files(
        paths: [&Path; 2],
        chosen: &[String],
        tolerances: &[Tolerance],
    ) -> Result<Self, CompareError> {
        let open = |path| TraceReader::open(path).map_err(|cause| FileError::new(path, cause));
        let mut readers = [open(paths[0])?, open(paths[1])?];
        let mut comparison =
            Self::new(readers.each_ref().map(TraceReader::header), chosen, tolerances)?;
        let in_order = comparison.join(|side| {
            Ok(readers[side].next_row().map_err(|cause| FileError::new(paths[side], cause))?)
        })?;
        if in_order {
            return Ok(comparison);
        }
        Self::of_chosen([&Trace::read(paths[0])?, &Trace::read(paths[1])?], chosen, tolerances)
    }

    /// Whether no row or column is missing, and every value is within its tolerance.
    pub fn is_equal(&self) -> bool {
        self.differing_rows == 0 && self.columns.lost.is_empty()
    }

    /// The tick or frame of the first row that differs or is missing on one side.
    pub fn first_difference(&self) -> Option<i64> {
        self.first_differing_row().map(|row| row.time)
    }

    /// The columns whose values differ in that row.
    pub(crate) fn differing_watches<'a>(&self, watches: &'a [Watch]) -> Vec<&'a Watch> {
        let row = self.first_differing_row();
        let differs = |column: &&Column| row.is_some_and(|row| column.differs_in(row));
        let names: HashSet<_> =
            self.columns.compared.iter().filter(differs).map(|column| &column.name).collect();
        watches.iter().filter(|watch| names.contains(&watch.name)).collect()
    }

    fn first_differing_row(&self) -> Option<&JoinedRow> {
        self.first_difference.map(|index| &self.context[index])
    }

    /// Pairs the columns, and has seen no rows yet.
    pub(crate) fn new(
        headers: [&Header; 2],
        chosen: &[String],
        tolerances: &[Tolerance],
    ) -> Result<Self, CompareError> {
        Ok(Self {
            clock: headers[1].numbers[0].clone(),
            columns: Pairing::new(headers, chosen, tolerances)?,
            rows: 0,
            differing_rows: 0,
            context: VecDeque::new(),
            first_difference: None,
        })
    }

    /// Merges the rows of both sides. Gives up with `false` if one side's do not rise.
    fn join(
        &mut self,
        mut next_row: impl FnMut(usize) -> Result<Option<Vec<i64>>, CompareError>,
    ) -> Result<bool, CompareError> {
        let mut heads = [next_row(0)?, next_row(1)?];
        while let Some(time) = heads.iter().flatten().map(|row| row[0]).min() {
            let mut sides = [None, None];
            for (side, head) in heads.iter_mut().enumerate() {
                if head.as_ref().is_some_and(|row| row[0] == time) {
                    sides[side] = std::mem::replace(head, next_row(side)?);
                }
                if head.as_ref().is_some_and(|row| row[0] <= time) {
                    return Ok(false);
                }
            }
            self.add(JoinedRow { time, sides });
        }
        if self.rows == 0 { Err(CompareError::NoRows) } else { Ok(true) }
    }

    fn add(&mut self, row: JoinedRow) {
        let differs = self.differs(&row);
        self.rows += 1;
        self.differing_rows += u64::from(differs);
        match self.first_difference {
            Some(index) if self.context.len() > index + CONTEXT_ROWS => return,
            None if differs => self.first_difference = Some(self.context.len()),
            None if self.context.len() == CONTEXT_ROWS => drop(self.context.pop_front()),
            _ => {}
        }
        self.context.push_back(row);
    }

    fn differs(&self, row: &JoinedRow) -> bool {
        row.sides.contains(&None)
            || self.columns.compared.iter().any(|column| column.differs_in(row))
    }
}

impl Column {
    fn values_in(&self, row: &JoinedRow) -> [Option<i64>; 2] {
        [0, 1].map(|side| row.sides[side].as_ref().map(|values| values[self.indices[side]]))
    }

    fn differs_in(&self, row: &JoinedRow) -> bool {
        matches!(self.values_in(row), [Some(a), Some(b)] if a.abs_diff(b) > self.tolerance)
    }
}
