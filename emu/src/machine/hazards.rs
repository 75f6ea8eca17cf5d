//! Checking a run for hazards.

use super::Machine;
use crate::auditor::{Audited, Auditor};
use crate::bus::Monitor;
use crate::cpu::Cpu;
use crate::memory::ADDRESS_MASK;
use crate::observer::AccessLog;
use crate::{Breakpoints, Chip, Hazard, HazardKind, Hit};

/// A game that has not used the VDP after five seconds is given the benefit of the doubt.
const TMSS_TRIAL_FRAMES: u32 = 300;
const HEADER: u32 = 0x100;
const VDP: std::ops::Range<u32> = 0xC0_0000..0xE0_0000;

impl Machine {
    /// From now on looks for these hazards and no others, which changes nothing that the game
    /// computes. `Uninitialised` and `Tmss` are found only if this comes before the first instruction.
    ///
    /// Clones go on looking. Saved snapshots hold nothing of it.
    pub fn check_hazards(&mut self, kinds: &[HazardKind]) {
        let tmss_hazard = (kinds.contains(&HazardKind::Tmss) && self.bus.is_at_power_on())
            .then(|| self.try_with_tmss());
        self.change_monitor(|monitor| monitor.checks = kinds.to_vec());
        self.restart_auditor();
        if let Some(hazard) = tmss_hazard.flatten() {
            self.bus.report(hazard);
        }
    }

    /// The hazards since the last call, oldest first, and each instruction's only once.
    pub fn take_hazards(&mut self) -> Vec<Hazard> {
        self.bus.monitor.as_mut().map(|it| std::mem::take(&mut it.hazards)).unwrap_or_default()
    }

    /// What [`Machine::take_hazards`] would take.
    pub fn hazards(&self) -> &[Hazard] {
        self.bus.monitor.as_ref().map_or(&[], |monitor| &monitor.hazards)
    }

    /// Whether any hazard is looked for.
    pub fn checks_hazards(&self) -> bool {
        self.bus.monitor.as_ref().is_some_and(|monitor| !monitor.checks.is_empty())
    }

    /// A game asks which console it is on, so only a run on the other one can tell.
    fn try_with_tmss(&self) -> Option<Hazard> {
        if !self.bus.memory.cartridge.passes_tmss() {
            return Some(Hazard::new(HazardKind::Tmss, self.cpu.pc & ADDRESS_MASK, HEADER));
        }
        let mut trial = self.clone();
        trial.check_hazards(&[]);
        trial.set_breakpoints(&Breakpoints {
            read: vec![VDP],
            written: vec![VDP],
            ..Default::default()
        });
        trial.bus.fit_tmss();
        match (0..TMSS_TRIAL_FRAMES).find_map(|_| trial.run_until_hit(None, None))? {
            Hit::Read { pc, access } | Hit::Write { pc, access }
                if !trial.bus.is_vdp_unlocked() =>
            {
                Some(Hazard::new(HazardKind::Tmss, pc, access.address))
            }
            _ => None,
        }
    }

    pub(super) fn change_monitor(&mut self, change: impl FnOnce(&mut Monitor)) {
        let mut monitor = self.bus.monitor.take().unwrap_or_default();
        change(&mut monitor);
        self.bus.sound.observe(
            monitor.checks.contains(&HazardKind::YmBusy),
            monitor.watched(Chip::Z80Ram).cloned().collect(),
        );
        self.bus.monitor = monitor.is_needed().then_some(monitor);
    }

    /// Forgets what was learnt about the program so far.
    pub(super) fn restart_auditor(&mut self) {
        let checks = self.bus.monitor.as_ref().map_or(&[][..], |monitor| &monitor.checks);
        self.auditor = Auditor::new(checks, &self.bus, &mut self.observer).map(Box::new);
    }

    /// Follows a step of the exact 68000, which was in the state `before` at `start_cycle`.
    pub(super) fn audit(&mut self, (before, start_cycle): &(Cpu, u64), log: &AccessLog) {
        let Self { cpu, bus, exact, observer, auditor: Some(auditor), .. } = self else { return };
        let is_exception = exact.took_exception();
        let step = Audited { before, after: cpu, start_cycle: *start_cycle, is_exception, log };
        auditor.review(&step, bus, observer);
    }
}
