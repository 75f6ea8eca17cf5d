//! All about a run's start, as a value. Flags and scenario keys are two spellings of it.

use std::fmt::Display;
use std::sync::Arc;

use mdspiral_emu::PadKind;
use mdspiral_formats::printable;
use mdspiral_game::Game;

use crate::clock::Clock;
use crate::controls::{Controls, MovieConsole};

/// All about a run's start. It is checked by [`Session::start`](crate::Session::start).
#[derive(Clone)]
pub struct Setup {
    /// The ROM, and what is known about it.
    pub game: Arc<Game>,
    /// What the run counts.
    pub clock: Clock,
    /// What the user chose, in the user's words. The header and the profile settle the rest.
    pub settings: Vec<(Setting, String)>,
    /// What save RAM holds at the start.
    pub save_ram: Option<Arc<[u8]>>,
    /// A snapshot to start from, in place of power-on.
    pub snapshot: Option<Arc<[u8]>>,
    /// Whether the emulator takes its shortcuts, which change nothing but its speed.
    pub shortcuts: bool,
    /// The pads to plug in unless a setting chooses.
    pub default_pads: [PadKind; 2],
    /// The console of a movie. Its input takes the place of the boot script's buttons.
    pub movie: Option<MovieConsole>,
}

/// Something about a run's start that a text chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Setting {
    /// `americas`, `europe`, `japan` or `asia`; `ntsc` and `pal` mean the first two.
    Region,
    /// `flat`, `banked` or `both`.
    Mapping,
    /// `3`, `6` or `none` for both ports, or two of these with a comma between them.
    Pads,
    /// `true` for a later console, with TMSS.
    Tmss,
    /// `true` to time memory refresh access by access.
    ExactRefresh,
    /// `true` for pictures with the border.
    Border,
    /// `true` for pictures with the dots that colour writes leave.
    CramDots,
    /// The byte that save RAM holds before it is first written.
    SramFill,
    /// What RAM holds at power-on: a byte, `noise` or `noise:SEED`.
    RamFill,
    /// The hazards to look for: `true` for all, a list such as `stack,tmss`, or `-stack` for all others.
    Lint,
    /// A Game Genie or Action Replay code.
    Cheat,
    /// A trap such as `illegal` or `trap3`, after which the game may go on.
    Allow,
    /// `NAME=WHERE:TYPE`, a name for conditions. Without any `Column`, these follow the profile's.
    Watch,
    /// One of exactly the columns to record: a watch's name, or `NAME=WHERE:TYPE`.
    Column,
    /// The tick counter: `WHERE:TYPE`, or a watch.
    Tick,
    /// The condition under which play has begun, in place of the profile's and of its boot script.
    Start,
    /// The level to start in, by the profile's name for it or by its number.
    Level,
    /// Where in that level to start: `X,Y` in pixels. `LEVEL:X,Y` chooses the level too.
    Position,
    /// Who the player is, by the profile's name for him.
    Character,
    /// How many rings he starts with.
    Rings,
    /// How many emeralds he starts with.
    Emeralds,
    /// The shield that he starts with, by the profile's name for it.
    Shield,
}

/// Why a run cannot begin.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", printable(message))]
pub struct SetupError {
    /// What is at fault, so that a scenario can name its line.
    pub blame: Blame,
    message: String,
}

/// A part of a [`Setup`] or of [`Controls`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// The ROM.
    Rom,
    /// The game's profile.
    Profile,
    /// The choice between ticks and frames.
    Clock,
    /// The entry of [`Setup::settings`] with this index.
    Setting(usize),
    /// [`Setup::save_ram`]
    SaveRam,
    /// [`Setup::snapshot`]
    Snapshot,
    /// The entry of [`Controls::pokes`] with this index.
    Poke(usize),
    /// The entry of [`Controls::steps`] with this index.
    Step(usize),
}

impl Setup {
    /// From power-on, as the ROM's header and the game's profile say.
    pub fn new(game: impl Into<Arc<Game>>, clock: Clock) -> Self {
        Self {
            game: game.into(),
            clock,
            settings: Vec::new(),
            save_ram: None,
            snapshot: None,
            shortcuts: true,
            default_pads: Default::default(),
            movie: None,
        }
    }

    /// With one more setting.
    #[must_use]
    pub fn with(mut self, setting: Setting, text: impl Into<String>) -> Self {
        self.settings.push((setting, text.into()));
        self
    }

    /// With a setting for each of these texts, of which there may be none.
    #[must_use]
    pub fn with_each(self, setting: Setting, texts: impl IntoIterator<Item: Into<String>>) -> Self {
        texts.into_iter().fold(self, |setup, text| setup.with(setting, text))
    }

    /// With the pads, and a movie's console, that these controls need.
    #[must_use]
    pub fn suited_to(self, controls: &Controls) -> Self {
        Self { default_pads: controls.pads(), movie: controls.movie, ..self }
    }

    pub(crate) fn has(&self, setting: Setting) -> bool {
        self.settings.iter().any(|(other, _)| *other == setting)
    }

    /// Gives each text of a setting to `parse`, and blames the one that it refuses.
    pub(crate) fn parse_all<T, E: Display>(
        &self,
        setting: Setting,
        mut parse: impl FnMut(&str) -> Result<T, E>,
    ) -> Result<Vec<T>, SetupError> {
        let entries = self.settings.iter().enumerate().filter(|(_, entry)| entry.0 == setting);
        entries.map(|(index, (_, text))| parse(text).map_err(Blame::Setting(index).of())).collect()
    }

    /// As [`Self::parse_all`], for a setting of which the last counts.
    pub(crate) fn parse<T, E: Display>(
        &self,
        setting: Setting,
        parse: impl FnMut(&str) -> Result<T, E>,
    ) -> Result<Option<T>, SetupError> {
        Ok(self.parse_all(setting, parse)?.pop())
    }

    /// Refuses the first of these settings that is given.
    pub(crate) fn forbid(
        &self,
        settings: &[Setting],
        reason: impl Fn(Setting) -> String,
    ) -> Result<(), SetupError> {
        settings.iter().try_for_each(|&it| self.parse(it, |_| Err::<(), _>(reason(it))).map(drop))
    }
}

impl Setting {
    /// Those that only a run by ticks has.
    pub const OF_TICKS: [Self; 7] = [
        Self::Start,
        Self::Level,
        Self::Position,
        Self::Character,
        Self::Rings,
        Self::Emeralds,
        Self::Shield,
    ];

    /// Its key in a scenario.
    pub fn key(self) -> &'static str {
        match self {
            Self::Region => "region",
            Self::Mapping => "mapping",
            Self::Pads => "pads",
            Self::Tmss => "tmss",
            Self::ExactRefresh => "exact_refresh",
            Self::Border => "border",
            Self::CramDots => "cram_dots",
            Self::SramFill => "sram_fill",
            Self::RamFill => "ram_fill",
            Self::Lint => "lint",
            Self::Cheat => "cheats",
            Self::Allow => "allow",
            Self::Watch => "watch",
            Self::Column => "columns",
            Self::Tick => "tick",
            Self::Start => "start",
            Self::Level => "level",
            Self::Position => "position",
            Self::Character => "character",
            Self::Rings => "rings",
            Self::Emeralds => "emeralds",
            Self::Shield => "shield",
        }
    }
}

impl Blame {
    /// Turns a cause into an error that blames this part.
    pub(crate) fn of<E: Display>(self) -> impl Fn(E) -> SetupError {
        move |cause| SetupError { blame: self, message: cause.to_string() }
    }
}
