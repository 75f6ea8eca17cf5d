//! Saying why a game did what it did.
//!
//! Looking inside a frame, one instruction at a time, is slow. So it is done on a replay from the
//! run's timeline, and only for the frames in question.

mod calls;
pub mod code;
mod crash;
mod debugger;
mod failure;
pub mod gdb;
mod hang;
mod inspection;
mod lint;
mod log;
mod near_miss;
mod profile;
pub mod table;
mod views;
mod writers;

pub use calls::{Call, CallStack};
pub use crash::{explain_halt, summarise_halt};
pub use debugger::Debugger;
pub use failure::Failure;
pub use inspection::{Ending, Output, Probes, inspect};
pub use lint::{Finding, Lint, explain_hazards, findings_of};
pub use near_miss::{explain_near_miss, explain_step_failure};
pub use profile::CycleProfile;
pub use views::{LevelMap, MAX_SHRINK, MapError, MapObject, Scene, View};
pub use writers::explain_writes;
