//! What an expression is worth.

use std::rc::Rc;

use crate::dialect::Dialect;
use crate::problem::{Outcome, bail};
use crate::text::bytes_of;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Integer(i64),
    /// Always finite.
    Float(f64),
    Text(Rc<str>),
    /// Only as an argument of an AS function, which may ask `symtype` about it.
    Register,
    /// Depends on a symbol that has no value yet.
    Unknown,
}

/// The byte that each character of a string assembles to.
#[derive(Clone)]
pub(crate) struct Charset(pub(crate) [u8; 256]);

impl Default for Charset {
    fn default() -> Charset {
        Charset(std::array::from_fn(|code| code as u8))
    }
}

impl Charset {
    pub(crate) fn encode(&self, text: &str) -> impl Iterator<Item = u8> {
        bytes_of(text).map(|byte| self.0[usize::from(byte)])
    }
}

impl Value {
    pub(super) fn truth(holds: bool, dialect: Dialect) -> Value {
        Value::Integer(if dialect == Dialect::As { holds.into() } else { -i64::from(holds) })
    }

    pub(super) fn float(number: f64) -> Outcome<Value> {
        if !number.is_finite() {
            bail!("the result is not a finite number");
        }
        Ok(Value::Float(number))
    }

    /// A string of up to four characters counts as the number that they spell.
    pub(crate) fn integer(&self, charset: &Charset) -> Outcome<Option<i64>> {
        match self {
            Value::Integer(number) => Ok(Some(*number)),
            Value::Unknown => Ok(None),
            Value::Text(text) if text.chars().count() <= size_of::<u32>() => {
                Ok(Some(charset.encode(text).fold(0, |number, byte| number << 8 | i64::from(byte))))
            }
            Value::Text(text) => bail!("expected a number, found the string \"{text}\""),
            Value::Register => bail!("expected a number, found a register"),
            Value::Float(number) => bail!("expected a whole number, found {number:?}"),
        }
    }

    pub(super) fn real(&self, charset: &Charset) -> Outcome<f64> {
        match self {
            Value::Float(number) => Ok(*number),
            _ => Ok(self.integer(charset)?.unwrap_or(0) as f64),
        }
    }

    pub(crate) fn text(&self) -> Outcome<Rc<str>> {
        match self {
            Value::Text(text) => Ok(text.clone()),
            Value::Unknown => Ok("".into()),
            _ => bail!("expected a string in quotes, found a number"),
        }
    }
}
