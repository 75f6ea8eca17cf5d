//! Results for people and for CI services: pages, plots, animations and JUnit XML.
//!
//! A [`Plot`] gathers traces, and a [`Page`] shows plots, tables and pictures in one HTML file.
//! [`test_page`], [`sweep_page`] and the [`Demo`] are built from those two.

mod animation;
mod demo;
mod junit;
mod markup;
mod page;
mod plot;
mod sweep_page;
mod test_page;

pub use animation::Animation;
pub use demo::{Demo, Hunt};
pub use junit::junit;
pub use page::{Cell, Page, Table};
pub use plot::{Backdrop, Plot};
pub use sweep_page::sweep_page;
pub use test_page::test_page;

#[cfg(test)]
mod tests;
