//! The one language of conditions, addresses, a profile's names and a sweep's `{braces}`.
//!
//! A text is parsed into a [`Formula`], which needs no game. Whoever knows what its terms stand
//! for then [binds](Expression::bind) them, and evaluates the result.

mod operators;
mod parser;
mod tokens;

pub use operators::{Binary, Unary};

use crate::syntax::Cause;

/// Why an expression may have no value.
pub const UNDEFINED: &str =
    "it divides by zero, outgrows 64 bits or needs an object that is missing";

/// Integer arithmetic over operands of any kind. Zero is false.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expression<Operand> {
    /// A number.
    Number(i64),
    /// A value that comes from elsewhere.
    Operand(Operand),
    /// An operator on one value.
    Unary(Unary, Box<Self>),
    /// An operator on two.
    Binary(Binary, Box<[Self; 2]>),
}

/// An expression as it was written.
pub type Formula = Expression<Term>;

/// An operand as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    /// Its text without spaces, for messages.
    pub text: String,
    /// What it asks for.
    pub form: Form,
}

/// The kinds of [`Term`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    /// `rings`
    Name,
    /// `u8[player+$22]`
    Memory {
        /// What stands before the bracket.
        type_name: String,
        /// What stands inside.
        address: Box<Formula>,
    },
    /// `prev(x_vel)`
    Previous(Box<Formula>),
    /// `count(badnik)`
    Count {
        /// A name or a number.
        kind: String,
    },
    /// `nearest(badnik).x`
    Nearest {
        /// A name or a number.
        kind: String,
        /// What follows the dot.
        field: String,
    },
}

/// A lone number: decimal, or hexadecimal after `$` or `0x`.
pub fn number<T: TryFrom<i64>>(text: &str) -> Option<T> {
    tokens::number(text.trim())?.ok()?.try_into().ok()
}

impl Formula {
    /// Reads a text.
    pub fn parse(text: &str) -> Result<Self, Cause> {
        parser::parse(text)
    }

    /// Its value before any game runs, when only names may stand in it.
    pub fn constant<E: From<Cause>>(
        &self,
        mut value_of: impl FnMut(&str) -> Result<i64, E>,
    ) -> Result<i64, E> {
        let numbers = self.bind(&mut |term: &Term| match term.form {
            Form::Name => value_of(&term.text).map(Expression::<()>::Number),
            _ => Err(format!("`{}` is not known before the game runs", term.text).into()),
        })?;
        numbers.evaluate(&|()| None).ok_or_else(|| Cause::from(UNDEFINED).into())
    }
}

impl<Operand> Expression<Operand> {
    /// The same arithmetic, with each operand replaced.
    pub fn bind<Bound, E>(
        &self,
        replace: &mut impl FnMut(&Operand) -> Result<Expression<Bound>, E>,
    ) -> Result<Expression<Bound>, E> {
        Ok(match self {
            Self::Number(value) => Expression::Number(*value),
            Self::Operand(operand) => replace(operand)?,
            Self::Unary(operator, inner) => {
                Expression::Unary(*operator, Box::new(inner.bind(replace)?))
            }
            Self::Binary(operator, sides) => {
                let sides = [sides[0].bind(replace)?, sides[1].bind(replace)?];
                Expression::Binary(*operator, Box::new(sides))
            }
        })
    }

    /// `None` if an operand that counts has no value, or the result is [`UNDEFINED`].
    pub fn evaluate(&self, value_of: &impl Fn(&Operand) -> Option<i64>) -> Option<i64> {
        match self {
            Self::Number(value) => Some(*value),
            Self::Operand(operand) => value_of(operand),
            Self::Unary(operator, inner) => operator.apply(inner.evaluate(value_of)?),
            Self::Binary(operator, sides) => match (operator, sides[0].evaluate_side(value_of)?) {
                (Binary::And, 0) => Some(0),
                (Binary::Or, left) if left != 0 => Some(1),
                (_, left) => operator.apply(left, sides[1].evaluate_side(value_of)?),
            },
        }
    }

    /// Half of all sides are leaves, which need no call.
    #[inline(always)]
    fn evaluate_side(&self, value_of: &impl Fn(&Operand) -> Option<i64>) -> Option<i64> {
        match self {
            Self::Number(value) => Some(*value),
            Self::Operand(operand) => value_of(operand),
            _ => self.evaluate(value_of),
        }
    }

    /// Its operands, once each, from left to right.
    pub fn operands(&self) -> Vec<&Operand>
    where
        Operand: PartialEq,
    {
        let mut found = Vec::new();
        let mut pending = vec![self];
        while let Some(expression) = pending.pop() {
            match expression {
                Self::Operand(operand) if !found.contains(&operand) => found.push(operand),
                Self::Number(_) | Self::Operand(_) => {}
                Self::Unary(_, inner) => pending.push(inner),
                Self::Binary(_, sides) => pending.extend(sides.iter().rev()),
            }
        }
        found
    }
}

#[cfg(test)]
mod tests;
