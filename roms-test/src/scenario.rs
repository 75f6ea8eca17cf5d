//! Scenarios: a run and what is expected of it, in a TOML file.

mod checks;
mod draft;
mod expectation;
mod file;
mod games;
mod keys;
mod layout;
mod pins;
mod play;
mod proofreading;
mod provenance;
mod reader;
mod recipe;
mod results;
mod shape;
mod starter;
mod template;

pub(crate) use checks::Checks;
pub use draft::Draft;
pub use file::ScenarioError;
pub(crate) use file::{ScenarioFile, name_of};
pub(crate) use games::Games;
pub(crate) use keys::in_order;
pub(crate) use pins::MayUpdate;
pub(crate) use play::Play;
pub(crate) use provenance::Provenance;
pub(crate) use reader::Reader;
pub use recipe::Recipe;
pub use results::{Photograph, Recording, Status, StoredView, TestResult};
pub use starter::Starter;
pub(crate) use template::varied_names;
