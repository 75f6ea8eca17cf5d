//! Reading the `[vary]` table.

use std::collections::HashSet;

use mdspiral_game::expression;
use mdspiral_game::syntax::{Cause, is_name};
use toml::Value;

use super::grid::{Axis, Grid, MAX_COMBINATIONS};
use super::rows::MADE_FROM;
use crate::scenario::{ScenarioError, ScenarioFile, in_order, varied_names};

const RESULT_COLUMNS: [&str; 4] = ["pass", "tick", "frame", MADE_FROM];
const FORMS: &str = r#"expected a list such as [56, 60, 64], or a range such as "230..253""#;

pub(super) fn grid(file: &ScenarioFile) -> Result<Grid, ScenarioError> {
    let entries = in_order(&file.keys.vary);
    let Some((_, last)) = entries.last() else {
        return Err(file.error(None, "a sweep needs a [vary] table"));
    };
    if let Some(pin) = file.keys.pins().next() {
        return Err(file.error(Some(pin.span().start), "a sweep checks only its [[expect]] tables"));
    }
    let axes = entries.iter().map(|(name, values)| {
        let blame = |cause| file.error(Some(values.span().start), format!("`{name}`: {cause}"));
        axis(name, values.get_ref()).map_err(blame)
    });
    let grid = Grid::new(axes.collect::<Result<_, _>>()?).ok_or_else(|| {
        let cause = format!("that makes more combinations than the limit of {MAX_COMBINATIONS}");
        file.error(Some(last.span().start), cause)
    })?;
    let (used, mut columns) = (used_names(file), HashSet::new());
    for (name, values) in entries {
        let blame =
            |cause| Err(file.error(Some(values.span().start), format!("`{name}`: {cause}")));
        if !used.contains(name) {
            return blame(format!("nothing uses it; write {{{name}}} where its values should go"));
        }
        if !columns.insert(name.to_ascii_lowercase()) {
            return blame("another name differs from it only in letter case".into());
        }
    }
    Ok(grid)
}

/// The names in braces, in any text outside `[vary]`.
fn used_names(file: &ScenarioFile) -> HashSet<String> {
    let mut keys = file.text.parse::<toml::Table>().unwrap_or_default();
    keys.remove("vary");
    let (mut names, mut pending) = (HashSet::new(), vec![Value::Table(keys)]);
    while let Some(value) = pending.pop() {
        match value {
            Value::String(text) => names.extend(varied_names(&text)),
            Value::Array(list) => pending.extend(list),
            Value::Table(table) => pending.extend(table.into_iter().map(|(_, value)| value)),
            _ => {}
        }
    }
    names
}

fn axis(name: &str, values: &Value) -> Result<Axis, Cause> {
    if !is_name(name) || RESULT_COLUMNS.iter().any(|column| column.eq_ignore_ascii_case(name)) {
        return Err(format!(
            "a name has letters, digits and _, and is none of {}",
            RESULT_COLUMNS.join(", ")
        ));
    }
    let axis = match values {
        Value::Array(list) => Axis::list(name, distinct(list)?),
        Value::Integer(only) => Axis::range(name, *only..=*only),
        Value::String(range) => {
            let (first, last) = range.split_once("..").ok_or(FORMS)?;
            Axis::range(name, signed(first).ok_or(FORMS)?..=signed(last).ok_or(FORMS)?)
        }
        _ => return Err(FORMS.into()),
    };
    if axis.count() == 0 { Err("that is no value at all".into()) } else { Ok(axis) }
}

fn distinct(list: &[Value]) -> Result<Vec<String>, Cause> {
    let mut seen = HashSet::new();
    let texts = list.iter().map(|value| {
        let text = match value {
            Value::String(text) => text.clone(),
            Value::Integer(_) | Value::Boolean(_) => value.to_string(),
            _ => return Err(format!("{value} is neither a whole number nor a text")),
        };
        if seen.insert(text.clone()) { Ok(text) } else { Err(format!("{value} is there twice")) }
    });
    texts.collect()
}

fn signed(text: &str) -> Option<i64> {
    match text.trim().strip_prefix('-') {
        Some(magnitude) => expression::number::<i64>(magnitude)?.checked_neg(),
        None => expression::number(text),
    }
}
