//! Errors and warnings as the user sees them.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::limits;
use crate::text::readable;

/// A line of a source file. It displays as `file:line`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The path under which the file was read.
    pub file: Arc<Path>,
    /// Counted from 1.
    pub line: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// A message from the source.
    Note,
    /// The output was made, but may not be what was meant.
    Warning,
    /// There is no output.
    Error,
}

/// A source line: before, at and after the fault.
#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    pub(crate) place: Place,
    pub(crate) parts: [String; 3],
}

/// One error, warning or message. It displays with its source line, macro calls and hint.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) excerpt: Option<Excerpt>,
    pub(crate) notes: Vec<(String, Excerpt)>,
    pub(crate) help: Option<String>,
}

impl Diagnostic {
    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where, unless it concerns the options or the main file as a whole.
    pub fn place(&self) -> Option<&Place> {
        self.excerpt.as_ref().map(|excerpt| &excerpt.place)
    }

    /// That line's text before, at and after the fault.
    pub fn line_parts(&self) -> Option<&[String; 3]> {
        self.excerpt.as_ref().map(|excerpt| &excerpt.parts)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity {
            Severity::Note => return f.write_str(&self.message),
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        };
        let main = Group::with_title(level.primary_title(&self.message))
            .elements(self.excerpt.as_ref().map(|it| snippet(it, AnnotationKind::Primary)))
            .elements(self.help.as_ref().map(|help| Level::HELP.message(help)));
        let notes = self.notes.iter().map(|(note, excerpt)| {
            Level::NOTE.secondary_title(note).element(snippet(excerpt, AnnotationKind::Context))
        });
        f.write_str(&Renderer::plain().render(&[main].into_iter().chain(notes).collect::<Vec<_>>()))
    }
}

fn snippet(
    excerpt: &Excerpt,
    kind: AnnotationKind,
) -> Snippet<'static, annotate_snippets::Annotation<'static>> {
    let parts = &excerpt.parts;
    let span = parts[0].len()..parts[0].len() + parts[1].len();
    Snippet::source(parts.concat())
        .path(printable(&excerpt.place.file.to_string_lossy()))
        .line_start(excerpt.place.line as usize)
        .annotation(kind.span(span))
}

/// Source text as it may be shown.
pub(crate) fn shown(held: &str) -> String {
    printable(&readable(held))
}

/// A source must not be able to send commands to the terminal.
fn printable(text: &str) -> String {
    text.replace(|it: char| it.is_control() && it != '\t', "\u{FFFD}")
}

/// All that one assembly has to say. It displays, and debug-prints, as the user should see it.
#[derive(Clone, Default, thiserror::Error)]
pub struct Diagnostics {
    pub(crate) items: Vec<Diagnostic>,
    pub(crate) truncated: bool,
}

impl Diagnostics {
    /// Each one, in the order of the source.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.items.iter()
    }

    /// Whether there is nothing to say.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// How many of them are errors.
    pub fn error_count(&self) -> usize {
        self.iter().filter(|item| item.severity == Severity::Error).count()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, item) in self.items.iter().enumerate() {
            let gap = match index.checked_sub(1).map(|previous| self.items[previous].severity) {
                None => "",
                Some(Severity::Note) => "\n",
                Some(_) => "\n\n",
            };
            write!(f, "{gap}{item}")?;
        }
        if self.truncated {
            write!(f, "\n\nonly the first {} errors are looked at", limits::REPORTS)?;
        }
        Ok(())
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}
