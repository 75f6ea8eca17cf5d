//! Playing a run to its end, with whatever else is asked for along the way.

use std::ops::{ControlFlow, RangeInclusive};

use mdspiral_emu::{Breakpoints, Hit, Picture, Step};
use mdspiral_run::{Condition, Halt, Observers, Pilot, Playback, Row, Session, Stop};

use crate::crash::{explain_halt, explain_stop};
use crate::failure::Failure;
use crate::log::InstructionLog;
use crate::near_miss::explain_step_failure;
use crate::profile::CycleProfile;

/// What to take from a run besides its rows. None of it changes what the game does.
#[derive(Clone, Debug, Default)]
pub struct Probes {
    /// Hands out the sound of each tick or frame.
    pub sound: bool,
    /// Hands out the pictures of these ticks or frames.
    pub pictures: Option<RangeInclusive<u64>>,
    /// Counts the cycles of each routine.
    pub profile: bool,
    /// Ends the run at one of these.
    pub breakpoints: Breakpoints,
    /// Lets a breakpoint count only if this is true there.
    pub stop_if: Option<Condition>,
    /// Ends the run with the first row on which this is true.
    pub stop_when: Option<Condition>,
    /// Hands out each instruction of these ticks or frames.
    pub log: Option<RangeInclusive<u64>>,
}

/// Something that a run hands out as it goes.
#[derive(Debug)]
pub enum Output<'a> {
    /// A row of the trace.
    Row(&'a Row),
    /// A KDebug message or timer, with its tick or frame.
    Message(&'a str),
    /// One frame's stereo samples.
    Sound(&'a [[i16; 2]]),
    /// One frame's picture.
    Picture(&'a Picture),
    /// Lines of the instruction log.
    Log(&'a str),
}

/// How a run ended.
pub struct Ending {
    /// All that was played.
    pub playback: Playback,
    /// The crash that cut it short, or the step that never ended.
    pub failure: Option<Failure>,
    /// Where it stopped on request, in the same words as a crash.
    pub stop: Option<Failure>,
    /// The cycles of each routine, if they were asked for.
    pub profile: Option<CycleProfile>,
    at_breakpoint: Option<Session>,
}

struct Inspector<'a> {
    playback: Playback,
    probes: &'a Probes,
    picture: Picture,
    sound: Vec<[i16; 2]>,
    profile: Option<CycleProfile>,
    /// The session at the first breakpoint. The playback goes on to the end of that frame, since
    /// only then is it known which tick the frame belongs to.
    at_breakpoint: Option<(Session, Hit)>,
}

/// Lets the pilot play, and hands what comes of it to `take`, whose error ends the run.
pub fn inspect<E>(
    mut session: Session,
    pilot: Pilot,
    probes: &Probes,
    mut take: impl FnMut(Output) -> Result<(), E>,
) -> Result<Ending, E> {
    session.console_mut().set_breakpoints(&probes.breakpoints);
    let mut inspector = Inspector {
        profile: probes.profile.then(|| CycleProfile::new(session.game().clone())),
        playback: Playback::new(session, pilot),
        probes,
        picture: Picture::default(),
        sound: Vec::new(),
        at_breakpoint: None,
    };
    while !inspector.playback.is_over() && !inspector.has_stopped() {
        if let Some(before) = inspector.play_frame() {
            inspector.step_through(before, &mut take)?;
        }
        inspector.hand_out(&mut take)?;
    }
    Ok(inspector.end())
}

impl Ending {
    /// Whether the game was given up on before its first tick.
    pub fn has_never_started(&self) -> bool {
        matches!(self.playback.timeline().now().halt(), Some(Halt::NoStart(_) | Halt::Stalled(0)))
    }

    /// The session where it stopped or crashed, or else as the last row shows it.
    pub fn session(&self) -> Session {
        let (now, timeline) = (self.playback.session(), self.playback.timeline());
        match (&self.at_breakpoint, now.row().filter(|_| self.playback.halt().is_none())) {
            (Some(session), _) => session.clone(),
            (None, Some(row)) => timeline.visit(*row.frames().end()),
            (None, None) => now.clone(),
        }
    }

    /// The last picture.
    pub fn picture(&self) -> Picture {
        self.playback.timeline().picture(self.playback.session().frame())
    }
}

impl Inspector<'_> {
    /// Returns the session as it was before the frame, if the frame is to be stepped through.
    fn play_frame(&mut self) -> Option<Session> {
        let (probes, session) = (self.probes, self.playback.session());
        // The coming frame belongs to the tick under way if that lags, and otherwise to the next.
        let may_be_in = |times: &Option<RangeInclusive<u64>>| {
            let pair = session.next_time().zip(times.as_ref());
            pair.is_some_and(|(next, times)| times.contains(&next) || times.contains(&(next - 1)))
        };
        let may_step = probes.profile && session.next_time().is_some() || may_be_in(&probes.log);
        let (draws, before) = (may_be_in(&probes.pictures), may_step.then(|| session.clone()));
        self.sound.clear();
        while let Some(stop) = self.playback.observe_frame(Observers {
            picture: draws.then_some(&mut self.picture),
            sound: probes.sound.then_some(&mut self.sound),
            steps: None,
        }) {
            let session = self.playback.session();
            let holds = |condition| session.evaluate(condition).is_some_and(|value| value != 0);
            if let (Stop::Breakpoint(hit), None) = (stop, session.crash())
                && probes.stop_if.as_ref().is_none_or(holds)
            {
                self.at_breakpoint.get_or_insert_with(|| (session.clone(), hit));
            }
        }
        let is_in_run = self.is_in_run();
        self.at_breakpoint.take_if(|_| !is_in_run);
        before.filter(|_| is_in_run)
    }

    /// Whether the latest frame belongs to one of the ticks or frames that were asked for.
    fn is_in_run(&self) -> bool {
        (1..=self.playback.pilot().last_time()).contains(&self.playback.session().time())
    }

    fn has_stopped(&self) -> bool {
        let pair = self.probes.stop_when.as_ref().zip(self.playback.session().row());
        self.at_breakpoint.is_some() || pair.is_some_and(|(condition, row)| condition.holds(row))
    }

    /// Plays the latest frame again from `before`, for the log and the profile.
    fn step_through<E>(
        &mut self,
        mut before: Session,
        take: &mut impl FnMut(Output) -> Result<(), E>,
    ) -> Result<(), E> {
        let now = self.playback.session();
        let is_logged = self.probes.log.as_ref().is_some_and(|log| log.contains(&now.time()));
        let mut log = is_logged.then(|| InstructionLog::new(now, before.console()));
        let stop_cycle = self.at_breakpoint.as_ref().map(|(it, _)| it.console().cpu_cycles());
        let mut observe = |step: &Step, session: &Session| {
            let machine = session.console();
            self.profile.iter_mut().for_each(|profile| profile.add(step, machine));
            log.iter_mut().for_each(|log| log.add(step, machine));
            let has_stopped = stop_cycle.is_some_and(|cycle| machine.cpu_cycles() >= cycle);
            match has_stopped || session.crash().is_some() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        };
        let input = self.playback.timeline().input_of(now.frame());
        before
            .observe_frame(&input, Observers { steps: Some(&mut observe), ..Observers::default() });
        log.map_or(Ok(()), |log| take(Output::Log(&log.finish())))
    }

    fn hand_out<E>(&self, take: &mut impl FnMut(Output) -> Result<(), E>) -> Result<(), E> {
        let session = self.playback.session();
        let time = session.time();
        if let Some(row) =
            session.row().filter(|it| self.at_breakpoint.is_none() || it.time() < time)
        {
            take(Output::Row(row))?;
        }
        if time <= self.playback.pilot().last_time() {
            session.messages().try_for_each(|message| take(Output::Message(&message)))?;
        }
        if self.probes.sound && self.is_in_run() {
            take(Output::Sound(&self.sound))?;
        }
        if self.probes.pictures.as_ref().is_some_and(|times| times.contains(&time)) {
            take(Output::Picture(&self.picture))?;
        }
        Ok(())
    }

    fn end(self) -> Ending {
        let (timeline, now) = (self.playback.timeline(), self.playback.session());
        let stop = match (&self.at_breakpoint, self.probes.stop_when.as_ref().zip(now.row())) {
            (Some((session, hit)), _) => Some(explain_stop(timeline, session, *hit)),
            (None, Some((condition, row))) if condition.holds(row) => {
                let (clock, text) = (now.clock().name(), &condition.text);
                let summary = format!("stopped after {clock} {}, where `{text}`", row.time());
                let details = format!("  {}\n", condition.describe_values(row));
                Some(Failure::new(summary, details, Some(row.time())))
            }
            _ => None,
        };
        let failure = match self.playback.halt() {
            _ if stop.is_some() => None,
            Some(halt) => Some(explain_halt(timeline, halt)),
            None => self.playback.step_failure().map(|it| explain_step_failure(timeline, &it)),
        };
        let at_breakpoint = self.at_breakpoint.map(|(session, _)| session);
        Ending { playback: self.playback, failure, stop, profile: self.profile, at_breakpoint }
    }
}
