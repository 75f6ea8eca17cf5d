//! Stands in for the compiler on processors that it does not know.

use super::{Exit, Host, RAM_BYTES, State};

/// Compiled code, of which there is none here.
pub enum Compiled {}

#[expect(missing_docs, reason = "as on x86-64")]
impl Compiled {
    pub fn new() -> Option<Self> {
        None
    }

    pub fn add(&self, _: &[u8; RAM_BYTES], _: &[u16]) -> bool {
        match *self {}
    }

    pub fn run(&self, _: &mut impl Host, _: &mut State, _: u64) -> Exit {
        match *self {}
    }
}
