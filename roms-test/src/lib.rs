//! Pad scripts, traces and regression tests for Sega Genesis ROMs.

pub mod plot;
pub mod report;
pub mod scenario;
pub mod sweep;

mod animation;
mod compare;
mod console;
mod controls;
mod debug;
mod demo;
mod expression;
mod failure;
mod files;
mod movie;
mod plan;
mod run;
mod screenshot;
mod script;
mod spreadsheet;
mod syntax;
mod table;
mod trace;
mod tracer;
mod watch;
mod workers;

pub use animation::Animation;
pub use compare::{CompareError, Comparison, Tolerance};
pub use console::Console;
pub use controls::{Controls, Poke};
pub use debug::{CycleProfile, hex_dump};
pub use demo::Demo;
pub use failure::Failure;
pub use movie::{Movie, MovieError};
pub use plan::{Clock, Plan, PlanError, Planner};
pub use run::{Ending, Launch, LaunchError, Output, Probes, Run, WavRecorder, first_divergence};
pub use screenshot::{Screenshot, ScreenshotError};
pub use script::PadScript;
pub use spreadsheet::CsvError;
pub use syntax::SyntaxError;
pub use trace::{Trace, TraceWriter};
pub use tracer::{Row, Timeout, Tracer};
pub use watch::{DataJsonError, Watch};
pub use workers::{Shard, Workers};
