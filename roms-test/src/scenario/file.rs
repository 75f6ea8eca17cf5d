//! A scenario file, parsed but not yet understood.

use std::fmt::{self, Display};
use std::path::{Component, Path, PathBuf};

use mdspiral_formats::printable;
use mdspiral_run::Clock;
use toml::de::DeTable;

use super::keys::{Keys, SCENARIO_KEYS};
use super::layout;
use crate::files::{read_text, shown};

const BACKSLASH_HINT: &str = r"in double quotes a \ starts an escape; write paths with /";
/// Characters that often break a line of TOML, and are hard to see as the cause.
const HINTS: [(char, &str); 3] = [
    ('\\', BACKSLASH_HINT),
    ('\u{A0}', "the line has a non-breaking space"),
    ('\u{201C}', "the line has curly quotes"),
];

/// Replacements for the Rust terms in serde's messages.
const PLAIN_WORDS: [(&str, &str); 3] = [
    ("expected a sequence", "expected a list in [brackets]"),
    ("invalid type: sequence", "invalid type: list"),
    ("invalid type: map", "invalid type: table"),
];

/// A mistake in a scenario, with its file and line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ScenarioError {
    name: String,
    line: Option<usize>,
    /// It is safe to print, and may have several lines.
    pub(crate) cause: String,
    /// The file may be right, but the ROM is not on this machine.
    pub(crate) lacks_rom: bool,
}

#[derive(Debug)]
pub(crate) struct ScenarioFile {
    /// The path, with `/` between folders on every system.
    pub(crate) name: String,
    pub(super) path: PathBuf,
    pub(crate) text: String,
    /// The offset of each line break.
    line_ends: Vec<usize>,
    pub(crate) keys: Keys,
}

impl ScenarioFile {
    pub(crate) fn read(path: &Path) -> Result<Self, ScenarioError> {
        let mut file = Self {
            name: name_of(path),
            path: path.into(),
            text: String::new(),
            line_ends: Vec::new(),
            keys: Keys::default(),
        };
        file.text = read_text(path).map_err(|error| file.error(None, error))?;
        file.line_ends = file.text.match_indices('\n').map(|(offset, _)| offset).collect();
        let table = DeTable::parse(&file.text).map_err(|error| file.toml_error(&error))?;
        if let Some((offset, cause)) = layout::first_mistake(table.get_ref()) {
            return Err(file.error(Some(offset), cause));
        }
        drop(table);
        file.keys = toml::from_str(&file.text).map_err(|error| file.toml_error(&error))?;
        file.check_shape()?;
        Ok(file)
    }

    /// Whether a TOML file is well formed, but has nothing of a scenario.
    pub(crate) fn is_something_else(path: &Path) -> bool {
        let table = read_text(path).ok().and_then(|text| text.parse::<toml::Table>().ok());
        let is_scenario_key =
            |key: &String| SCENARIO_KEYS.contains(&key.to_ascii_lowercase().as_str());
        table.is_some_and(|table| !table.keys().any(is_scenario_key))
    }

    /// What its paths are relative to.
    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub(crate) fn clock(&self) -> Clock {
        if self.keys.frames.is_some() { Clock::Frames } else { Clock::Ticks }
    }

    /// Blames the line that holds the byte at `offset`, or else the whole file.
    pub(crate) fn error(&self, offset: Option<usize>, cause: impl Display) -> ScenarioError {
        let lines: Vec<String> = cause.to_string().lines().map(printable).collect();
        let line = offset.map(|offset| self.line_at(offset));
        ScenarioError { name: self.name.clone(), line, cause: lines.join("\n"), lacks_rom: false }
    }

    pub(super) fn line_at(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    /// Refuses an empty path, and one in which TOML has taken `\n` or `\t` for an escape.
    pub(super) fn check_path(&self, path: &str, offset: usize) -> Result<(), ScenarioError> {
        if path.contains(char::is_control) {
            Err(self.error(Some(offset), BACKSLASH_HINT))
        } else if path.is_empty() {
            Err(self.error(Some(offset), "expected a file's name"))
        } else {
            Ok(())
        }
    }

    fn toml_error(&self, error: &toml::de::Error) -> ScenarioError {
        let offset = error.span().map(|span| span.start);
        let line = offset.and_then(|offset| self.text.lines().nth(self.line_at(offset) - 1));
        let plain = |text: String, (word, plain): &(&str, &str)| text.replace(word, plain);
        let message = PLAIN_WORDS.iter().fold(error.message().to_owned(), plain);
        let hint = HINTS.iter().find(|hint| line.is_some_and(|it| it.contains(hint.0)));
        self.error(offset, hint.map(|(_, hint)| format!("{message} ({hint})")).unwrap_or(message))
    }
}

impl ScenarioError {
    /// Adds which combination of a sweep it is about.
    pub(crate) fn with(mut self, combination: &str) -> Self {
        self.cause += &format!(" (with {combination})");
        self
    }
}

impl Display for ScenarioError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", self.name, self.cause)
    }
}

pub(crate) fn name_of(path: &Path) -> String {
    let plain: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    shown(&plain).replace(std::path::MAIN_SEPARATOR, "/")
}
