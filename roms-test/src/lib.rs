//! The verdict on a Sega Genesis ROM: scenarios, goldens and sweeps, and the files that they use.

pub mod scenario;
pub mod suite;
pub mod sweep;

mod compare;
mod data_json;
mod divergence;
mod files;
mod movie;
mod screenshot;
mod spreadsheet;
mod trace;
mod wav;
mod workers;

pub use compare::{CompareError, Comparison, Tolerance};
pub use data_json::{DataJsonError, read_data_json};
pub use divergence::{first_differing_picture, first_divergence};
pub use files::{read_script, read_state};
pub use movie::{Movie, MovieError};
pub use screenshot::{Screenshot, ScreenshotError};
pub use spreadsheet::CsvError;
pub use trace::{ObjectWriter, Trace, TraceWriter};
pub use wav::WavRecorder;
pub use workers::{Shard, Workers};
