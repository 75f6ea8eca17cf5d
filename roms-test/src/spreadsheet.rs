//! CSV files, as we write them and as a spreadsheet saves them again.

mod column_names;
mod number;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

pub(crate) use column_names::ColumnNames;
use encoding_rs_io::DecodeReaderBytesBuilder;
use mdspiral_formats::printable;
use mdspiral_game::syntax::is_name;

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// The header must begin within this many bytes.
const OPENING_BYTES: u64 = 64 << 10;

/// Why a CSV file cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CsvError {
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// No line names the columns.
    #[error("not a trace: expected CSV with a header such as `tick,x,y`")]
    NoHeader,
    /// Two columns have one name.
    #[error("there are two columns named `{}`", printable(.0))]
    RepeatedColumn(String),
    /// Two rows are for the same tick, frame or combination.
    #[error("there are two rows for {}", printable(.0))]
    RepeatedRow(String),
    /// A cell does not hold what its column should.
    #[error("line {line}, column `{}`: {} {cause}", printable(column), quoted(cell))]
    BadCell {
        /// Its line, from 1.
        line: u64,
        /// Its column.
        column: String,
        /// Its text.
        cell: String,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// A row goes on past the last column.
    #[error("line {0} has more cells than the header")]
    LongRow(u64),
}

/// A CSV file that is read row by row. Empty rows and columns without a name are left out.
pub(crate) struct Spreadsheet {
    csv: csv::Reader<Box<dyn Read>>,
    names: ColumnNames,
    /// For each of `names`, where its cell is in a record.
    cells: Vec<usize>,
    header_cells: usize,
    row: csv::StringRecord,
    point_is_decimal: bool,
    lines_above_header: u64,
    has_crlf: bool,
}

impl Spreadsheet {
    /// Reads up to the end of the header.
    pub(crate) fn open(path: &Path) -> Result<Self, CsvError> {
        let mut text = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .strip_bom(true)
            .build(File::open(path)?);
        let mut opening = Vec::new();
        text.by_ref().take(OPENING_BYTES).read_to_end(&mut opening)?;
        let (start, separator) = find_header(&opening).ok_or(CsvError::NoHeader)?;
        let lines_above_header = opening.drain(..start).filter(|&it| it == b'\n').count() as u64;
        let has_crlf = opening.contains(&b'\r');
        let mut csv = csv::ReaderBuilder::new()
            .delimiter(separator as u8)
            .flexible(true)
            .from_reader(Box::new(Cursor::new(opening).chain(text)) as Box<dyn Read>);

        let header = csv.headers().map_err(io::Error::from)?;
        let named = header.iter().map(column_name).enumerate().filter(|(_, it)| !it.is_empty());
        let (cells, names): (Vec<usize>, Vec<String>) = named.unzip();
        let names = ColumnNames::new(names);
        match names.repeated() {
            Some(name) => Err(CsvError::RepeatedColumn(name.into())),
            None if names.is_empty() => Err(CsvError::NoHeader),
            None => Ok(Self {
                header_cells: header.len(),
                csv,
                names,
                cells,
                row: csv::StringRecord::new(),
                point_is_decimal: separator == ',',
                lines_above_header,
                has_crlf,
            }),
        }
    }

    pub(crate) fn names(&self) -> &ColumnNames {
        &self.names
    }

    /// Moves to the next row, if there is one.
    pub(crate) fn advance(&mut self) -> Result<bool, CsvError> {
        let is_filled = |cell: &str| !cell.trim().is_empty();
        while self.csv.read_record(&mut self.row).map_err(io::Error::from)? {
            if self.row.iter().skip(self.header_cells).any(is_filled) {
                return Err(CsvError::LongRow(self.line()));
            }
            if self.row.iter().any(is_filled) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A cell of the current row, exactly as it is in the file.
    pub(crate) fn raw(&self, column: usize) -> &str {
        self.row.get(self.cells[column]).unwrap_or_default()
    }

    pub(crate) fn text(&self, column: usize) -> &str {
        unquoted(self.raw(column))
    }

    pub(crate) fn number(&self, column: usize) -> Result<i64, CsvError> {
        let number = number::parse(self.text(column), self.point_is_decimal);
        number.map_err(|cause| self.bad_cell(column, cause))
    }

    /// `cause` completes the sentence "this cell ...".
    pub(crate) fn bad_cell(&self, column: usize, cause: &'static str) -> CsvError {
        let cell = self.text(column).into();
        CsvError::BadCell { line: self.line(), column: self.names[column].clone(), cell, cause }
    }

    /// The line of the current row. The row's own position lies before any empty lines above it.
    fn line(&self) -> u64 {
        // The CSV reader stops after a row's LF, but between its CR and LF.
        let last = self.csv.position().line() - u64::from(!self.has_crlf);
        self.lines_above_header + last.max(self.row.position().map_or(0, csv::Position::line))
    }
}

/// Text as a cell that no spreadsheet takes for a formula.
pub(crate) fn inert(text: &str) -> Cow<'_, str> {
    let looks_like_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if looks_like_formula && text.parse::<i64>().is_err() {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// What remains of a cell's text when a spreadsheet respells it: `TRUE` for `true`, `7` for `007`.
pub(crate) fn meaning(cell: &str) -> String {
    let text = unquoted(cell).trim_start_matches('\'');
    number::parse(text, true).map_or_else(|_| text.to_lowercase(), |number| number.to_string())
}

pub(crate) fn is_clock(name: &str) -> bool {
    ["tick", "frame"].iter().any(|clock| clock.eq_ignore_ascii_case(name))
}

/// The offset and the separator of the first line that names a clock, or else has only names.
fn find_header(opening: &[u8]) -> Option<(usize, char)> {
    let first_line_with = |is_header: fn(&[&str]) -> bool| {
        let mut offset = 0;
        for line in opening.split_inclusive(|byte| b"\r\n".contains(byte)) {
            let text = String::from_utf8_lossy(line);
            let separator = SEPARATORS.into_iter().find(|&separator| {
                let cells = text.split(separator).map(unquoted).filter(|cell| !cell.is_empty());
                let cells: Vec<&str> = cells.collect();
                cells.len() >= 2 && is_header(&cells)
            });
            if let Some(separator) = separator {
                return Some((offset, separator));
            }
            offset += line.len();
        }
        None
    };
    first_line_with(|cells| cells.iter().any(|cell| is_clock(cell)))
        .or_else(|| first_line_with(|cells| cells.iter().all(|cell| is_name(cell))))
}

/// `X Vel` and `x-vel` are `x_vel`, typed again by hand.
fn column_name(cell: &str) -> String {
    unquoted(cell).replace([' ', '-'], "_")
}

/// The CSV reader leaves quotes in place when a space stands before them.
fn unquoted(cell: &str) -> &str {
    cell.trim_matches(|edge: char| edge.is_whitespace() || edge == '"')
}

fn quoted(cell: &str) -> String {
    if cell.is_empty() { "the cell".into() } else { format!("`{:.40}`", printable(cell)) }
}
