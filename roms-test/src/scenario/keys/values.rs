//! Values that a scenario may write in more than one form.
//!
//! Serde's untagged enums would lose each value's place in the text, so these have visitors.

use std::fmt;

use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use toml::Spanned;

use super::{Field, Shot, Table};

/// A string, or a number or truth value spelt as one.
#[derive(Debug)]
pub(crate) struct Text(pub(crate) String);

/// `"spiral"`, or `{ name = "spiral", turn = 56 }`.
#[derive(Debug)]
pub(crate) enum ModEntry {
    Name(String),
    Table(Table<Text>),
}

/// `screenshot = "end.png"`, or any number of `[[screenshot]]` tables.
pub(super) fn one_or_more_shots<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<Shot>, D::Error> {
    let shots = Spanned::<Shots>::deserialize(deserializer)?;
    let span = shots.span();
    Ok(match shots.into_inner() {
        Shots::File(file) => vec![Shot { file: Spanned::new(span, file), at: None, when: None }],
        Shots::Tables(shots) => shots,
    })
}

/// `[2400, 600]` or `"2400,600"`, as the latter.
pub(super) fn pair<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Field>, D::Error> {
    let pair = Spanned::<Pair>::deserialize(deserializer)?;
    Ok(Some(Spanned::new(pair.span(), Text(pair.into_inner().0))))
}

struct Pair(String);

impl<'de> Deserialize<'de> for Pair {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct PairVisitor;

        impl<'de> Visitor<'de> for PairVisitor {
            type Value = Pair;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("x and y in pixels, as in [2400, 600]")
            }

            fn visit_str<E>(self, text: &str) -> Result<Pair, E> {
                Ok(Pair(text.into()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, parts: A) -> Result<Pair, A::Error> {
                let parts = Vec::<Text>::deserialize(SeqAccessDeserializer::new(parts))?;
                Ok(Pair(Vec::from_iter(parts.into_iter().map(|part| part.0)).join(",")))
            }
        }

        deserializer.deserialize_any(PairVisitor)
    }
}

enum Shots {
    File(Text),
    Tables(Vec<Shot>),
}

impl<'de> Deserialize<'de> for Shots {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ShotsVisitor;

        impl<'de> Visitor<'de> for ShotsVisitor {
            type Value = Shots;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a file's name, or [[screenshot]] tables")
            }

            fn visit_str<E>(self, file: &str) -> Result<Shots, E> {
                Ok(Shots::File(Text(file.into())))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, tables: A) -> Result<Shots, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(tables)).map(Shots::Tables)
            }
        }

        deserializer.deserialize_any(ShotsVisitor)
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TextVisitor;

        impl Visitor<'_> for TextVisitor {
            type Value = Text;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a text in quotes or a whole number")
            }

            fn visit_str<E>(self, text: &str) -> Result<Text, E> {
                Ok(Text(text.into()))
            }

            fn visit_i64<E>(self, number: i64) -> Result<Text, E> {
                Ok(Text(number.to_string()))
            }

            fn visit_bool<E>(self, truth: bool) -> Result<Text, E> {
                Ok(Text(truth.to_string()))
            }
        }

        deserializer.deserialize_any(TextVisitor)
    }
}

impl<'de> Deserialize<'de> for ModEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct EntryVisitor;

        impl<'de> Visitor<'de> for EntryVisitor {
            type Value = ModEntry;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(r#"a mod, as in "spiral" or { name = "spiral", turn = 56 }"#)
            }

            fn visit_str<E>(self, name: &str) -> Result<ModEntry, E> {
                Ok(ModEntry::Name(name.into()))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<ModEntry, A::Error> {
                Table::deserialize(MapAccessDeserializer::new(map)).map(ModEntry::Table)
            }
        }

        deserializer.deserialize_any(EntryVisitor)
    }
}
