//! Cutting a file's text into lines of code.

use std::cell::Cell;
use std::rc::Rc;

use crate::dialect::Dialect;
use crate::syntax::{strip_comment, unquoted};
use crate::text::held;

/// The part that a line plays in a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Block {
    If,
    ElseIf,
    Else,
    Switch,
    Case,
    DefaultCase,
    Macro,
    /// ASM68K's `macros`, whose body is the next line with any code.
    ShortMacro,
    Repeat,
    While,
    Do,
    EachOperand,
    EachCharacter,
    End,
    /// A clause or an end that belongs to no block.
    Stray,
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    /// Without its comment, and with any lines that continue it.
    pub(crate) text: Rc<str>,
    pub(crate) file: u32,
    pub(crate) number: u32,
    /// These two are cells, as a file that is read later can add keywords.
    pub(super) block: Cell<Option<Block>>,
    pub(super) lines_to_next_clause: Cell<u32>,
}

impl Line {
    pub(crate) fn block(&self) -> Option<Block> {
        self.block.get()
    }

    pub(crate) fn with_text(&self, text: &str) -> Line {
        Line { text: text.into(), ..self.clone() }
    }
}

/// Drops comments, and joins continued lines.
pub(super) fn cut(text: &str, file: u32, dialect: Dialect) -> Rc<[Line]> {
    let continuation = if dialect == Dialect::As { '\\' } else { '&' };
    let (mut lines, mut joined, nothing) = (Vec::new(), String::new(), Rc::<str>::default());
    let mut codes = text.lines().map(|line| strip_comment(line, dialect)).zip(1..);
    while let Some((code, number)) = codes.next() {
        code.clone_into(&mut joined);
        if !code.is_ascii() {
            make_spaces_plain(&mut joined, code, dialect);
        }
        while joined.ends_with(continuation)
            && let Some((more, _)) = codes.next()
        {
            joined.pop();
            joined.push_str(more.trim_ascii_start());
        }
        let text = if joined.is_empty() { nothing.clone() } else { joined.as_str().into() };
        let (block, lines_to_next_clause) = Default::default();
        lines.push(Line { text, file, number, block, lines_to_next_clause });
    }
    lines.into()
}

/// Code that is copied from a web page is indented with no-break spaces.
fn make_spaces_plain(copy: &mut String, code: &str, dialect: Dialect) {
    let no_break = held("\u{A0}");
    let plain = " ".repeat(no_break.len());
    for (start, _) in unquoted(code, dialect) {
        if code.as_bytes()[start..].starts_with(no_break.as_bytes()) {
            copy.replace_range(start..start + no_break.len(), &plain);
        }
    }
    copy.truncate(copy.trim_ascii_end().len());
}
