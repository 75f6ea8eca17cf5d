//! Plays a game by itself, and turns what it meets into scenarios.
//!
//! | Step | Module | Gives |
//! |---|---|---|
//! | A [`Campaign`] is dealt out | `campaign` | a [`Quest`] for each level and seed |
//! | A quest is searched | `search`, on a `player` with `senses` | a win, and a run for each `symptom` |
//! | Each run is cut down and replayed | `shrink`, `evidence`, `examiner` | an [`Outcome`] |
//! | Outcomes are joined and written | `results`, `pages` | scenarios and HTML |

mod campaign;
mod demo;
mod difference;
mod error;
mod evidence;
mod examiner;
mod exploration;
mod film;
mod map;
mod outcome;
mod pages;
mod place;
mod player;
mod presses;
mod quest;
mod results;
mod routines;
mod scenery;
mod search;
mod senses;
mod shrink;
mod stuck;
mod symptom;

pub use campaign::Campaign;
pub use demo::DemoHunt;
pub use error::Error;
pub use examiner::Sources;
pub use exploration::Progress;
pub use outcome::{Finding, Outcome, Run};
pub use place::Point;
pub use quest::Quest;
pub use results::Results;
