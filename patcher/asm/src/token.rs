//! Pieces of a line that remember where in the line they are.

use std::fmt;
use std::ops::{Deref, Range};

/// A range of bytes in a line, after macro arguments have been put in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of a later one.
    pub(crate) fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

/// A piece of a line. It reads as a `str`, and every piece that is cut from it has its own span.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub(crate) text: &'a str,
    pub(crate) span: Span,
    /// Whether the line holds this very text at `span`. If not, all pieces share the one span.
    is_verbatim: bool,
}

impl<'a> Token<'a> {
    pub(crate) fn line(text: &'a str) -> Self {
        Token { text, span: Span { start: 0, end: text.len() as u32 }, is_verbatim: true }
    }

    /// Text that is on no line, such as the value of `-D`.
    pub(crate) fn outside(text: &'a str) -> Self {
        Token { text, span: Span::default(), is_verbatim: false }
    }

    /// The text that this token stands for, such as a function's body. Faults in it point here.
    pub(crate) fn standing_for(self, text: &str) -> Token<'_> {
        Token { text, span: self.span, is_verbatim: false }
    }

    pub(crate) fn slice(self, range: Range<usize>) -> Self {
        let at = |offset: usize| self.span.start + offset as u32;
        let span = match self.is_verbatim {
            true => Span { start: at(range.start), end: at(range.end) },
            false => self.span,
        };
        Token { text: &self.text[range], span, ..self }
    }

    pub(crate) fn first(self, length: usize) -> Self {
        self.slice(0..length)
    }

    pub(crate) fn after(self, length: usize) -> Self {
        self.slice(length..self.len())
    }

    pub(crate) fn split_at(self, position: usize) -> (Self, Self) {
        (self.first(position), self.after(position))
    }

    pub(crate) fn split_once(self, separator: char) -> Option<(Self, Self)> {
        let position = self.find(separator)?;
        Some((self.first(position), self.after(position + separator.len_utf8())))
    }

    pub(crate) fn trim_start(self) -> Self {
        self.after(self.len() - self.trim_ascii_start().len())
    }

    pub(crate) fn trim(self) -> Self {
        self.first(self.trim_ascii_end().len()).trim_start()
    }

    pub(crate) fn strip_prefix(self, prefix: char) -> Option<Self> {
        self.starts_with(prefix).then(|| self.after(prefix.len_utf8()))
    }

    pub(crate) fn strip_suffix(self, suffix: char) -> Option<Self> {
        self.ends_with(suffix).then(|| self.first(self.len() - suffix.len_utf8()))
    }

    /// What lies between `open` at the start and `close` at the end.
    pub(crate) fn between(self, open: char, close: char) -> Option<Self> {
        self.strip_prefix(open)?.strip_suffix(close)
    }

    pub(crate) fn without_quotes(self) -> Self {
        self.between('"', '"').or_else(|| self.between('\'', '\'')).unwrap_or(self)
    }
}

impl Deref for Token<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        self.text
    }
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text)
    }
}

impl From<Token<'_>> for Span {
    fn from(token: Token) -> Span {
        token.span
    }
}
