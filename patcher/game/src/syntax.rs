//! Mistakes in the short texts that users type: scripts, watches, conditions.

use mdspiral_formats::printable;

use crate::spelling::most_similar;

/// More names than this are too many to list in a message.
const MAX_LISTED_NAMES: usize = 24;
/// How much of a long text a message repeats.
const MAX_QUOTED_CHARACTERS: usize = 80;

/// A pad script, watch, condition or the like that cannot be understood.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", printable(message))]
pub struct SyntaxError {
    message: String,
}

/// What is wrong with a text, before it is known what the text was meant to be.
pub type Cause = String;

impl SyntaxError {
    /// Quotes the `text` that was meant as a `what`.
    pub fn new(what: &str, text: &str, cause: impl Into<Cause>) -> Self {
        let mut text = text.to_owned();
        if let Some((cut, _)) = text.char_indices().nth(MAX_QUOTED_CHARACTERS) {
            text.replace_range(cut.., "...");
        }
        Self::whole(format!("{what} `{text}`: {}", cause.into()))
    }

    /// For a cause that already quotes the text.
    pub fn whole(message: Cause) -> Self {
        Self { message }
    }
}

/// Says that there is no `kind` called `name`, and what there is instead.
pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Cause {
    let known: Vec<&str> = known.into_iter().collect();
    let hint = match most_similar(name, known.iter().copied()) {
        Some(other) => format!("; did you mean `{other}`?"),
        None if known.is_empty() || known.len() > MAX_LISTED_NAMES => String::new(),
        None => format!("; the choices are {}", known.join(", ")),
    };
    format!("unknown {kind} `{name}`{hint}")
}

/// Finds `name` in a table, whatever its letter case.
pub fn choose<T: Copy>(kind: &str, name: &str, table: &[(&str, T)]) -> Result<T, Cause> {
    let found = table.iter().find(|(other, _)| other.eq_ignore_ascii_case(name.trim()));
    found.map(|&(_, value)| value).ok_or_else(|| unknown(kind, name, table.iter().map(|row| row.0)))
}

/// Whether `text` can be a name in an expression, in any assembler and in any spreadsheet.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.chars().all(|next| next.is_ascii_alphanumeric() || next == '_')
}
