//! Laying out text for a terminal.

use comfy_table::{CellAlignment, Table, presets};

/// Rows of cells in columns, which are flush right but for those in `flush_left`.
pub fn aligned(rows: &[Vec<String>], flush_left: &[usize]) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows);
    for column in table.column_iter_mut() {
        column.set_padding((2, 0));
        if !flush_left.contains(&column.index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.lines().map(|line| line.trim_end().to_owned() + "\n").collect()
}

/// `1 row`, `2 rows`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
