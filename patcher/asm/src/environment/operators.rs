//! What the binary operators mean in each dialect.

use std::cmp::Ordering;

use super::value::{Charset, Value};
use crate::dialect::Dialect;
use crate::limits;
use crate::problem::{Outcome, bail};
use crate::syntax::Operator::{self, *};

impl Operator {
    pub(super) fn apply(
        self,
        left: &Value,
        right: &Value,
        dialect: Dialect,
        charset: &Charset,
    ) -> Outcome<Value> {
        match (left, right) {
            (Value::Integer(left), Value::Integer(right)) => {
                self.on_integers(*left, *right, dialect)
            }
            (Value::Unknown, _) | (_, Value::Unknown) => Ok(Value::Unknown),
            (Value::Text(left), Value::Text(right)) if self == Add && dialect == Dialect::As => {
                let joined = format!("{left}{right}");
                limits::check_text(&joined).map(|()| Value::Text(joined.into()))
            }
            (Value::Text(left), Value::Text(right))
                if let Some(holds) = self.compare(left.cmp(right)) =>
            {
                Ok(Value::truth(holds, dialect))
            }
            (Value::Float(_), _) | (_, Value::Float(_)) => {
                self.on_floats(left.real(charset)?, right.real(charset)?, dialect)
            }
            _ => {
                let (left, right) = (left.integer(charset)?, right.integer(charset)?);
                self.on_integers(left.unwrap_or(0), right.unwrap_or(0), dialect)
            }
        }
    }

    /// `None` if this is no comparison.
    fn compare(self, order: Ordering) -> Option<bool> {
        Some(match self {
            Less => order.is_lt(),
            LessOrEqual => order.is_le(),
            Greater => order.is_gt(),
            GreaterOrEqual => order.is_ge(),
            Equal => order.is_eq(),
            NotEqual => order.is_ne(),
            _ => return None,
        })
    }

    fn on_integers(self, left: i64, right: i64, dialect: Dialect) -> Outcome<Value> {
        let count = u32::try_from(right).unwrap_or(u32::MAX);
        let truth = |holds| Ok(Value::truth(holds, dialect));
        let number = match self {
            ShiftLeft => left.unbounded_shl(count),
            ShiftRight if dialect == Dialect::As => left.unbounded_shr(count),
            ShiftRight => (left as u32).unbounded_shr(count).into(),
            And => left & right,
            Or => left | right,
            Xor => left ^ right,
            Power if right < 0 => 0,
            Power => left.wrapping_pow(count),
            Multiply => left.wrapping_mul(right),
            Divide | Remainder if right == 0 => bail!("division by zero"),
            Divide => left.wrapping_div(right),
            Remainder => left.wrapping_rem(right),
            Add => left.wrapping_add(right),
            Subtract => left.wrapping_sub(right),
            LogicalAnd => return truth(left != 0 && right != 0),
            LogicalOr => return truth(left != 0 || right != 0),
            LogicalXor => return truth((left != 0) != (right != 0)),
            _ => return truth(self.compare(left.cmp(&right)) == Some(true)),
        };
        Ok(Value::Integer(dialect.wrap(number)))
    }

    fn on_floats(self, left: f64, right: f64, dialect: Dialect) -> Outcome<Value> {
        Value::float(match self {
            Power => left.powf(right),
            Multiply => left * right,
            Divide => left / right,
            Add => left + right,
            Subtract => left - right,
            _ => match left.partial_cmp(&right).and_then(|order| self.compare(order)) {
                Some(holds) => return Ok(Value::truth(holds, dialect)),
                None => bail!("this operator needs whole numbers"),
            },
        })
    }
}

impl Value {
    pub(crate) fn equals(&self, other: &Value, charset: &Charset) -> Outcome<bool> {
        Ok(Equal.apply(self, other, Dialect::As, charset)? == Value::Integer(1))
    }
}
