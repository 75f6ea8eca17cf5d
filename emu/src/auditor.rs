//! The hazards that only show over several instructions of the 68000.
//!
//! The auditor sees the instructions that the exact 68000 runs. It marks the addresses that matter
//! to it in the [`Watch`], so that the fast path hands over just those instructions.

mod stack;
mod unknown;
mod usage;

use std::sync::Arc;

use crate::bus::Bus;
use crate::cpu::{Cpu, fast};
use crate::hazard::{Hazard, HazardKind};
use crate::memory::ADDRESS_MASK;
use crate::observer::{AccessLog, Observer, Watch};
use stack::Stack;
use unknown::Unknowns;
use usage::Executed;

#[derive(Clone)]
pub(crate) struct Auditor {
    stack: Option<Stack>,
    unknowns: Option<Unknowns>,
}

/// One step of the exact 68000.
pub(crate) struct Audited<'a> {
    pub(crate) before: &'a Cpu,
    pub(crate) after: &'a Cpu,
    pub(crate) start_cycle: u64,
    /// It took an interrupt or another exception.
    pub(crate) is_exception: bool,
    pub(crate) log: &'a AccessLog,
}

impl Auditor {
    /// An auditor, if any of `checks` needs one.
    pub(crate) fn new(checks: &[HazardKind], bus: &Bus, observer: &mut Observer) -> Option<Self> {
        let has = |kind| checks.contains(&kind);
        let never_written = has(HazardKind::Uninitialised) && bus.is_at_power_on();
        let follows_values = never_written || has(HazardKind::OpenBus);
        observer.clear_traps();
        (follows_values || has(HazardKind::Stack)).then(|| {
            let watch = Arc::make_mut(observer.watch_with_traps());
            Self {
                stack: has(HazardKind::Stack).then(|| Stack::new(bus, watch)),
                unknowns: follows_values.then(|| Unknowns::new(never_written, bus, watch)),
            }
        })
    }

    pub(crate) fn review(&mut self, step: &Audited, bus: &mut Bus, observer: &mut Observer) {
        let watch = observer.watch_with_traps();
        let instruction = (!step.is_exception).then(|| fast::decode(step.before.pc, &bus.memory));
        let executed = Executed::new(step, instruction);
        let mut hazards: Vec<Hazard> = Vec::new();
        if let Some(stack) = &mut self.stack {
            hazards.extend(stack.review(&executed, watch));
        }
        if let Some(unknowns) = &mut self.unknowns {
            hazards.extend(unknowns.review(&executed, bus, watch));
            observer.is_stepping = unknowns.are_in_registers();
        }
        for hazard in hazards {
            bus.report(hazard.noticed_at(step.before.pc & ADDRESS_MASK));
        }
    }

    /// Something other than the 68000 has given this byte of RAM a value.
    pub(crate) fn note_poke(&mut self, address: u32, watch: &mut Arc<Watch>) {
        if let Some(unknowns) = &mut self.unknowns {
            unknowns.make_known(address, 1, watch);
        }
    }
}
