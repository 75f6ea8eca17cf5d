//! Scenarios: a run and what is expected of it, in a TOML file.

mod checks;
mod file;
mod games;
mod junit;
mod keys;
mod layout;
mod pins;
mod play;
mod proofreading;
mod provenance;
mod reader;
mod results;
mod search;
mod shard_results;
mod starter;
mod suite;
mod template;

pub(crate) use checks::Checks;
pub use file::ScenarioError;
pub(crate) use file::ScenarioFile;
pub(crate) use games::Games;
pub use junit::junit;
pub(crate) use keys::in_order;
pub(crate) use provenance::Provenance;
pub(crate) use reader::Reader;
pub(crate) use results::{Photograph, Recording};
pub use results::{Status, TestResult};
pub use shard_results::{MergeError, ShardResults};
pub use starter::Starter;
pub use suite::{Suite, SuiteError, TestOptions};
pub(crate) use template::varied_names;
