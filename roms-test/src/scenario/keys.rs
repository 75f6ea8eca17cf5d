//! The keys of a scenario file, each with its place in the text.

mod values;

use std::collections::BTreeMap;

use mdspiral_build::Settings;
use mdspiral_run::Setting;
use serde::Deserialize;
use toml::Spanned;

pub(super) use self::values::ModEntry;
use self::values::{Text, one_or_more_shots, pair};

/// Any value that may hold a sweep's `{expressions}`.
pub(crate) type Field = Spanned<Text>;
pub(crate) type Table<T> = BTreeMap<String, Spanned<T>>;

/// A TOML file with none of these is something else, such as a profile.
pub(super) const SCENARIO_KEYS: [&str; 11] = [
    "rom",
    "source",
    "cartridge",
    "mods",
    "input",
    "step",
    "ticks",
    "frames",
    "golden",
    "screenshot",
    "expect",
];

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Keys {
    pub(super) rom: Option<Field>,
    pub(super) source: Option<Field>,
    pub(super) build: Option<Spanned<Settings>>,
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
    pub(super) exact_refresh: Option<Field>,
    pub(super) border: Option<Field>,
    pub(super) cram_dots: Option<Field>,
    pub(super) sram: Option<Field>,
    pub(super) sram_fill: Option<Field>,
    pub(super) ram_fill: Option<Field>,
    pub(super) snapshot: Option<Field>,
    pub(super) allow: Vec<Field>,

    pub(super) start: Option<Field>,
    pub(super) tick: Option<Field>,
    pub(super) level: Option<Field>,
    #[serde(deserialize_with = "pair")]
    pub(super) position: Option<Field>,
    pub(super) character: Option<Field>,
    pub(super) rings: Option<Field>,
    pub(super) emeralds: Option<Field>,
    pub(super) shield: Option<Field>,
    pub(super) watch: Table<Text>,
    pub(super) columns: Vec<Field>,

    pub(super) ticks: Option<Field>,
    pub(super) frames: Option<Field>,
    pub(super) input: Option<Field>,
    pub(super) input_file: Option<Field>,
    pub(super) movie: Option<Field>,
    pub(super) step: Vec<Spanned<StepKeys>>,
    pub(super) poke: Vec<Field>,

    pub(super) lint: Option<Field>,
    pub(super) golden: Option<Field>,
    pub(super) tolerance: Table<u64>,
    #[serde(deserialize_with = "one_or_more_shots")]
    pub(super) screenshot: Vec<Shot>,
    pub(super) expect: Vec<Spanned<Expect>>,
    pub(crate) vary: Table<toml::Value>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Expect {
    pub(super) eventually: Option<Field>,
    pub(super) always: Option<Field>,
    pub(super) never: Option<Field>,
    pub(super) after: Option<Field>,
    pub(super) within: Option<Spanned<Vec<Field>>>,
    pub(super) at: Option<Field>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct StepKeys {
    pub(super) hold: Option<Field>,
    pub(super) until: Option<Field>,
    pub(super) ticks: Option<Field>,
    pub(super) frames: Option<Field>,
}

/// A `[[screenshot]]`. Without `at` and `when` it is of the run's end.
#[derive(Debug, Deserialize)]
pub(super) struct Shot {
    pub(super) file: Field,
    pub(super) at: Option<Field>,
    pub(super) when: Option<Field>,
}

impl Keys {
    /// `ticks` or `frames`. Without them, the run ends with its steps.
    pub(super) fn length(&self) -> Option<&Field> {
        self.ticks.as_ref().or(self.frames.as_ref())
    }

    /// `rom` or `source`.
    pub(super) fn game_file(&self) -> Option<&Field> {
        self.rom.as_ref().or(self.source.as_ref())
    }

    /// `rom`, `source` or `cartridge`.
    pub(super) fn game(&self) -> &Field {
        self.game_file().or(self.cartridge.as_ref()).expect("a scenario has one of them")
    }

    /// The fields that name a file for `--update` to write.
    pub(crate) fn pins(&self) -> impl Iterator<Item = &Field> {
        self.golden.iter().chain(self.screenshot.iter().map(|shot| &shot.file))
    }

    /// The offsets of the fields that name ticks or frames by their numbers.
    pub(super) fn timed(&self) -> impl Iterator<Item = usize> {
        let expects = self.expect.iter().map(Spanned::get_ref);
        let windows = expects.clone().flat_map(|it| &it.within).map(|it| it.span().start);
        let moments = expects.map(|it| &it.at).chain(self.screenshot.iter().map(|it| &it.at));
        let fields = [&self.input, &self.input_file, &self.movie].into_iter().chain(moments);
        fields.flatten().chain(&self.poke).map(|field| field.span().start).chain(windows)
    }

    /// The fields that hold a condition on rows.
    pub(super) fn conditions(&self) -> impl Iterator<Item = &Field> {
        let expects = self.expect.iter().map(Spanned::get_ref);
        let expects = expects.flat_map(|it| [&it.eventually, &it.always, &it.never, &it.after]);
        let steps = self.step.iter().map(|step| &step.get_ref().until);
        expects.chain(steps).chain(self.screenshot.iter().map(|shot| &shot.when)).flatten()
    }

    /// The fields that may name a file to read, each with its place.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = (&str, usize)> {
        let mods = self.mods.iter().filter_map(|entry| match entry.get_ref() {
            ModEntry::Name(name) => Some((name.as_str(), entry.span().start)),
            ModEntry::Table(table) => table.get("name").map(placed),
        });
        let game = [self.game()].into_iter().chain(&self.symbols);
        game.chain(self.companions()).map(placed).chain(mods)
    }

    /// Those of them that are neither the game's ROM and symbols nor a mod.
    pub(super) fn companions(&self) -> impl Iterator<Item = &Field> {
        let fields = [&self.profile, &self.sram, &self.snapshot, &self.input_file, &self.movie];
        fields.into_iter().flatten()
    }

    /// The fields that decide the ROM, each with its place.
    pub(super) fn of_the_rom(&self) -> Vec<(&str, usize)> {
        let files = [&self.rom, &self.source, &self.cartridge, &self.profile, &self.symbols];
        let mut fields: Vec<_> =
            files.into_iter().flatten().chain(&self.cheats).map(placed).collect();
        if let Some(build) = &self.build {
            fields.extend(build.get_ref().defines.iter().map(|it| (&**it, build.span().start)));
        }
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
            (Setting::ExactRefresh, self.exact_refresh.as_slice()),
            (Setting::Border, self.border.as_slice()),
            (Setting::CramDots, self.cram_dots.as_slice()),
            (Setting::SramFill, self.sram_fill.as_slice()),
            (Setting::RamFill, self.ram_fill.as_slice()),
            (Setting::Lint, self.lint.as_slice()),
            (Setting::Cheat, &self.cheats),
            (Setting::Allow, &self.allow),
            (Setting::Column, &self.columns),
            (Setting::Tick, self.tick.as_slice()),
            (Setting::Start, self.start.as_slice()),
            (Setting::Level, self.level.as_slice()),
            (Setting::Position, self.position.as_slice()),
            (Setting::Character, self.character.as_slice()),
            (Setting::Rings, self.rings.as_slice()),
            (Setting::Emeralds, self.emeralds.as_slice()),
            (Setting::Shield, self.shield.as_slice()),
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
