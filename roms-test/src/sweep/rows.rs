//! A sweep's CSV: the varied names, `pass`, and when the first `eventually` came true.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use super::{Axis, Outcome, Sweep};
use crate::scenario::Provenance;
use crate::spreadsheet::{CsvError, Spreadsheet, inert, meaning};

/// The last column of a shard's file. Unlike a title line, it survives sorting in a spreadsheet.
pub(super) const MADE_FROM: &str = "made_from";

pub(super) struct RowWriter<'a, W: Write> {
    sweep: &'a Sweep,
    /// Only a shard's rows have it.
    made_from: Option<String>,
    csv: csv::Writer<W>,
}

pub(super) struct SavedRow {
    pub(super) combination: u64,
    pub(super) outcome: Outcome,
    pub(super) made_from: Option<Provenance>,
}

pub(super) struct RowReader<'a> {
    sweep: &'a Sweep,
    sheet: Spreadsheet,
    /// For each name of the header, where it is in the sheet.
    columns: Vec<usize>,
    made_from: Option<usize>,
    spellings: Vec<Spellings>,
}

/// The index of each value of a list, by its cell and by what a spreadsheet may make of that.
#[derive(Default)]
struct Spellings {
    exact: HashMap<String, u64>,
    /// `None` where two values would be saved alike.
    respelt: HashMap<String, Option<u64>>,
}

fn header(sweep: &Sweep) -> Vec<&str> {
    let names = sweep.grid.axes().iter().map(Axis::name);
    names.chain(["pass", sweep.file.clock().name()]).collect()
}

impl<'a, W: Write> RowWriter<'a, W> {
    pub(super) fn new(sweep: &'a Sweep, made_from: Option<Provenance>, destination: W) -> Self {
        let made_from = made_from.map(|it| it.to_string());
        Self { sweep, made_from, csv: csv::Writer::from_writer(destination) }
    }

    pub(super) fn write_header(&mut self) -> io::Result<()> {
        let last = self.made_from.as_ref().map(|_| MADE_FROM);
        Ok(self.csv.write_record(header(self.sweep).into_iter().chain(last))?)
    }

    pub(super) fn push(&mut self, combination: u64, outcome: Outcome) -> io::Result<()> {
        for (_, value) in self.sweep.grid.values(combination) {
            self.csv.write_field(&*inert(&value))?;
        }
        let time = outcome.time.map(|time| time.to_string()).unwrap_or_default();
        let results = [if outcome.passed { "1" } else { "0" }, &time];
        Ok(self.csv.write_record(results.into_iter().chain(self.made_from.as_deref()))?)
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.csv.flush()
    }

    pub(super) fn get_ref(&self) -> &W {
        self.csv.get_ref()
    }

    pub(super) fn into_inner(self) -> io::Result<W> {
        self.csv.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

impl<'a> RowReader<'a> {
    pub(super) fn open(sweep: &'a Sweep, path: &Path) -> Result<Self, CsvError> {
        let header = header(sweep);
        let wrong_header = || {
            let cause = format!("expected this sweep's header, {}", header.join(","));
            CsvError::Io(io::Error::new(io::ErrorKind::InvalidData, cause))
        };
        let sheet = match Spreadsheet::open(path) {
            Err(CsvError::NoHeader) => return Err(wrong_header()),
            opened => opened?,
        };
        let columns = header.iter().map(|name| sheet.names().position(name));
        Ok(Self {
            sweep,
            columns: columns.collect::<Option<_>>().ok_or_else(wrong_header)?,
            made_from: sheet.names().position(MADE_FROM),
            spellings: sweep.grid.axes().iter().map(Spellings::of).collect(),
            sheet,
        })
    }

    pub(super) fn next_row(&mut self) -> Result<Option<SavedRow>, CsvError> {
        if !self.sheet.advance()? {
            return Ok(None);
        }
        let indices = (0..self.spellings.len()).map(|axis| self.index_on(axis));
        let combination = self.sweep.grid.combination(&indices.collect::<Result<Vec<_>, _>>()?);
        let made_from = self.made_from.map(|column| {
            self.sheet.text(column).parse().map_err(|()| self.sheet.bad_cell(column, "is damaged"))
        });
        let (outcome, made_from) = (self.outcome()?, made_from.transpose()?);
        Ok(Some(SavedRow { combination, outcome, made_from }))
    }

    fn index_on(&self, axis: usize) -> Result<u64, CsvError> {
        let (sheet, column, spellings) = (&self.sheet, self.columns[axis], &self.spellings[axis]);
        let index = match self.sweep.grid.axes()[axis].as_range() {
            Some(range) => {
                let value = sheet.number(column)?;
                range.contains(&value).then(|| value.abs_diff(*range.start()))
            }
            None => spellings.exact.get(sheet.raw(column)).copied().or_else(|| {
                let number = sheet.number(column).map(|number| number.to_string());
                *spellings.respelt.get(&number.unwrap_or_else(|_| meaning(sheet.raw(column))))?
            }),
        };
        index.ok_or_else(|| sheet.bad_cell(column, "is no value of this sweep"))
    }

    fn outcome(&self) -> Result<Outcome, CsvError> {
        let &[.., pass, time] = &self.columns[..] else { unreachable!("the header has both") };
        let passed = match self.sheet.number(pass)? {
            verdict @ (0 | 1) => verdict == 1,
            _ => return Err(self.sheet.bad_cell(pass, "is neither 0 nor 1")),
        };
        let read_time = || {
            let number = self.sheet.number(time)?;
            number.try_into().map_err(|_| self.sheet.bad_cell(time, "is no tick or frame"))
        };
        Ok(Outcome {
            passed,
            time: (!self.sheet.text(time).is_empty()).then(read_time).transpose()?,
        })
    }
}

impl Spellings {
    fn of(axis: &Axis) -> Self {
        let mut spellings = Self::default();
        let count = if axis.as_range().is_some() { 0 } else { axis.count() };
        for index in 0..count {
            let value = axis.value(index);
            spellings.exact.insert(inert(&value).into(), index);
            let respelt = spellings.respelt.entry(meaning(&value));
            respelt.and_modify(|other| *other = None).or_insert(Some(index));
        }
        spellings
    }
}
