//! Replacing parts of a line.

use std::borrow::Cow;
use std::ops::Range;

use crate::limits;
use crate::problem::Outcome;

/// Builds a changed copy of a line, from left to right.
pub(crate) struct Editor<'a> {
    line: &'a str,
    edited: String,
    copied: usize,
}

impl<'a> Editor<'a> {
    pub(crate) fn new(line: &'a str) -> Self {
        Editor { line, edited: String::new(), copied: 0 }
    }

    /// Where the last replaced part ended.
    pub(crate) fn position(&self) -> usize {
        self.copied
    }

    pub(crate) fn replace(&mut self, part: Range<usize>, text: &str) -> Outcome {
        self.edited.reserve(self.line.len() - self.copied + text.len());
        self.edited.push_str(&self.line[self.copied..part.start]);
        self.edited.push_str(text);
        self.copied = part.end;
        limits::check_text(&self.edited)
    }

    /// The line is borrowed if nothing was replaced.
    pub(crate) fn finish(self) -> Cow<'a, str> {
        match self.copied {
            0 => self.line.into(),
            copied => (self.edited + &self.line[copied..]).into(),
        }
    }
}
