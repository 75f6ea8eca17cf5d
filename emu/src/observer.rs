//! Watching the 68000 at full speed. None of this is part of a machine's state, or changes it.

mod access_log;
mod breakpoints;
mod coverage;

use std::collections::VecDeque;
use std::sync::Arc;

pub(crate) use access_log::AccessLog;
pub use breakpoints::{Breakpoints, Hit};
pub(crate) use breakpoints::{READ_AS_DATA, UNKNOWN, USED_AS_STACK, WRITTEN_AS_DATA, Watch};
pub use coverage::Coverage;

use crate::memory::ADDRESS_MASK;

#[derive(Default)]
pub(crate) struct Observer {
    pub(crate) watch: Option<Arc<Watch>>,
    pub(crate) coverage: Option<Coverage>,
    /// Those that have not been reported yet, oldest first.
    pub(crate) hits: VecDeque<Hit>,
    /// The auditor must see every instruction.
    pub(crate) is_stepping: bool,
    /// The address and cycle of the last stop before an instruction, so that it is not made twice.
    last_stop: Option<(u32, u64)>,
}

impl Clone for Observer {
    fn clone(&self) -> Self {
        Self { watch: self.watch.clone(), coverage: None, hits: self.hits.clone(), ..*self }
    }
}

impl Observer {
    pub(crate) fn set_breakpoints(&mut self, breakpoints: &Breakpoints) {
        let Breakpoints { executed, read, written, .. } = breakpoints;
        let trapping = self.watch.take().filter(|watch| watch.has_traps);
        if trapping.is_some() || !(executed.is_empty() && read.is_empty() && written.is_empty()) {
            let mut watch = Watch::new(breakpoints);
            trapping.inspect(|old| watch.copy_traps(old));
            self.watch = Some(Arc::new(watch));
        }
    }

    pub(crate) fn clear_traps(&mut self) {
        self.is_stepping = false;
        if let Some(old) = self.watch.take_if(|watch| watch.has_traps) {
            self.set_breakpoints(&old.breakpoints);
        }
    }

    pub(crate) fn watch_with_traps(&mut self) -> &mut Arc<Watch> {
        let watch = self.watch.get_or_insert_with(|| Arc::new(Watch::new(&Breakpoints::default())));
        if !watch.has_traps {
            Arc::make_mut(watch).has_traps = true;
        }
        watch
    }

    /// Notes that the instruction at `pc` is executed.
    #[inline(always)]
    pub(crate) fn cover(&mut self, pc: u32) {
        if let Some(coverage) = &mut self.coverage {
            coverage.insert(pc);
        }
    }

    /// Whether the instruction at `pc`, due at `cycle`, has to wait because it makes a hit.
    #[inline]
    pub(crate) fn stops_before(&mut self, pc: u32, cycle: u64) -> bool {
        let stops = self.watch.as_ref().is_some_and(|watch| watch.stops_before(pc))
            && self.last_stop.replace((pc, cycle)) != Some((pc, cycle));
        if stops {
            self.hits.push_back(Hit::Execute { pc: pc & ADDRESS_MASK });
        }
        stops
    }

    /// A log for the next instruction, if any access could be a hit.
    #[inline]
    pub(crate) fn access_log(&self) -> Option<AccessLog> {
        self.watch.as_ref().filter(|watch| watch.has_ranges()).map(|_| AccessLog::default())
    }

    /// Looks for hits among the accesses of the instruction at `pc`.
    pub(crate) fn review(&mut self, pc: u32, log: &AccessLog) {
        if let Some(watch) = &self.watch {
            self.hits.extend(watch.hits(pc & ADDRESS_MASK, log));
        }
    }
}
