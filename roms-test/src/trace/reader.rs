//! Reading a trace row by row.

use std::path::Path;

use super::Header;
use crate::spreadsheet::{ColumnNames, CsvError, Spreadsheet, is_clock};

/// This column notes the input of a run. It is never compared, even if it holds numbers.
const BUTTONS: &str = "buttons";

pub(crate) struct TraceReader {
    sheet: Spreadsheet,
    header: Header,
    /// For each column of numbers, where it is in the sheet.
    numbers: Vec<usize>,
    /// The columns that are taken for text, each with the error to give if a number follows.
    texts: Vec<(usize, CsvError)>,
    /// Whether the sheet is at a row that has not been handed out.
    has_row: bool,
}

impl TraceReader {
    /// The first row shows which columns hold numbers.
    pub(crate) fn open(path: &Path) -> Result<Self, CsvError> {
        let mut sheet = Spreadsheet::open(path)?;
        let has_row = sheet.advance()?;
        let names = sheet.names();
        let clock = names.iter().position(|name| is_clock(name)).unwrap_or(0);
        let is_input = |column: usize| names[column].eq_ignore_ascii_case(BUTTONS);
        let has_digit = |column| sheet.text(column).contains(|it: char| it.is_ascii_digit());
        let (mut numbers, texts): (Vec<usize>, Vec<usize>) = (0..names.len())
            .filter(|&column| column != clock)
            .partition(|&column| !is_input(column) && (!has_row || has_digit(column)));
        numbers.insert(0, clock);
        let names_of = |columns: &[usize]| ColumnNames::new(columns.iter().map(|&it| &names[it]));
        let header = Header { numbers: names_of(&numbers), texts: names_of(&texts) };
        let texts = texts.into_iter().filter(|&column| !is_input(column));
        let texts = texts.filter_map(|it| Some((it, sheet.number(it).err()?))).collect();
        Ok(Self { sheet, header, numbers, texts, has_row })
    }

    pub(crate) fn header(&self) -> &Header {
        &self.header
    }

    pub(crate) fn next_row(&mut self) -> Result<Option<Vec<i64>>, CsvError> {
        if !self.has_row {
            return Ok(None);
        }
        // A column of numbers must not escape comparison because its first cell is damaged.
        if let Some(index) = self.texts.iter().position(|it| self.sheet.number(it.0).is_ok()) {
            return Err(self.texts.swap_remove(index).1);
        }
        let row = self.numbers.iter().map(|&column| self.sheet.number(column));
        let row = row.collect::<Result<_, _>>()?;
        self.has_row = self.sheet.advance()?;
        Ok(Some(row))
    }
}
