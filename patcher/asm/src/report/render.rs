//! Turning the reports of the last pass into diagnostics, with their source lines and hints.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Report, Reports, excerpt};
use crate::diagnostics::{Diagnostic, Diagnostics, Excerpt, Place, Severity, shown};
use crate::dialect::Dialect;
use crate::limits;
use crate::problem::{Location, ProblemKind, Vocabulary};
use crate::source::Sources;
use crate::syntax::{Statement, strip_comment};
use crate::token::Token;

/// Comparing a name with every symbol is slow, and nobody reads further.
const REPORTS_WITH_SUGGESTIONS: usize = 50;
/// How many macro calls to show at each end of a long chain.
const SHOWN_CALLS: usize = 3;

impl Reports {
    /// `suggest` gives the word that a misspelt one was probably meant to be.
    pub(crate) fn render(
        &self,
        sources: &Sources,
        dialect: Dialect,
        suggest: &dyn Fn(&str, Vocabulary) -> Option<String>,
    ) -> Diagnostics {
        let renderer = Renderer { reports: self, sources, dialect };
        let mut seen = FxHashSet::default();
        let worth_showing = self.worth_showing().into_iter().filter(|report| {
            let location = report.position.location;
            let lines = (Location { call: None, ..location }, self.outermost_of(location));
            seen.insert((lines, &report.details.message))
        });
        let items = worth_showing.enumerate().map(|(index, report)| {
            let misspelt = report.details.misspelt.as_ref();
            let suggestion = misspelt
                .filter(|_| index < REPORTS_WITH_SUGGESTIONS)
                .and_then(|(word, vocabulary)| suggest(word, *vocabulary));
            renderer.diagnostic(report, suggestion)
        });
        let errors = self.reports.iter().filter(|it| it.severity == Severity::Error).count();
        let is_cut_short = self.reports.len() == limits::REPORTS && self.error_count > errors;
        Diagnostics {
            items: items.collect(),
            truncated: is_cut_short && self.missing_files.is_empty(),
        }
    }

    /// A missing file leaves names undefined, and whatever lies below it in doubt. So the missing
    /// files come first, and then only the errors above them that are about something else.
    fn worth_showing(&self) -> Vec<&Report> {
        if self.missing_files.is_empty() {
            return self.lasting.iter().chain(&self.reports).collect();
        }
        let above =
            self.reports.iter().take_while(|it| it.details.kind != ProblemKind::MissingFile);
        let independent = above.filter(|report| {
            report.severity == Severity::Error && report.details.kind == ProblemKind::Plain
        });
        self.missing_files.iter().chain(independent).collect()
    }
}

struct Renderer<'r> {
    reports: &'r Reports,
    sources: &'r Sources<'r>,
    dialect: Dialect,
}

impl Renderer<'_> {
    fn diagnostic(&self, report: &Report, suggestion: Option<String>) -> Diagnostic {
        let Report { severity, position, details } = report;
        let excerpt = self.excerpt(position.location, |code| match details.span {
            Some(span) => excerpt::origin(span, &position.text, code, self.dialect),
            None => excerpt::whole(code),
        });
        let expansion = excerpt.as_ref().zip(details.span).and_then(|(written, span)| {
            let expanded = cut(written.place.clone(), &position.text, span.range());
            (expanded.parts[1] != written.parts[1]).then(|| ("it expands to".to_owned(), expanded))
        });
        let first_definition = details.first_definition.and_then(|location| {
            Some(("first defined here".to_owned(), self.field(location, |it| it.label)?))
        });
        let notes = expansion.into_iter().chain(first_definition);
        let help = suggestion.map(|word| format!("did you mean `{word}`?"));
        Diagnostic {
            severity: *severity,
            message: shown(&details.message),
            excerpt,
            notes: notes.chain(self.call_notes(position.location)).collect(),
            help: help.as_ref().or(details.help.as_ref()).map(|help| shown(help)),
        }
    }

    fn call_notes(&self, location: Location) -> Vec<(String, Excerpt)> {
        let call = |location: Location| location.call.map(|it| &self.reports.calls[it as usize]);
        let calls: Vec<_> = std::iter::successors(call(location), |it| call(it.from)).collect();
        let hidden = SHOWN_CALLS..calls.len().saturating_sub(SHOWN_CALLS);
        let kept = calls.iter().enumerate().filter(|(index, _)| !hidden.contains(index));
        let notes = kept.filter_map(|(index, call)| {
            let skipped = match index == hidden.end && !hidden.is_empty() {
                true => format!("{} calls further out, ", hidden.len()),
                false => String::new(),
            };
            let note = shown(&format!("{skipped}in the macro `{}`, called here", call.name));
            Some((note, self.field(call.from, |it| Some(it.name))?))
        });
        notes.collect()
    }

    /// A line with one of its fields underlined.
    fn field(
        &self,
        location: Location,
        choose: for<'t> fn(Statement<'t>) -> Option<Token<'t>>,
    ) -> Option<Excerpt> {
        self.excerpt(location, |code| {
            let field = choose(Statement::parse(code, self.dialect));
            field.map_or_else(|| excerpt::whole(code), |field| field.span.range())
        })
    }

    /// A line as it was written. `underline` is given its code.
    fn excerpt(
        &self,
        location: Location,
        underline: impl FnOnce(&str) -> Range<usize>,
    ) -> Option<Excerpt> {
        let place = Place { file: self.sources.path(location)?, line: location.line };
        let line = self.sources.text(location);
        Some(cut(place, line, underline(strip_comment(line, self.dialect))))
    }
}

fn cut(place: Place, line: &str, underlined: Range<usize>) -> Excerpt {
    let parts = [&line[..underlined.start], &line[underlined.clone()], &line[underlined.end..]];
    Excerpt { place, parts: parts.map(shown) }
}
