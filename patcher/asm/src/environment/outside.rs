//! Names that the source leaves undefined, and that a host may supply.

use rustc_hash::FxHashMap;

use super::symbols::{Id, SymbolTable};

/// What the environment asks of a [`Host`](crate::Host).
pub(crate) trait Outside {
    /// `None` while the host is busy with one of its directives.
    fn symbol(&self, name: &str) -> Option<Option<u32>>;

    fn is_provisional(&self, address: u32) -> bool;
}

pub(crate) struct OutsideSymbols<'a> {
    pub(crate) host: &'a dyn Outside,
    /// What the host said last.
    answers: FxHashMap<Id, u32>,
    /// What could not be asked, because the host was busy.
    postponed: Vec<Id>,
}

impl<'a> OutsideSymbols<'a> {
    pub(super) fn new(host: &'a dyn Outside) -> Self {
        OutsideSymbols { host, answers: FxHashMap::default(), postponed: Vec::new() }
    }

    pub(super) fn value(&mut self, name: &str, id: Id) -> Option<u32> {
        match self.host.symbol(name) {
            Some(answer) => _ = self.record(id, answer),
            None => self.postponed.push(id),
        }
        self.answers.get(&id).copied()
    }

    /// Asks what had to wait. A changed answer calls for another pass.
    pub(crate) fn catch_up(&mut self, table: &mut SymbolTable) {
        for id in std::mem::take(&mut self.postponed) {
            let answer = self.host.symbol(table.name(id)).flatten();
            if self.record(id, answer) != answer {
                table.arrives_late(id);
            }
        }
    }

    /// Returns the answer before.
    fn record(&mut self, id: Id, answer: Option<u32>) -> Option<u32> {
        match answer {
            Some(value) => self.answers.insert(id, value),
            None => self.answers.remove(&id),
        }
    }
}
