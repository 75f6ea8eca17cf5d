//! Moving through a run in both directions, an instruction at a time or up to a breakpoint.
//!
//! A place in the run is a count of the 68000's cycles. Going back is playing forward from an
//! earlier state, and stopping sooner.

mod opening;
mod record;

use std::ops::ControlFlow;

use mdspiral_emu::{Breakpoints, Fault, Hit, Machine, StepKind};
use mdspiral_run::{Condition, Observers, Playback, Session, Stop};

use crate::lint::{Finding, Lint};
use crate::views::Scene;
use record::{Record, cycle_of};

/// A search backwards looks at twice as many frames each time, up to this many.
const MAX_SEARCHED_FRAMES: u64 = 256;

/// A run, and a place in it.
pub struct Debugger {
    record: Record,
    now: Session,
    lint: Lint,
    breakpoints: Breakpoints,
    stop_when: Option<Condition>,
    /// Whether `now` has been changed, and the record does not know of it yet.
    is_changed: bool,
    /// Whether the instruction that comes next has been reported as a crash, and so may now run.
    is_at_crash: bool,
    /// Where the motion under way began. What stopped it there must not stop it again.
    resumed_cycle: u64,
    searched_frames: u64,
    messages: Vec<String>,
}

/// The ways to go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Motion {
    Step,
    Continue,
    StepBack,
    ContinueBack,
}

/// Why a motion has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Pause {
    Stepped,
    /// Going forward an access has just been made; going back it comes next.
    Hit(Hit),
    /// The instruction that comes next commits this fault.
    Crash(Box<Fault>),
    Finding(Box<Finding>),
    /// The condition with this text was true as a frame ended.
    Condition(String),
    /// There is nothing before this.
    Beginning,
    /// The input of the next frame cannot be worked out.
    End,
}

impl Debugger {
    /// Stands at the start of a playback that has not been played yet.
    pub fn new(playback: Playback) -> Self {
        let now = playback.session().clone();
        Self {
            record: Record::new(playback),
            lint: Lint::new(now.game().clone()),
            now,
            breakpoints: Breakpoints::default(),
            stop_when: None,
            is_changed: false,
            is_at_crash: false,
            resumed_cycle: 0,
            searched_frames: 0,
            messages: Vec::new(),
        }
    }

    /// The session at the place where it stands.
    pub fn now(&self) -> &Session {
        &self.now
    }

    pub(crate) fn scene(&mut self) -> Scene<'_> {
        self.record_change();
        self.record.input_of(self.now.frame() + 1);
        Scene { timeline: self.record.timeline(), now: &self.now }
    }

    pub(crate) fn findings(&self) -> Vec<Finding> {
        self.lint.findings(&self.now)
    }

    /// The console, to be changed. Going back past this place takes the change back.
    pub(crate) fn change(&mut self) -> &mut Machine {
        (self.is_changed, self.is_at_crash) = (true, false);
        self.now.console_mut()
    }

    /// Going forward also pauses, once, at the end of a frame on which this is true.
    pub(crate) fn stop_when(&mut self, condition: Option<Condition>) {
        self.stop_when = condition;
    }

    /// The KDebug output that going forward has passed since the last call.
    pub(crate) fn take_messages(&mut self) -> Vec<String> {
        std::mem::take(&mut self.messages)
    }

    /// Begins a motion, which [`Self::advance`] then carries out.
    pub(crate) fn resume(&mut self, breakpoints: Breakpoints) {
        self.record_change();
        self.breakpoints = breakpoints;
        (self.resumed_cycle, self.searched_frames) = (cycle_of(&self.now), 1);
    }

    /// Moves on for a short while, so that the caller can look for Ctrl-C in between.
    pub(crate) fn advance(&mut self, motion: Motion) -> Option<Pause> {
        let pause = match motion {
            Motion::Step | Motion::Continue => self.go_forward(motion),
            _ if !self.can_go_back() => Some(Pause::Beginning),
            Motion::StepBack => Some(self.step_back()),
            Motion::ContinueBack => self.search_back(),
        };
        pause.inspect(|pause| self.is_at_crash = matches!(pause, Pause::Crash(_)))
    }

    fn record_change(&mut self) {
        if std::mem::take(&mut self.is_changed) {
            self.record.branch(&self.now);
        }
    }

    fn go_forward(&mut self, motion: Motion) -> Option<Pause> {
        let always = Breakpoints { kdebug: true, hazards: true, ..self.breakpoints.clone() };
        self.now.console_mut().set_breakpoints(&always);
        let before = self.now.clone();
        let Some(input) = self.record.input_of(before.frame() + 1) else { return Some(Pause::End) };
        let mut pause = None;
        if motion == Motion::Step {
            self.record.step(&mut self.now, |step, _| {
                // A 68000 that has stopped for good must not keep the caller waiting.
                if step.kind == StepKind::Wait && !(step.frame_ended && step.cycles > 0) {
                    return ControlFlow::Continue(());
                }
                let hit = step.hits.iter().copied().find(is_asked_for);
                pause = Some(hit.map_or(Pause::Stepped, Pause::Hit));
                ControlFlow::Break(())
            });
        } else if let Some(Stop::Breakpoint(hit)) =
            self.now.observe_frame(&input, Observers::default())
        {
            let is_new = cycle_of(&self.now) != self.resumed_cycle;
            pause = (is_new && is_asked_for(&hit)).then_some(Pause::Hit(hit));
        }
        let crash = self.return_to_crash(&before);
        let is_same_frame = before.is_inside_frame() || cycle_of(&before) == cycle_of(&self.now);
        let printed = if is_same_frame { before.debug_output().count() } else { 0 };
        self.messages.extend(self.now.messages().skip(printed));
        crash.or_else(|| self.new_finding(&before)).or(pause).or_else(|| self.met_condition())
    }

    /// A crash shows only afterwards, so this goes back to just before its instruction.
    fn return_to_crash(&mut self, before: &Session) -> Option<Pause> {
        let had_crashed = before.is_inside_frame() && before.crash().is_some();
        let fault = self.now.crash().filter(|_| !had_crashed)?.clone();
        let mut cycle = cycle_of(before);
        self.record.step(&mut before.clone(), |_, session| {
            if session.crash().is_some() {
                return ControlFlow::Break(());
            }
            cycle = cycle_of(session);
            ControlFlow::Continue(())
        });
        if self.is_at_crash && cycle == self.resumed_cycle {
            return None;
        }
        self.now = self.record.step_to(before.clone(), cycle);
        Some(Pause::Crash(Box::new(fault)))
    }

    fn new_finding(&self, before: &Session) -> Option<Pause> {
        let new = self.now.console().hazards().get(before.console().hazards().len()..)?;
        let findings = (!new.is_empty()).then(|| self.findings())?;
        let finding = findings.into_iter().find(|finding| new.contains(&finding.hazard))?;
        Some(Pause::Finding(Box::new(finding)))
    }

    fn met_condition(&mut self) -> Option<Pause> {
        let now = Some(&self.now).filter(|now| !now.is_inside_frame())?;
        let met = self.stop_when.take_if(|it| now.evaluate(it).is_some_and(|value| value != 0));
        met.map(|condition| Pause::Condition(condition.text))
    }

    /// Takes back the changes that were made at this very place.
    fn can_go_back(&mut self) -> bool {
        while cycle_of(&self.now) <= cycle_of(self.record.timeline().origin()) {
            if !self.record.drop_branch() {
                return false;
            }
        }
        true
    }

    fn step_back(&mut self) -> Pause {
        self.now = self.record.instruction_before(self.now.frame(), cycle_of(&self.now));
        Pause::Stepped
    }

    /// Plays the frames just behind it again, and moves to their last hit, or else to their start.
    fn search_back(&mut self) -> Option<Pause> {
        let end_cycle = cycle_of(&self.now);
        self.now = self.record.visit(self.now.frame().saturating_sub(self.searched_frames));
        self.searched_frames = MAX_SEARCHED_FRAMES.min(2 * self.searched_frames);
        let (mut replay, mut last) = (self.now.clone(), None);
        replay.console_mut().set_breakpoints(&self.breakpoints);
        while cycle_of(&replay) <= end_cycle
            && let Some(input) = self.record.input_of(replay.frame() + 1)
        {
            let stop = replay.observe_frame(&input, Observers::default());
            let Some(Stop::Breakpoint(hit)) = stop else { continue };
            // A breakpoint is hit before its instruction, and an access after it.
            let (cycle, is_access) = (cycle_of(&replay), !matches!(hit, Hit::Execute { .. }));
            if cycle < end_cycle || cycle == end_cycle && is_access {
                last = Some((hit, replay.frame(), cycle));
            }
        }
        let (hit, frame, cycle) = last?;
        self.now = match hit {
            Hit::Execute { .. } => {
                let frame_start = self.record.visit(frame);
                self.record.step_to(frame_start, cycle)
            }
            _ => self.record.instruction_before(frame, cycle),
        };
        Some(Pause::Hit(hit))
    }
}

/// A hazard stops the console each time, and the debugger only if it is a new finding.
fn is_asked_for(hit: &Hit) -> bool {
    !matches!(hit, Hit::Hazard { .. })
}

#[cfg(test)]
mod tests;
