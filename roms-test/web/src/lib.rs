//! The browser playground's logic. The TypeScript in `page` only shows it and passes on keys.
//!
//! A [`Project`] is linked into a ROM, and a take plays that ROM. When the project changes, the
//! take's input is played again on the new ROM.

mod playground;
mod project;
mod scenario;
mod take;
mod workbench;

pub use playground::{GameInfo, Playground, Status};
pub use project::Project;
pub use workbench::Workbench;
