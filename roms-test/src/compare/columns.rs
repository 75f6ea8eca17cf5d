//! Which columns of two traces are compared with each other.

use mdspiral_game::syntax::unknown;

use super::{CompareError, Tolerance};
use crate::spreadsheet::ColumnNames;
use crate::trace::Header;

#[derive(Clone, Debug)]
pub(super) struct Pairing {
    pub(super) compared: Vec<Column>,
    /// The columns that should be compared, and that the actual trace lacks.
    pub(super) lost: Vec<String>,
    /// The columns of numbers that only the actual trace has.
    pub(super) added: Vec<String>,
    /// The columns of text of either trace.
    pub(super) texts: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Column {
    pub(super) name: String,
    /// Where it stands in the expected and in the actual rows.
    pub(super) indices: [usize; 2],
    pub(super) tolerance: u64,
}

impl Pairing {
    /// Pairs the `chosen` columns, or if there are none, all that the expected trace has.
    pub(super) fn new(
        [expected, actual]: [&Header; 2],
        chosen: &[String],
        tolerances: &[Tolerance],
    ) -> Result<Self, CompareError> {
        let [expected_clock, actual_clock] = [expected, actual].map(|it| &it.numbers[0]);
        if !expected_clock.eq_ignore_ascii_case(actual_clock) {
            return Err(CompareError::Clocks(expected_clock.clone(), actual_clock.clone()));
        }
        let chosen = ColumnNames::new(chosen.iter().map(|name| name.trim()));
        if let Some(name) = chosen.iter().find(|name| !expected.numbers.has(name)) {
            return Err(CompareError::Choice(unknown_column(name, &expected.numbers[1..])));
        }
        let is_chosen = |name: &str| chosen.is_empty() || chosen.has(name);
        for (side, own, other) in [("expected", expected, actual), ("actual", actual, expected)] {
            if let Some(name) = own.texts.iter().find(|it| is_chosen(it) && other.numbers.has(it)) {
                return Err(CompareError::NotNumbers { column: name.clone(), side });
            }
        }

        let (mut compared, mut lost) = (Vec::new(), Vec::new());
        for (index, name) in
            expected.numbers.iter().enumerate().skip(1).filter(|it| is_chosen(it.1))
        {
            match actual.numbers.position(name) {
                Some(other) => {
                    let name = actual.numbers[other].clone();
                    compared.push(Column { name, indices: [index, other], tolerance: 0 });
                }
                None => lost.push(name.clone()),
            }
        }
        if compared.is_empty() {
            let [expected, actual] = [expected, actual].map(|it| it.numbers.join(", "));
            return Err(CompareError::NoCommonColumn(expected, actual));
        }
        loosen(&mut compared, &lost, tolerances)?;
        let added = actual.numbers.iter().filter(|it| is_chosen(it) && !expected.numbers.has(it));
        let texts = actual.texts.iter().filter(|name| !expected.texts.has(name));
        let texts = expected.texts.iter().chain(texts).filter(|name| is_chosen(name));
        Ok(Self {
            compared,
            lost,
            added: added.cloned().collect(),
            texts: texts.cloned().collect(),
        })
    }
}

/// Sets the tolerances. One for a lost column is ignored, since the loss is reported anyway.
fn loosen(
    columns: &mut [Column],
    lost: &[String],
    tolerances: &[Tolerance],
) -> Result<(), CompareError> {
    let names = ColumnNames::new(columns.iter().map(|column| &column.name).chain(lost));
    for Tolerance { column: name, raw_units } in tolerances {
        let index = names.position(name);
        let index = index.ok_or_else(|| CompareError::Tolerance(unknown_column(name, &names)))?;
        if let Some(column) = columns.get_mut(index) {
            column.tolerance = *raw_units;
        }
    }
    Ok(())
}

pub(crate) fn unknown_column(name: &str, known: &[String]) -> String {
    unknown("column", name, known.iter().map(String::as_str))
}
