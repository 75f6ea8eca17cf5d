//! Stands in for the compiler on processors that it does not know.

use std::sync::Arc;

use super::{Assumptions, Exit, Host, Instruction};

/// Compiled code, of which there is none here.
pub enum Compiled {}

#[expect(missing_docs, reason = "as on x86-64")]
impl Compiled {
    pub fn new(_: Arc<[u8]>, _: Assumptions) -> Option<Self> {
        None
    }

    pub fn add(&self, _: Vec<Instruction>, _: &[u32]) -> bool {
        match *self {}
    }

    pub fn run(&self, _: &mut impl Host, _: u32, _: u8, _: &mut i32) -> Option<Exit> {
        match *self {}
    }
}
