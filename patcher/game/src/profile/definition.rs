//! The values in a profile: how a name is defined, and ranges of addresses.

use std::ops::Range;

use serde::Deserialize;

use crate::address::{on_bus, to_32_bits};
use crate::expression::{Formula, number};
use crate::signature::Signature;

/// Where the value of one of a profile's names comes from.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) struct Definition {
    /// What symbol files call it. They are asked first.
    pub(crate) symbols: Vec<String>,
    /// The value itself, or with signatures the address at which they must match.
    pub(crate) at: Option<Formula>,
    /// Alternatives, of which the first with a single result counts.
    pub(crate) signatures: Vec<Signature>,
    /// The value if no signature has a result.
    pub(crate) otherwise: Option<Formula>,
}

impl Definition {
    /// Whether it names a place to hook in the middle of a routine.
    pub(crate) fn is_inner_place(&self) -> bool {
        self.signatures.iter().any(Signature::marks_inner_place)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    at: Option<toml::Value>,
    find: Option<toml::Value>,
    otherwise: Option<toml::Value>,
    symbols: Option<toml::Value>,
}

impl TryFrom<toml::Value> for Definition {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let table = match value {
            toml::Value::Table(_) => value.try_into().map_err(|e| e.message().to_owned())?,
            _ => Table { at: Some(value), find: None, otherwise: None, symbols: None },
        };
        let at = table.at.map(formula).transpose()?;
        let signatures: Vec<Signature> =
            texts(table.find)?.iter().map(|text| text.parse()).collect::<Result<_, _>>()?;
        if at.is_none() {
            signatures.iter().try_for_each(check_searchable)?;
        }
        let otherwise = table.otherwise.map(formula).transpose()?;
        Ok(Self { symbols: texts(table.symbols)?, at, signatures, otherwise })
    }
}

pub(super) fn check_searchable(signature: &Signature) -> Result<(), String> {
    if signature.fixed_start().is_empty() {
        return Err("a signature without `at` must start with four hexadecimal digits".to_owned());
    }
    Ok(())
}

fn formula(value: toml::Value) -> Result<Formula, String> {
    match value {
        toml::Value::String(text) => Formula::parse(&text).map_err(|e| format!("{text:?}: {e}")),
        toml::Value::Integer(number) => to_32_bits(number).map(|_| Formula::Number(number)),
        other => {
            Err(format!("expected a number or an expression in quotes, found {}", other.type_str()))
        }
    }
}

/// One string, or a list of them.
fn texts(value: Option<toml::Value>) -> Result<Vec<String>, String> {
    match value {
        None => Ok(Vec::new()),
        Some(toml::Value::String(text)) => Ok(vec![text]),
        Some(list) => list.try_into().map_err(|e| e.message().to_owned()),
    }
}

/// Addresses written as `"$FIRST-$LAST"`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Addresses(pub(crate) Range<u32>);

impl TryFrom<String> for Addresses {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let address = |text: &str| number(text).map(on_bus);
        text.split_once('-')
            .and_then(|(first, last)| Some(address(first)?..address(last)? + 1))
            .filter(|range| !range.is_empty())
            .map(Self)
            .ok_or_else(|| format!("{text:?} is not a range such as \"$FFFF38-$FFFF7F\""))
    }
}
