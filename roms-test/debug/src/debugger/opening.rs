//! Finding the place at which a debugger opens a run.

use mdspiral_emu::{Breakpoints, Hazard};
use mdspiral_run::Session;

use super::{Debugger, Motion, Pause};
use crate::crash::summarise_halt;
use crate::failure::Failure;

impl Debugger {
    /// Plays to the end of a tick or frame, where 0 is the end of the boot. If a hazard or a crash
    /// comes first, it stands before that instruction instead, and says why.
    pub fn open_at(&mut self, time: u64) -> Option<Failure> {
        let has_arrived = |session: &Session| match time {
            0 => session.next_time().is_some(),
            _ => session.latest_row().is_some_and(|row| row.time() >= time),
        };
        let mut frame = self.now.frame();
        while let played = self.record.timeline().now()
            && played.halt().is_none()
            && !has_arrived(played)
        {
            frame += 1;
            self.record.input_of(frame);
        }
        let end = self.record.timeline().now().clone();
        let halt = end.halt().filter(|_| end.time() <= time);
        if let Some(finding) = self.lint.findings(&end).first()
            && self.go_to_hazard(&finding.hazard)
        {
            return Some(finding.failure(None));
        }
        self.now = match (halt, end.latest_row()) {
            (None, Some(row)) => self.record.visit(*row.frames().end()),
            _ => end.clone(),
        };
        if halt.is_some() && end.crash().is_some() {
            let before = self.record.visit(end.frame() - 1);
            self.is_at_crash = false;
            self.is_at_crash = self.return_to_crash(&before).is_some();
        }
        halt.map(|halt| Failure::new(summarise_halt(&end, halt), String::new(), None))
    }

    /// Goes to where it shows, and from there back to the instruction that is to blame.
    /// Returns false if a crash comes first.
    fn go_to_hazard(&mut self, hazard: &Hazard) -> bool {
        let identity = |hazard: &Hazard| (hazard.kind, hazard.pc, hazard.on_z80);
        self.now = self.record.visit(hazard.frame.saturating_sub(1));
        self.resume(Breakpoints::default());
        while self.now.frame() < hazard.frame
            && !self.now.console().hazards().iter().any(|it| identity(it) == identity(hazard))
        {
            let pause = self.advance(Motion::Continue);
            self.messages.clear();
            if matches!(pause, Some(Pause::Crash(_) | Pause::End)) {
                return false;
            }
        }
        if !hazard.on_z80 {
            let shown = self.now.clone();
            self.resume(Breakpoints { executed: vec![hazard.pc], ..Breakpoints::default() });
            if self.complete(Motion::ContinueBack) == Pause::Beginning {
                self.now = shown;
            }
        }
        true
    }

    pub(super) fn complete(&mut self, motion: Motion) -> Pause {
        loop {
            if let Some(pause) = self.advance(motion) {
                return pause;
            }
        }
    }
}
