//! Showing how close a condition came to being true.

use std::ops::RangeInclusive;

use mdspiral_game::expression::{Binary, Expression, Unary};
use mdspiral_run::{Condition, Row, StepFailure, Timeline};

use crate::failure::Failure;

/// Explains a step that did not end.
pub fn explain_step_failure(timeline: &Timeline, failure: &StepFailure) -> Failure {
    let details =
        failure.wait.as_ref().map(|(until, times)| explain_near_miss(timeline, until, times));
    Failure::new(&failure.summary, details.unwrap_or_default(), Some(failure.time))
}

/// Lines on a condition that is false in all of `times`: its values on the row that came closest
/// and on the last, and when it is first true at another time.
pub fn explain_near_miss(
    timeline: &Timeline,
    condition: &Condition,
    times: &RangeInclusive<u64>,
) -> String {
    let mut closest: Option<Closest> = None;
    let (mut last, mut true_elsewhere) = (None, None);
    for row in timeline.rows() {
        if !times.contains(&row.time()) {
            true_elsewhere = true_elsewhere.or(condition.holds(&row).then_some(row.time()));
            continue;
        }
        let miss = miss(&condition.expression, true, &|watch| row.read(watch));
        match &mut closest {
            Some(best) if best.miss <= miss => best.ties += u64::from(best.miss == miss),
            _ => closest = Some(Closest { miss, row: row.clone(), ties: 0 }),
        }
        last = Some(row);
    }
    let (clock, mut lines) = (timeline.now().clock().name(), String::new());
    if let Some((Closest { row, ties, .. }, last)) = closest.zip(last) {
        let [values, last_values] = [&row, &last].map(|row| condition.describe_values(row));
        let ties = if ties == 0 { String::new() } else { format!(" (and {ties} more)") };
        lines += &format!("  closest at {clock} {}{ties}: {values}\n", row.time());
        if values != last_values {
            lines += &format!("  in the end, at {clock} {}: {last_values}\n", last.time());
        }
    }
    lines.extend(true_elsewhere.map(|time| format!("  it is true at {clock} {time}\n")));
    lines
}

struct Closest {
    miss: f64,
    row: Row,
    /// How many later rows came just as close.
    ties: u64,
}

/// How far an expression is from being true, or false if `wanted` is. 0 means that it is.
///
/// Each comparison that is wrong adds 1, and less than 1 more for the gap between its sides.
fn miss<Operand>(
    expression: &Expression<Operand>,
    wanted: bool,
    read: &impl Fn(&Operand) -> Option<i64>,
) -> f64 {
    let gap = match expression {
        Expression::Unary(Unary::Not, inner) => return miss(inner, !wanted, read),
        Expression::Binary(operator @ (Binary::And | Binary::Or), sides) => {
            let [left, right] = sides.each_ref().map(|side| miss(side, wanted, read));
            let needs_both = (*operator == Binary::And) == wanted;
            return if needs_both { left + right } else { left.min(right) };
        }
        _ if expression.evaluate(read).is_some_and(|it| (it != 0) == wanted) => return 0.0,
        Expression::Binary(operator, sides) if is_comparison(*operator) => {
            let [left, right] = sides.each_ref().map(|side| side.evaluate(read));
            left.zip(right).map(|(left, right)| left.abs_diff(right))
        }
        _ => expression.evaluate(read).map(i64::unsigned_abs),
    };
    // The logarithm keeps a position's large raw numbers from drowning a velocity's small ones.
    1.0 + (gap.unwrap_or(u64::MAX) as f64).ln_1p() / 64.0
}

fn is_comparison(operator: Binary) -> bool {
    use Binary::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    matches!(operator, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
}

#[cfg(test)]
mod tests {
    use mdspiral_game::expression::{Formula, Term};

    use super::*;

    #[test]
    fn the_closest_value_is_found_for_each_form_of_condition() {
        for (text, closest) in [
            ("x > 99", 9),
            ("x < -5", 0),
            ("x * 3 == 13", 4),
            ("!(x + 1)", 0),
            ("!(x < 20)", 9),
            ("x > 99 || x < -2", 0),
            ("x == 6 && x > 1000000", 6),
            ("!(x != 3 || x < 50)", 3),
            ("10 / x > 99", 1),
        ] {
            let formula = Formula::parse(text).unwrap();
            let miss_at = |x: i64| miss(&formula, true, &|_: &Term| Some(x));
            let found = (0..10).min_by(|&one, &other| miss_at(one).total_cmp(&miss_at(other)));
            assert_eq!(found, Some(closest), "{text}");
        }
    }
}
