//! What a column's raw integers mean to a person, as a profile's `[units]` declare it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

/// A fixed-point format and its symbol, written `16.16 px`. The default is a plain number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Unit {
    whole_bits: u32,
    fraction_bits: u32,
    symbol: Arc<str>,
}

/// Units by the names of columns. A `*` at the start of a name stands for any beginning.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "BTreeMap<String, Unit>")]
pub struct Units(BTreeMap<String, Unit>);

impl Unit {
    /// Whether it is a plain number.
    pub fn is_plain(&self) -> bool {
        self.bits() == 0
    }

    /// A raw value in this unit. It is signed: `y` goes below zero above a level's top.
    pub fn convert(&self, raw: i64) -> f64 {
        self.signed(raw) as f64 / (1_u64 << self.fraction_bits) as f64
    }

    /// A raw value without its fraction.
    pub fn whole(&self, raw: i64) -> i32 {
        (self.signed(raw) >> self.fraction_bits) as i32
    }

    /// The raw value of a whole number.
    pub fn raw(&self, whole: i32) -> i64 {
        i64::from(whole) << self.fraction_bits
    }

    /// Such as `px/tick`. A plain number has none.
    pub fn symbol(&self) -> &str {
        &self.symbol
    }

    /// A raw value with its meaning: `1524 (5.953 px/tick)`.
    pub fn describe(&self, raw: i64) -> String {
        match self.is_plain() {
            true => raw.to_string(),
            false => format!("{raw} ({:.3} {})", self.convert(raw), self.symbol),
        }
    }

    fn signed(&self, raw: i64) -> i64 {
        let spare_bits = if self.is_plain() { 0 } else { i64::BITS - self.bits() };
        raw << spare_bits >> spare_bits
    }

    fn bits(&self) -> u32 {
        self.whole_bits + self.fraction_bits
    }
}

impl TryFrom<String> for Unit {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parse = || {
            let (format, symbol) = text.trim().split_once(' ')?;
            let (whole, fraction) = format.split_once('.')?;
            let [whole_bits, fraction_bits] =
                [whole.parse::<u8>().ok()?, fraction.parse().ok()?].map(u32::from);
            let unit = Self { whole_bits, fraction_bits, symbol: symbol.trim().into() };
            [8, 16, 32].contains(&unit.bits()).then_some(unit)
        };
        parse().ok_or_else(|| {
            format!("{text:?} is not a unit such as \"8.8 px/tick\", of 8, 16 or 32 bits in all")
        })
    }
}

impl Units {
    /// The unit of a watch. One of another size than is declared for its name is plain.
    pub fn of_watch(&self, name: &str, bits: u32) -> Unit {
        self.declared(name).filter(|unit| unit.bits() == bits).cloned().unwrap_or_default()
    }

    /// The unit of a column in a file, which does not say the size of its watch. One that is
    /// declared with 32 bits but never leaves 16 was watched without its fraction, and is plain.
    pub fn of_column(&self, name: &str, values: impl IntoIterator<Item = i64>) -> Unit {
        let is_long = values.into_iter().any(|value| value.unsigned_abs() > u16::MAX.into());
        let unit = self.declared(name).filter(|unit| is_long || unit.bits() <= u16::BITS);
        unit.cloned().unwrap_or_default()
    }

    /// Fills in from `base` the names that are not declared here.
    pub(crate) fn or(mut self, base: &Self) -> Self {
        for (name, unit) in &base.0 {
            self.0.entry(name.clone()).or_insert_with(|| unit.clone());
        }
        self
    }

    fn declared(&self, name: &str) -> Option<&Unit> {
        let name = name.to_ascii_lowercase();
        let by_ending = |(start, _)| self.0.get(&format!("*{}", &name[start..]));
        self.0.get(&name).or_else(|| name.char_indices().find_map(by_ending))
    }
}

impl From<BTreeMap<String, Unit>> for Units {
    fn from(units: BTreeMap<String, Unit>) -> Self {
        Self(units.into_iter().map(|(name, unit)| (name.to_ascii_lowercase(), unit)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn units() -> Units {
        toml::from_str("Y = '16.16 px'\n'*_vel' = '8.8 px/tick'").unwrap()
    }

    #[test]
    fn a_unit_holds_for_watches_of_its_size() {
        assert_eq!(units().of_watch("y", 32).describe(0xFFFF_8000), "4294934528 (-0.500 px)");
        assert_eq!(units().of_watch("X_Vel", 16).describe(1524), "1524 (5.953 px/tick)");
        assert_eq!(units().of_watch("y", 16).describe(300), "300");
        assert_eq!(units().of_watch("rings", 16).describe(-3), "-3");
    }

    #[test]
    fn a_column_without_its_fraction_is_plain() {
        assert_eq!(units().of_column("y", [0, 0x1_8000]).convert(0x1_8000), 1.5);
        assert!(units().of_column("y", [0, 900]).is_plain());
    }

    #[test]
    fn only_sizes_that_a_watch_can_have_are_units() {
        for text in ["16.16", "px", "16.15 px", "200.200 px"] {
            assert!(Unit::try_from(text.to_owned()).is_err(), "{text}");
        }
    }
}
