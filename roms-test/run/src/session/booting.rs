//! Following the boot script: its rules for each frame, for places in the code, and for the start.

use mdspiral_emu::{Buttons, Hit, Picture};

use super::Session;
use crate::boot::Rule;
use crate::condition::Assignment;
use crate::console::Console;
use crate::halt::Halt;

/// A prime period, so that a screen that reads the pad on every nth frame still sees a tap.
const TAP_PERIOD_FRAMES: u64 = 5;
const TAP_DOWN_FRAMES: u64 = 2;

impl<C: Console> Session<C> {
    /// Does the pokes of the rules that apply to this frame, and returns their buttons.
    pub(super) fn follow_boot_rules(&mut self) -> Result<[Buttons; 2], Halt> {
        let (plan, mut taps) = (self.plan.clone(), [Buttons::NONE; 2]);
        for rule in plan.boot.rules.iter().filter(|rule| rule.at.is_none()) {
            if self.holds(rule.when.as_ref())? {
                taps = [taps[0] | rule.taps[0], taps[1] | rule.taps[1]];
                self.assign(&rule.assignments)?;
            }
        }
        self.progress.awaited_code.clear();
        for (address, rule) in plan.boot.rules_at_code() {
            if !self.progress.passed_code.contains(&address) && self.holds(rule.when.as_ref())? {
                self.progress.awaited_code.push(address);
            }
        }
        let is_down = self.frame() % TAP_PERIOD_FRAMES < TAP_DOWN_FRAMES;
        Ok(if is_down { taps } else { [Buttons::NONE; 2] })
    }

    /// Runs to the end of the frame or to one of the user's breakpoints, and on the way follows
    /// the rules for places in the code.
    pub(super) fn run_through_code_rules(
        &mut self,
        mut picture: Option<&mut Picture>,
        mut sound: Option<&mut Vec<[i16; 2]>>,
    ) -> Option<Hit> {
        let of_user = self.console.machine()?.breakpoints();
        let mut all = of_user.clone();
        all.executed.extend(&self.progress.awaited_code);
        self.console.machine()?.set_breakpoints(&all);
        let hit = loop {
            let hit =
                self.console.machine()?.run_until_hit(picture.as_deref_mut(), sound.as_deref_mut());
            let Some(Hit::Execute { pc }) = hit else { break hit };
            self.follow_rules_at(pc);
            if of_user.executed.contains(&pc) {
                break hit;
            }
        };
        self.console.machine()?.set_breakpoints(&of_user);
        hit
    }

    /// Each place counts only the first time that the game comes to it.
    pub(super) fn follow_rules_at(&mut self, pc: u32) {
        if !self.progress.awaited_code.contains(&pc) || self.progress.passed_code.contains(&pc) {
            return;
        }
        self.progress.passed_code.push(pc);
        let plan = self.plan.clone();
        let mut follow = || {
            for rule in plan.boot.rules.iter().filter(|rule| rule.at == Some(pc)) {
                self.follow(rule)?;
            }
            let placement = plan.boot.placement.iter().find(|it| it.place.at == Some(pc));
            placement.map_or(Ok(()), |placement| self.place_player(placement))
        };
        if let Err(halt) = follow() {
            self.progress.halt.get_or_insert(halt);
        }
    }

    pub(super) fn begin_play(&mut self) -> Result<(), Halt> {
        let plan = self.plan.clone();
        self.progress.awaited_code.clear();
        if let Some(placement) = &plan.boot.placement {
            self.check_placed(placement)?;
        }
        self.assign(&plan.boot.at_start)?;
        self.progress.tracer.start();
        Ok(())
    }

    pub(super) fn assign(&mut self, assignments: &[Assignment]) -> Result<(), Halt> {
        assignments.iter().try_for_each(|assignment| {
            let (variable, value) = self.write_of(assignment)?;
            variable.write(&mut *self.console, value);
            Ok(())
        })
    }

    fn follow(&mut self, rule: &Rule) -> Result<(), Halt> {
        if self.holds(rule.when.as_ref())? { self.assign(&rule.assignments) } else { Ok(()) }
    }
}
