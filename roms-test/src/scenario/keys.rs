//! The keys of a scenario file, each with its place in the text.

use std::collections::BTreeMap;
use std::fmt;

use mdspiral_run::Setting;
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, MapAccess, Visitor};
use toml::Spanned;

/// Any value that may hold a sweep's `{expressions}`.
pub(crate) type Field = Spanned<Text>;
pub(crate) type Table<T> = BTreeMap<String, Spanned<T>>;

/// A TOML file with none of these is something else, such as a profile.
pub(super) const TELLING_KEYS: [&str; 8] =
    ["rom", "cartridge", "mods", "input", "ticks", "frames", "golden", "expect"];

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Keys {
    pub(super) rom: Option<Field>,
    pub(super) cartridge: Option<Field>,
    pub(crate) optional: bool,
    pub(super) profile: Option<Field>,
    pub(super) symbols: Option<Field>,
    pub(super) mods: Vec<Spanned<ModEntry>>,
    pub(super) cheats: Vec<Field>,

    pub(super) region: Option<Field>,
    pub(super) mapping: Option<Field>,
    pub(super) pads: Option<Field>,
    pub(super) tmss: Option<Field>,
    pub(super) sram: Option<Field>,
    pub(super) sram_fill: Option<Field>,
    pub(super) snapshot: Option<Field>,
    pub(super) allow: Vec<Field>,

    pub(super) start: Option<Field>,
    pub(super) tick: Option<Field>,
    pub(super) level: Option<Field>,
    pub(super) watch: Table<Text>,
    pub(super) columns: Vec<Field>,

    pub(super) ticks: Option<Field>,
    pub(super) frames: Option<Field>,
    pub(super) input: Option<Field>,
    pub(super) input_file: Option<Field>,
    pub(super) movie: Option<Field>,
    pub(super) poke: Vec<Field>,

    pub(crate) golden: Option<Field>,
    pub(super) tolerance: Table<u64>,
    pub(crate) screenshot: Option<Field>,
    pub(super) expect: Vec<Spanned<Expect>>,
    pub(crate) vary: Table<toml::Value>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Expect {
    pub(super) eventually: Option<Field>,
    pub(super) always: Option<Field>,
    pub(super) never: Option<Field>,
    pub(super) within: Option<Spanned<Vec<Field>>>,
    pub(super) at: Option<Field>,
}

/// A string, or a number or truth value spelt as one.
#[derive(Debug)]
pub(crate) struct Text(pub(super) String);

/// `"spiral"`, or `{ name = "spiral", turn = 56 }`.
#[derive(Debug)]
pub(super) enum ModEntry {
    Name(String),
    Table(Table<Text>),
}

impl Keys {
    /// `ticks` or `frames`.
    pub(super) fn length(&self) -> &Field {
        self.ticks.as_ref().or(self.frames.as_ref()).expect("a scenario has one of them")
    }

    /// `rom` or `cartridge`.
    pub(super) fn game(&self) -> &Field {
        self.rom.as_ref().or(self.cartridge.as_ref()).expect("a scenario has one of them")
    }

    /// The fields that may name a file to read, each with its place.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = (&str, usize)> {
        let mods = self.mods.iter().filter_map(|entry| match entry.get_ref() {
            ModEntry::Name(name) => Some((name.as_str(), entry.span().start)),
            ModEntry::Table(table) => table.get("name").map(placed),
        });
        let game = [&self.rom, &self.cartridge, &self.symbols].into_iter().flatten();
        game.chain(self.companions()).map(placed).chain(mods)
    }

    /// Those of them that are neither the game's ROM and symbols nor a mod.
    pub(super) fn companions(&self) -> impl Iterator<Item = &Field> {
        let fields = [&self.profile, &self.sram, &self.snapshot, &self.input_file, &self.movie];
        fields.into_iter().flatten()
    }

    /// The fields that decide the ROM, each with its place.
    pub(super) fn of_the_rom(&self) -> Vec<(&str, usize)> {
        let files = [&self.rom, &self.cartridge, &self.profile, &self.symbols];
        let mut fields: Vec<_> =
            files.into_iter().flatten().chain(&self.cheats).map(placed).collect();
        for entry in &self.mods {
            match entry.get_ref() {
                ModEntry::Name(name) => fields.push((name, entry.span().start)),
                ModEntry::Table(table) => fields.extend(table.values().map(placed)),
            }
        }
        fields
    }

    /// The fields that decide the console's state when play begins.
    pub(super) fn of_the_boot(&self) -> impl Iterator<Item = (&str, usize)> {
        let files = [&self.sram, &self.snapshot, &self.movie].into_iter().flatten();
        let settings = self.settings().map(|(_, field)| field).chain(self.watch.values());
        files.chain(settings).map(placed).chain(self.of_the_rom())
    }

    /// The fields that a setup takes as they are. The entries of `[watch]` need their names too.
    pub(super) fn settings(&self) -> impl Iterator<Item = (Setting, &Field)> {
        let fields = [
            (Setting::Region, self.region.as_slice()),
            (Setting::Mapping, self.mapping.as_slice()),
            (Setting::Pads, self.pads.as_slice()),
            (Setting::Tmss, self.tmss.as_slice()),
            (Setting::SramFill, self.sram_fill.as_slice()),
            (Setting::Cheat, &self.cheats),
            (Setting::Allow, &self.allow),
            (Setting::Column, &self.columns),
            (Setting::Tick, self.tick.as_slice()),
            (Setting::Start, self.start.as_slice()),
            (Setting::Level, self.level.as_slice()),
        ];
        fields.into_iter().flat_map(|(setting, fields)| fields.iter().map(move |it| (setting, it)))
    }
}

/// A field's text, and its offset in the file.
pub(super) fn placed(field: &Field) -> (&str, usize) {
    (&field.get_ref().0, field.span().start)
}

/// A table's entries as the file has them, not by the alphabet.
pub(crate) fn in_order<T>(table: &Table<T>) -> Vec<(&String, &Spanned<T>)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(_, value)| value.span().start);
    entries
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
