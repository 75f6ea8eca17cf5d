//! What `nearest(KIND).FIELD` means while there is no object of that kind.

use mdspiral_game::expression::{Binary, Expression, Unary};

use crate::objects::Question;
use crate::watch::{Source, Watch};

/// Makes each comparison false while an object that it needs is missing.
pub(crate) fn guard_comparisons(expression: Expression<Watch>) -> Expression<Watch> {
    match expression {
        Expression::Binary(operator, _) if operator.is_comparison() => {
            counts_needed(&expression).into_iter().fold(expression, |guarded, count| {
                Expression::Binary(Binary::And, Box::new([count, guarded]))
            })
        }
        Expression::Binary(operator, sides) => {
            Expression::Binary(operator, Box::new(sides.map(guard_comparisons)))
        }
        Expression::Unary(operator, inner) => {
            Expression::Unary(operator, Box::new(guard_comparisons(*inner)))
        }
        leaf => leaf,
    }
}

/// Leaves a value undefined while an object that it needs is missing, so that no poke writes it.
pub(crate) fn guard_value(expression: Expression<Watch>) -> Expression<Watch> {
    let not = |inner| Expression::Unary(Unary::Not, Box::new(inner));
    counts_needed(&expression).into_iter().fold(expression, |guarded, count| {
        Expression::Binary(Binary::Divide, Box::new([guarded, not(not(count))]))
    })
}

fn counts_needed(expression: &Expression<Watch>) -> Vec<Expression<Watch>> {
    let counts = expression.operands().into_iter().filter_map(|watch| count_behind(&watch.source));
    counts.map(Expression::Operand).collect()
}

fn count_behind(source: &Source) -> Option<Watch> {
    match source {
        Source::Objects(search, Question::Nearest(_)) => Some(Watch::plain(
            &format!("count({})", search.text),
            Source::Objects(search.clone(), Question::Count),
        )),
        Source::Previous(inner) => count_behind(inner).map(|count| count.on_previous_row()),
        _ => None,
    }
}
