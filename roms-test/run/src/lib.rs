//! One game being played. Every command and the libretro core run games through this crate.
//!
//! | Type | Is |
//! |---|---|
//! | [`Setup`] | all about a run's start |
//! | [`Session`] | a game under way, which takes one [`Input`] a frame and hands out [`Row`]s |
//! | [`Timeline`] | a session with its past, any moment of which can be visited again |
//! | [`Objects`] | reads the game's objects from a console |
//! | [`Controls`] | the script, steps and pokes that a user wrote |
//! | [`Pilot`] | follows the controls, and gives each frame's input |
//! | [`Playback`] | a pilot playing on a timeline |
//!
//! It has no files, threads or clock, so it builds for WebAssembly.

mod absence;
mod boot;
mod cheats;
mod chips;
mod clock;
mod condition;
mod console;
mod controls;
mod halt;
mod hazards;
mod input;
mod names;
mod objects;
mod pad_script;
mod pilot;
mod plan;
mod playback;
mod power_on;
mod register;
mod row;
mod session;
mod setup;
mod timeline;
mod tracer;
mod variable;
mod watch;

pub use chips::{chip_address, chip_at, peek_chip, stop_on_write};
pub use clock::Clock;
pub use condition::{Assignment, Condition};
pub use console::Console;
pub use controls::{Controls, MovieConsole, Step};
pub use halt::{Halt, MAX_STILL_FRAMES, trap_name};
pub use input::Input;
pub use objects::{ListedObject, Object, Objects, Property};
pub use pad_script::{PadScript, parse_buttons, parse_times};
pub use pilot::{Pilot, StepFailure};
pub use playback::Playback;
pub use row::Row;
pub use session::{Flight, Observers, Session, Stop};
pub use setup::{Blame, Setting, Setup, SetupError};
pub use timeline::Timeline;
pub use variable::{ValueType, Variable};
pub use watch::{Watch, is_built_in_column};
