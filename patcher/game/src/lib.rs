//! What is known about a Sega Genesis game.
//!
//! A [`Profile`] describes a game as data. A [`Game`] is a ROM in which the profile's names have
//! been found, together with the [`record`] of the mods that it holds.

pub mod address;
mod calls;
pub mod expression;
mod findings;
mod game;
mod line_map;
mod profile;
pub mod record;
mod save_window;
pub mod signature;
pub mod space;
pub mod spelling;
pub mod syntax;
mod units;

pub use calls::call_counts;
pub use findings::{Findings, WaitInLevel};
pub use game::{Game, NameError, SettledCheat, StaleSymbols, how_to_supply};
pub use line_map::LineMap;
pub use profile::{
    BootStep, Choice, Disassembly, GameSettings, Hints, Levels, MapSetup, ObjectCode, ObjectTable,
    ObjectsSetup, PositionSetup, Profile, ProfileError, Quirk, Routine, SoundDriver, TraceSetup,
    known_rom,
};
pub use record::{InstalledMod, SourceLine, damaged_mod};
pub use save_window::save_window;
pub use units::{Unit, Units};
