//! Tables on a page.

use std::fmt::Display;

use serde::Serialize;

use mdspiral_roms_test::scenario::Status;

/// Rows of cells under a header.
#[derive(Clone, Debug, Serialize)]
pub struct Table {
    header: Vec<Cell>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table with these column titles and no rows.
    pub fn new(titles: impl IntoIterator<Item = impl Display>) -> Self {
        Self { header: titles.into_iter().map(Cell::text).collect(), rows: Vec::new() }
    }

    /// Adds a row. A column's title is aligned as its numbers are.
    pub fn push(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let row: Vec<_> = cells.into_iter().collect();
        for (title, cell) in self.header.iter_mut().zip(&row) {
            if cell.class == Cell::NUMBER {
                title.class = Cell::NUMBER;
            }
        }
        self.rows.push(row);
    }
}

/// A table's cell. Its text stays text.
#[derive(Clone, Debug, Serialize)]
pub struct Cell {
    text: String,
    class: &'static str,
    status: Option<&'static str>,
    percent: Option<u8>,
    section: Option<usize>,
    file: Option<String>,
}

impl Cell {
    const NUMBER: &str = "number";

    /// Words, in which `backticks` set off code.
    pub fn text(text: impl Display) -> Self {
        Self {
            text: text.to_string(),
            class: "words",
            status: None,
            percent: None,
            section: None,
            file: None,
        }
    }

    /// A figure, aligned to the right.
    pub fn number(number: impl Display) -> Self {
        Self { class: Self::NUMBER, ..Self::text(number) }
    }

    /// A name or a command, in fixed-width type.
    pub fn code(text: impl Display) -> Self {
        Self { class: "code", ..Self::text(text) }
    }

    /// A badge with a sign that needs no colour.
    pub fn status(status: Status, text: impl Display) -> Self {
        Self { status: Some(badge(status)), ..Self::text(text) }
    }

    /// A badge that reads `passed`, `failed` or `skipped`.
    pub fn verdict(status: Status) -> Self {
        Self::status(status, badge(status))
    }

    /// A bar that is filled to `share`, from 0 to 1, with text beside it.
    pub fn bar(share: f64, text: impl Display) -> Self {
        Self { percent: Some((share.clamp(0.0, 1.0) * 100.0).round() as u8), ..Self::text(text) }
    }

    /// Makes the cell a link to the page's heading number `section`, counted from 1.
    pub fn linked(self, section: usize) -> Self {
        Self { section: Some(section), ..self }
    }

    /// Makes the cell a link to a file, by its path from the page's folder.
    pub fn linked_to_file(self, path: &str) -> Self {
        Self { file: Some(path.to_owned()), ..self }
    }
}

/// A badge's class in the style sheet, which is also its word.
pub(super) fn badge(status: Status) -> &'static str {
    match status {
        Status::Passed => "passed",
        Status::Failed => "failed",
        Status::Skipped => "skipped",
    }
}
