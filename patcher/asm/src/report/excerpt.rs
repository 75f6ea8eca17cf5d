//! Finding, in a line as it was written, the part that a span of its expansion came from.

use std::ops::Range;

use crate::dialect::Dialect;
use crate::syntax::Statement;
use crate::token::{Span, Token};

/// The whole of a line's code.
pub(super) fn whole(code: &str) -> Range<usize> {
    Token::line(code).trim().span.range()
}

/// The part of `written` that became `span` of `expanded`.
///
/// The two lines are matched field by field. Within a field that substitution has changed, the
/// answer is the whole field.
pub(super) fn origin(span: Span, expanded: &str, written: &str, dialect: Dialect) -> Range<usize> {
    let span = span.range();
    if expanded == written {
        return span;
    }
    let (after, before) = (fields(expanded, dialect), fields(written, dialect));
    // An argument may hold commas, and then the operands no longer pair up.
    let paired = if after.len() == before.len() { after.len() } else { FIELDS_BEFORE_OPERANDS };
    let origin_of = |position: usize, edge: fn(Range<usize>) -> usize| {
        let mut pairs = after.iter().zip(&before).take(paired).filter_map(|(a, b)| a.zip(*b));
        let (new, old) = pairs
            .find(|(new, _)| (new.span.range().start..=new.span.range().end).contains(&position))?;
        Some(match new.text == old.text {
            true => position - new.span.range().start + old.span.range().start,
            false => edge(old.span.range()),
        })
    };
    match (origin_of(span.start, |it| it.start), origin_of(span.end, |it| it.end)) {
        (Some(start), Some(end)) if start < end => start..end,
        _ => whole(written),
    }
}

const FIELDS_BEFORE_OPERANDS: usize = 3;

fn fields(code: &str, dialect: Dialect) -> Vec<Option<Token<'_>>> {
    let statement = Statement::parse(code, dialect);
    let first: [_; FIELDS_BEFORE_OPERANDS] =
        [statement.label, Some(statement.name), statement.suffix];
    first.into_iter().chain(statement.split().map(Some)).collect()
}
