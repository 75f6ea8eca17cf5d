//! The verdict on a Sega Genesis ROM: scenarios, goldens and sweeps, and the files that they use.

pub mod plot;
pub mod report;
pub mod scenario;
pub mod sweep;

mod animation;
mod compare;
mod data_json;
mod demo;
mod divergence;
mod files;
mod movie;
mod screenshot;
mod spreadsheet;
mod trace;
mod wav;
mod workers;

pub use animation::Animation;
pub use compare::{CompareError, Comparison, Tolerance};
pub use data_json::{DataJsonError, read_data_json};
pub use demo::Demo;
pub use divergence::first_divergence;
pub use files::{read_script, read_state};
pub use movie::{Movie, MovieError};
pub use screenshot::{Screenshot, ScreenshotError};
pub use spreadsheet::CsvError;
pub use trace::{Trace, TraceWriter};
pub use wav::WavRecorder;
pub use workers::{Shard, Workers};
