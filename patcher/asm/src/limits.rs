//! The bounds that make every assembly end.

use crate::problem::Problem;

pub(crate) const OUTPUT_BYTES: usize = 32 << 20;
pub(crate) const NESTING: usize = 200;
/// Files, macros and loops together.
pub(crate) const OPEN_BLOCKS: usize = 1000;
pub(crate) const PASSES: u8 = 50;
/// Lines that one pass may get from macros, loops and repeated includes, and their total length.
pub(crate) const EXPANDED_LINES: usize = 4_000_000;
pub(crate) const EXPANDED_BYTES: usize = 128 << 20;
/// Rounds of one `while` or `do`.
pub(crate) const ROUNDS: usize = 100_000;
/// The length of a string, or of a line after substitution.
pub(crate) const TEXT_BYTES: usize = 1 << 20;
pub(crate) const EXPRESSION_DEPTH: usize = 100;
/// Names that `macros` gives to parts of a conditional.
pub(crate) const KEYWORD_MACROS: usize = 100;
pub(crate) const SECTIONS: usize = 256;
pub(crate) const REPORTS: usize = 1000;

pub(crate) fn too_much_output() -> Problem {
    Problem::new(format!("the output passes the limit of {} MiB", OUTPUT_BYTES >> 20))
}

pub(crate) fn too_deep() -> Problem {
    Problem::new(format!("includes and macros nest past the limit of {NESTING}"))
        .help("does a macro call itself, or a file include itself, without end?")
        .fatal()
}

pub(crate) fn too_much_expansion() -> Problem {
    Problem::new(format!(
        "macros and loops expand past the limit of {} million lines or {} MiB",
        EXPANDED_LINES / 1_000_000,
        EXPANDED_BYTES >> 20
    ))
    .help("does a loop never end?")
    .fatal()
}

pub(crate) fn too_many_rounds() -> Problem {
    Problem::new(format!("this loop runs past the limit of {ROUNDS} rounds"))
        .help("does its condition ever change?")
        .fatal()
}

pub(crate) fn too_deep_expression() -> Problem {
    Problem::new(format!("this expression nests past the limit of {EXPRESSION_DEPTH}")).fatal()
}

pub(crate) fn check_text(text: &str) -> Result<(), Problem> {
    if text.len() <= TEXT_BYTES {
        return Ok(());
    }
    Err(Problem::new(format!("this text grows past the limit of {} MiB", TEXT_BYTES >> 20)).fatal())
}
