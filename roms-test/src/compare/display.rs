//! A comparison in words, with a table around the first difference.

use std::fmt;

use mdspiral_debug::table::{aligned, counted};
use mdspiral_formats::printable;
use mdspiral_game::Profile;

use super::{Column, Comparison, JoinedRow, Pairing};

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n{}", self.summary(), self.details(["expected", "actual"]))?;
        if !self.columns.lost.is_empty() {
            writeln!(f, "to compare fewer columns, name them with --columns")?;
        }
        self.remark().map_or(Ok(()), |remark| writeln!(f, "{remark}"))
    }
}

impl Comparison {
    /// The verdict in one line.
    pub(crate) fn summary(&self) -> String {
        let Pairing { compared, lost, .. } = &self.columns;
        let rows = counted(self.rows, "row");
        let difference = self.first_difference().map(|time| {
            format!("first difference at {} {time} ({} of {rows})", self.clock, self.differing_rows)
        });
        let loss = (!lost.is_empty()).then(|| {
            let noun = if lost.len() == 1 { "column" } else { "columns" };
            format!("the actual trace lacks the {noun} {}", lost.join(", "))
        });
        let faults: Vec<String> = difference.into_iter().chain(loss).collect();
        let names: Vec<&str> = compared.iter().map(|column| column.name.as_str()).collect();
        printable(&if !faults.is_empty() {
            faults.join("; ")
        } else if compared.iter().any(|column| column.tolerance > 0) {
            format!("equal within the tolerance: {rows} of {}", names.join(", "))
        } else {
            format!("equal: {rows} of {}", names.join(", "))
        })
    }

    /// Whether the actual trace has a column of numbers that the expected one lacks.
    pub(crate) fn has_added_columns(&self) -> bool {
        !self.columns.added.is_empty()
    }

    /// Names the columns that were not compared, if there are any.
    pub(crate) fn remark(&self) -> Option<String> {
        let texts = self.columns.texts.iter().map(|name| format!("{name} (text)"));
        let added = self.columns.added.iter().map(|it| format!("{it} (only in the actual trace)"));
        let columns: Vec<String> = texts.chain(added).collect();
        (!columns.is_empty()).then(|| printable(&format!("not compared: {}", columns.join(", "))))
    }

    /// Both values of each column that differs first, and the rows around them.
    pub(crate) fn details(&self, sides: [&str; 2]) -> String {
        let describe = |_| self.values(sides) + "\n" + &self.table(sides);
        self.first_difference.map(describe).unwrap_or_default()
    }

    /// A line for each column that differs first.
    pub(crate) fn values(&self, sides: [&str; 2]) -> String {
        let Some(first) = self.first_differing_row() else { return String::new() };
        let mut text = String::new();
        if let Some(side) = first.sides.iter().position(Option::is_none) {
            text += &format!("  the {} trace has no such row\n", sides[side]);
        }
        for column in self.columns.compared.iter().filter(|column| column.differs_in(first)) {
            let values = column.values_in(first).map(Option::unwrap_or_default);
            let [one, other] = values
                .map(|raw| Profile::bundled_units().of_column(&column.name, values).describe(raw));
            let name = printable(&column.name);
            text += &format!("  {name}: {} {one}, {} {other}\n", sides[0], sides[1]);
        }
        text
    }

    fn table(&self, sides: [&str; 2]) -> String {
        let names =
            self.columns.compared.iter().map(|column| format!("{} ", printable(&column.name)));
        let header = [String::new(), printable(&self.clock), String::new()];
        let mut lines = vec![header.into_iter().chain(names).collect()];
        for (index, row) in self.context.iter().enumerate() {
            let marker = if Some(index) == self.first_difference { ">" } else { "" };
            if self.differs(row) {
                lines.push(self.line([marker, &row.time.to_string(), sides[0]], row, 0));
                lines.push(self.line([marker, "", sides[1]], row, 1));
            } else {
                lines.push(self.line([marker, &row.time.to_string(), ""], row, 1));
            }
        }
        aligned(&lines, &[0, 2])
    }

    fn line(&self, labels: [&str; 3], row: &JoinedRow, side: usize) -> Vec<String> {
        let cell = |column: &Column| match column.values_in(row)[side] {
            Some(value) if column.differs_in(row) => format!("{value}*"),
            Some(value) => format!("{value} "),
            None => "- ".into(),
        };
        labels.map(String::from).into_iter().chain(self.columns.compared.iter().map(cell)).collect()
    }
}
