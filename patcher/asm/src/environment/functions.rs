//! The built-in functions whose results depend on their arguments alone.

use super::value::{Charset, Value};
use crate::dialect::Dialect;
use crate::problem::{Outcome, Problem};

/// `None` if there is no such function of that many arguments. `name` is in lower case.
pub(super) fn built_in(
    name: &str,
    arguments: &[Value],
    dialect: Dialect,
    charset: &Charset,
) -> Outcome<Option<Value>> {
    let integer = |value: &Value| Ok::<_, Problem>(value.integer(charset)?.unwrap_or(0));
    let index = |value| Ok::<_, Problem>(usize::try_from(integer(value)?).unwrap_or(0));
    let text = |text: String| Value::Text(text.into());
    Ok(Some(match (name, arguments) {
        ("strlen", [string]) => Value::Integer(string.text()?.chars().count() as i64),
        ("strcmp", [a, b]) => Value::truth(a.text()? == b.text()?, dialect),
        ("stricmp", [a, b]) => Value::truth(a.text()?.eq_ignore_ascii_case(&b.text()?), dialect),
        ("instr", [string, part]) => Value::Integer(position(string, part, 0)? + 1),
        ("instr", [start, string, part]) => {
            Value::Integer(position(string, part, index(start)?.saturating_sub(1))? + 1)
        }
        ("strstr", [string, part]) => Value::Integer(position(string, part, 0)?),
        ("substr", [string, start, length]) => {
            let length = if integer(length)? == 0 { usize::MAX } else { index(length)? };
            text(string.text()?.chars().skip(index(start)?).take(length).collect())
        }
        ("charfromstr", [string, at]) => {
            let at = usize::try_from(integer(at)?).unwrap_or(usize::MAX);
            Value::Integer(string.text()?.chars().nth(at).map_or(-1, |it| it as i64))
        }
        ("lowstring", [string]) => text(string.text()?.to_ascii_lowercase()),
        ("upstring", [string]) => text(string.text()?.to_ascii_uppercase()),
        ("tolower", [code]) => Value::Integer((integer(code)? as u8).to_ascii_lowercase().into()),
        ("toupper", [code]) => Value::Integer((integer(code)? as u8).to_ascii_uppercase().into()),
        ("exprtype", [Value::Integer(_)]) => Value::Integer(0),
        ("exprtype", [Value::Float(_)]) => Value::Integer(1),
        ("exprtype", [_]) => Value::Integer(2),
        ("abs", [Value::Integer(number)]) => Value::Integer(number.wrapping_abs()),
        ("sgn", [number]) => {
            Value::Integer(number.real(charset)?.partial_cmp(&0.0).map_or(0, |it| it as i64))
        }
        ("int", [number]) => Value::Integer(number.real(charset)?.floor() as i64),
        ("bitcnt", [number]) => Value::Integer(integer(number)?.count_ones().into()),
        ("firstbit", [number]) => {
            Value::Integer(bit_number(integer(number)? & integer(number)?.wrapping_neg()))
        }
        ("lastbit", [number]) => Value::Integer(bit_number(integer(number)?)),
        ("sqrt", [number]) if dialect == Dialect::Asm68k => {
            Value::Integer(integer(number)?.max(0).isqrt())
        }
        (_, [number])
            if dialect == Dialect::As
                && let Some(function) = real_function(name) =>
        {
            Value::float(function(number.real(charset)?))?
        }
        _ => return Ok(None),
    }))
}

fn real_function(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "abs" => f64::abs,
        "sqrt" => f64::sqrt,
        "sin" => f64::sin,
        "cos" => f64::cos,
        "tan" => f64::tan,
        "asin" => f64::asin,
        "acos" => f64::acos,
        "atan" => f64::atan,
        "exp" => f64::exp,
        "ln" => f64::ln,
        "log" => f64::log10,
        "ld" => f64::log2,
        _ => return None,
    })
}

/// The highest bit that is set, or -1.
fn bit_number(number: i64) -> i64 {
    (number as u64).checked_ilog2().map_or(-1, i64::from)
}

/// Where `part` first occurs at or after character `start`, counted from 0; or -1.
fn position(string: &Value, part: &Value, start: usize) -> Outcome<i64> {
    let tail: String = string.text()?.chars().skip(start).collect();
    Ok(tail.find(&*part.text()?).map_or(-1, |at| (start + tail[..at].chars().count()) as i64))
}
