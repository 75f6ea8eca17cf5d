//! Expressions whose names have been looked up in a game.

use mdspiral_game::expression::Expression;

use crate::row::Row;
use crate::variable::Variable;
use crate::watch::{Source, Watch};

/// An expression over watches, from [`Session::condition`](crate::Session::condition).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    /// What the user wrote.
    pub text: String,
    /// What it computes.
    pub expression: Expression<Watch>,
}

/// `rings = 50`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    /// What is written.
    pub variable: Variable,
    /// With what. Its text is that of the whole assignment.
    pub value: Condition,
}

impl Condition {
    /// Its value on a row. It has none if it divides by zero or outgrows 64 bits.
    pub fn value(&self, row: &Row) -> Option<i64> {
        self.expression.evaluate(&|watch| row.get(&watch.source))
    }

    /// Whether it has a value on a row, and that is not zero.
    pub fn holds(&self, row: &Row) -> bool {
        self.value(row).is_some_and(|value| value != 0)
    }

    /// What it reads, once each, from left to right.
    pub fn watches(&self) -> Vec<&Watch> {
        self.expression.operands()
    }

    /// What it reads on a row: `score = 0, x_vel = 1524 (5.953 px/tick)`.
    pub fn describe_values(&self, row: &Row) -> String {
        self.describe_with(|source| row.get(source))
    }

    pub(crate) fn describe_with(&self, read: impl Fn(&Source) -> Option<i64>) -> String {
        let values = self.watches().into_iter().filter_map(|watch| {
            Some(format!("{} = {}", watch.name, watch.unit.describe(read(&watch.source)?)))
        });
        values.collect::<Vec<_>>().join(", ")
    }
}
