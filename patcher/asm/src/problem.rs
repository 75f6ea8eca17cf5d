//! What is wrong with a line, before it is reported.

use crate::token::{Span, Token};

pub(crate) type Outcome<T = ()> = Result<T, Problem>;

/// A line of a file, and the macro call that brought the assembler there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Location {
    pub(crate) file: u32,
    /// From 1; 0 for what comes from the options.
    pub(crate) line: u32,
    /// The call's number among those of the pass.
    pub(crate) call: Option<u32>,
}

/// Boxed, because nearly every function of the assembler may return one.
#[derive(Clone, Debug)]
pub(crate) struct Problem(pub(crate) Box<Details>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Details {
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    /// What to underline; the whole statement if there is none.
    pub(crate) span: Option<Span>,
    /// The line that has defined the name before.
    pub(crate) first_definition: Option<Location>,
    /// A word, and where to look for what it was meant to be. The search waits for the last pass.
    pub(crate) misspelt: Option<(String, Vocabulary)>,
    pub(crate) kind: ProblemKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ProblemKind {
    #[default]
    Plain,
    /// A name has no definition, as far as the source has been read.
    MissingName,
    /// A file is not there, which makes many other errors follow.
    MissingFile,
    /// Going on would be pointless or endless.
    Fatal,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Vocabulary {
    Symbols,
    Operations,
    Z80Operations,
}

impl Problem {
    pub(crate) fn new(message: impl Into<String>) -> Problem {
        Problem(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Problem {
        self.0.help = Some(help.into());
        self
    }

    /// Points at a part of the line, unless the problem points at a smaller one already.
    pub(crate) fn at(mut self, span: impl Into<Span>) -> Problem {
        self.0.span = self.0.span.or(Some(span.into()).filter(|span| !span.range().is_empty()));
        self
    }

    pub(crate) fn first_defined_at(mut self, location: Location) -> Problem {
        self.0.first_definition = Some(location);
        self
    }

    pub(crate) fn misspelt(mut self, word: Token, vocabulary: Vocabulary) -> Problem {
        self.0.misspelt = Some((word.to_string(), vocabulary));
        self
    }

    pub(crate) fn of_kind(mut self, kind: ProblemKind) -> Problem {
        self.0.kind = kind;
        self
    }

    pub(crate) fn fatal(self) -> Problem {
        self.of_kind(ProblemKind::Fatal)
    }
}

/// Returns a [`Problem`] with a formatted message, which may point at a token: `bail!(at name, "...")`.
macro_rules! bail {
    (at $span:expr, $($message:tt)*) => {
        return Err($crate::problem::Problem::new(format!($($message)*)).at($span))
    };
    ($($message:tt)*) => { return Err($crate::problem::Problem::new(format!($($message)*))) };
}
pub(crate) use bail;
