//! The run that a debugger moves through. It is played a whole frame ahead of where it is looked at.

use std::ops::ControlFlow;

use mdspiral_emu::{Breakpoints, Step, StepKind};
use mdspiral_run::{Halt, Input, Observers, Playback, Session, Timeline};

pub(super) struct Record {
    branch: Branch,
    /// Those that it grew out of, the run as it was given first.
    earlier: Vec<Branch>,
    /// The latest state that was visited, since steps back come many to a frame.
    visited: Option<(u64, Session)>,
}

/// The run from its start, or from a change of memory or registers.
struct Branch {
    start: Playback,
    played: Playback,
}

impl Branch {
    fn new(start: Playback) -> Self {
        Self { played: start.clone(), start }
    }
}

pub(super) fn cycle_of(session: &Session) -> u64 {
    session.console().cpu_cycles()
}

/// Plays up to the end of a frame, unless a poke without a value keeps one from starting.
fn play_to(playback: &mut Playback, frame: u64) -> bool {
    while playback.session().frame() < frame {
        if matches!(playback.session().halt(), Some(Halt::Undefined(_))) {
            return false;
        }
        playback.play_frame();
    }
    true
}

impl Record {
    pub(super) fn new(playback: Playback) -> Self {
        Self { branch: Branch::new(playback), earlier: Vec::new(), visited: None }
    }

    /// What has been played since the latest change.
    pub(super) fn timeline(&self) -> &Timeline {
        self.branch.played.timeline()
    }

    /// Plays as far as it must to know. There is none for a frame that cannot start.
    pub(super) fn input_of(&mut self, frame: u64) -> Option<Input> {
        play_to(&mut self.branch.played, frame).then(|| self.timeline().input_of(frame))
    }

    /// The session at the end of a frame, or at the latest change if that came later.
    pub(super) fn visit(&mut self, frame: u64) -> Session {
        self.input_of(frame);
        self.visited.take_if(|(other, _)| *other != frame);
        let timeline = self.branch.played.timeline();
        self.visited.get_or_insert_with(|| (frame, timeline.visit(frame))).1.clone()
    }

    /// Goes on from a session that has been changed. The old future is kept for the way back.
    pub(super) fn branch(&mut self, changed: &Session) {
        // A pilot remembers which step it is at, so it must not have seen the old future.
        let mut pilot = self.branch.played.pilot().clone();
        if self.timeline().now().frame() > changed.frame() + 1 {
            let mut replay = self.branch.start.clone();
            play_to(&mut replay, changed.frame());
            pilot = replay.pilot().clone();
        }
        let mut session = changed.clone();
        session.console_mut().set_breakpoints(&Breakpoints::default());
        let branch = Branch::new(Playback::new(session, pilot));
        self.earlier.push(std::mem::replace(&mut self.branch, branch));
        self.visited = None;
    }

    /// Forgets the latest change, if there has been one.
    pub(super) fn drop_branch(&mut self) -> bool {
        self.visited = None;
        self.earlier.pop().map(|earlier| self.branch = earlier).is_some()
    }

    /// Shows each step to `observe` until that breaks off.
    pub(super) fn step(
        &mut self,
        session: &mut Session,
        mut observe: impl FnMut(&Step, &Session) -> ControlFlow<()>,
    ) {
        while let Some(input) = self.input_of(session.frame() + 1) {
            let observers = Observers { steps: Some(&mut observe), ..Observers::default() };
            if session.observe_frame(&input, observers).is_some() {
                return;
            }
        }
    }

    pub(super) fn step_to(&mut self, mut session: Session, cycle: u64) -> Session {
        if cycle_of(&session) < cycle {
            self.step(&mut session, |_, session| until(cycle, session));
        }
        session
    }

    /// The session before the last instruction or interrupt that began earlier than `cycle`, at
    /// which `frame` frames had ended.
    pub(super) fn instruction_before(&mut self, frame: u64, cycle: u64) -> Session {
        let mut start = self.visit(frame);
        if cycle_of(&start) >= cycle {
            start = self.visit(frame.saturating_sub(1));
        }
        let mut found = cycle_of(&start);
        self.step(&mut start.clone(), |step, session| {
            if step.kind != StepKind::Wait {
                found = cycle_of(session) - step.cycles;
            }
            until(cycle, session)
        });
        self.step_to(start, found)
    }
}

fn until(cycle: u64, session: &Session) -> ControlFlow<()> {
    if cycle_of(session) < cycle { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}
