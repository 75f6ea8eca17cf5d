//! A mod's settings: what each allows, and reading a value for it.

use std::fmt;
use std::ops::RangeInclusive;

use mdspiral_game::expression::number;

/// The pad's buttons with their bits, as the games keep them in a byte.
const BUTTONS: [(&str, u8); 8] = [
    ("Up", 0x01),
    ("Down", 0x02),
    ("Left", 0x04),
    ("Right", 0x08),
    ("A", 0x40),
    ("B", 0x10),
    ("C", 0x20),
    ("Start", 0x80),
];

/// A value that the user of a mod can choose.
#[derive(Clone, Debug)]
pub struct Setting {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) allowed: Allowed,
    pub(crate) value: i64,
}

/// The values that a setting takes. It displays as they are declared: `1..16`, `off|on`.
#[derive(Clone, Debug)]
pub enum Allowed {
    /// Any of these whole numbers.
    Numbers(RangeInclusive<i64>),
    /// One of these words. The value is its position in the list.
    Choices(Vec<String>),
    /// One or more of the pad's buttons.
    Buttons,
}

impl Setting {
    /// The name by which it is set.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it does, in the words of the mod's author.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The values that it takes.
    pub fn allowed(&self) -> &Allowed {
        &self.allowed
    }

    /// Its value as a user would write it: the default, unless it has been set.
    pub fn value(&self) -> String {
        match &self.allowed {
            Allowed::Numbers(_) => self.value.to_string(),
            Allowed::Choices(choices) => choices[self.value as usize].clone(),
            Allowed::Buttons => {
                let held = BUTTONS.iter().filter(|(_, bit)| self.value & i64::from(*bit) != 0);
                held.map(|(name, _)| *name).collect::<Vec<_>>().join("+")
            }
        }
    }

    /// The symbols that it defines: itself, and `name_choice` for each choice.
    pub(crate) fn symbols(&self) -> Vec<(String, i64)> {
        let choices =
            if let Allowed::Choices(choices) = &self.allowed { &choices[..] } else { &[] };
        let named = choices.iter().zip(0..).map(|(c, index)| (format!("{}_{c}", self.name), index));
        std::iter::once((self.name.clone(), self.value)).chain(named).collect()
    }
}

impl Allowed {
    pub(crate) fn parse(&self, text: &str) -> Option<i64> {
        let text = text.trim();
        match self {
            Self::Numbers(range) => parse_signed(text).filter(|value| range.contains(value)),
            Self::Choices(choices) => {
                let position =
                    |word: &str| choices.iter().position(|c| c.eq_ignore_ascii_case(word));
                position(text).or_else(|| position(switch_position(text)?)).map(|i| i as i64)
            }
            Self::Buttons => parse_buttons(text).map(i64::from),
        }
    }

    /// Completes "must be …".
    pub(crate) fn explain(&self) -> String {
        match self {
            Self::Numbers(range) => {
                format!("a whole number from {} to {}", range.start(), range.end())
            }
            Self::Choices(choices) => choices.join(" or "),
            Self::Buttons => "one or more buttons, such as A or B+C".to_owned(),
        }
    }
}

impl fmt::Display for Allowed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numbers(range) => write!(f, "{}..{}", range.start(), range.end()),
            Self::Choices(choices) => f.write_str(&choices.join("|")),
            Self::Buttons => f.write_str("buttons"),
        }
    }
}

fn parse_signed(text: &str) -> Option<i64> {
    match text.strip_prefix('-') {
        Some(magnitude) => number::<u32>(magnitude).map(|number| -i64::from(number)),
        None => number::<u32>(text).map(i64::from),
    }
}

/// The other ways to say `on` and `off`, as in a scenario's `bosses = true`.
fn switch_position(text: &str) -> Option<&'static str> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "1" => Some("on"),
        "false" | "no" | "0" => Some("off"),
        _ => None,
    }
}

/// Reads `B+C`, `b,c` or `BC`.
fn parse_buttons(text: &str) -> Option<u8> {
    let bit = |name: &str| BUTTONS.iter().find(|(b, _)| b.eq_ignore_ascii_case(name)).map(|b| b.1);
    let letters = |word: &str| word.chars().try_fold(0, |all, c| Some(all | bit(&c.to_string())?));
    text.split(['+', ',', ' '])
        .try_fold(0, |all, word| Some(all | bit(word).or_else(|| letters(word))?))
        .filter(|all| *all != 0)
}
