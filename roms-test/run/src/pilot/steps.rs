//! Input that reacts: each step holds its buttons until its time is up or its condition is true.
//!
//! A tick's buttons are chosen as soon as the tick before it has begun, and stay the same however
//! long it takes to come. So a pad script of what was held replays the run exactly.

use std::ops::RangeInclusive;
use std::sync::Arc;

use mdspiral_emu::Buttons;
use mdspiral_game::expression::UNDEFINED;

use crate::condition::Condition;
use crate::console::Console;
use crate::controls::Step;
use crate::row::Row;
use crate::session::Session;
use crate::setup::{Blame, SetupError};

/// A step that did not end as it should.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepFailure {
    /// Its index in [`Controls::steps`](crate::Controls::steps).
    pub index: usize,
    /// One line, such as ``step 2 never ends: `y_vel > 0` is never true in ticks 40-600``.
    pub summary: String,
    /// If it ever began, its condition and the ticks or frames in which it waited for that.
    pub wait: Option<(Condition, RangeInclusive<u64>)>,
    /// The tick or frame at which that was known.
    pub time: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Steps {
    all: Arc<[(Step, Option<Condition>)]>,
    current: usize,
    /// The first tick or frame of the current step.
    since: u64,
    /// The latest time that buttons were chosen for.
    time: u64,
    failure: Option<StepFailure>,
}

impl Steps {
    pub(super) fn new(
        steps: &[Step],
        session: &mut Session<impl Console>,
    ) -> Result<Self, SetupError> {
        let bound = steps.iter().enumerate().map(|(index, step)| {
            let blame = Blame::Step(index);
            if step.duration.is_none() && step.until.is_none() && index + 1 < steps.len() {
                return Err(blame.of()("only the last step can do without `ticks` and `until`"));
            }
            let until = step.until.as_ref().map(|text| session.condition(text));
            Ok((step.clone(), until.transpose().map_err(blame.of())?))
        });
        let all = bound.collect::<Result<_, _>>()?;
        let since = session.first_time();
        Ok(Self { all, current: 0, since, time: since, failure: None })
    }

    pub(super) fn buttons_at<C>(&mut self, time: u64, session: &Session<C>) -> [Buttons; 2] {
        if time > self.time {
            self.time = time;
            self.end_step_if_due(session);
        }
        self.all.get(self.current).map_or([Buttons::NONE; 2], |(step, _)| step.hold)
    }

    /// Whether all have ended, or one has failed to.
    pub(super) fn have_ended(&self) -> bool {
        self.current == self.all.len() || self.failure.is_some()
    }

    /// The index of the first step that had no row in a run up to `last`.
    pub(super) fn first_unplayed(&self, last: u64) -> Option<usize> {
        Some(self.current + usize::from(self.since <= last)).filter(|&it| it < self.all.len())
    }

    /// Judges the steps of a run whose last row, that of `last`, has come.
    pub(super) fn failure<C>(&self, session: &Session<C>, last: u64) -> Option<StepFailure> {
        let mut steps = Self { time: last + 1, ..self.clone() };
        steps.end_step_if_due(session);
        let unfinished = |(index, (_, until)): (usize, &(Step, Option<Condition>))| {
            let until = until.as_ref()?;
            if index == steps.current && steps.since <= last {
                return Some(steps.never_true(until, session));
            }
            let summary = format!("step {} never begins: the run ends before it", index + 1);
            Some(StepFailure { index, summary, wait: None, time: last })
        };
        let mut remaining = steps.all.iter().enumerate().skip(steps.current);
        steps.failure.clone().or_else(|| remaining.find_map(unfinished))
    }

    fn end_step_if_due<C>(&mut self, session: &Session<C>) {
        let Some((step, until)) = self.all.get(self.current) else { return };
        let is_overdue = step.duration.is_some_and(|it| self.time - self.since >= it.into());
        if let Some(until) = until {
            let failure = match self.rows(session).find(|row| until.value(row) != Some(0)) {
                Some(row) if until.holds(row) => None,
                Some(row) => {
                    Some(self.failed(until, Some(row), format!("has no value: {UNDEFINED}")))
                }
                None if is_overdue => Some(self.never_true(until, session)),
                None => return,
            };
            self.failure = self.failure.take().or(failure);
        } else if !is_overdue {
            return;
        }
        (self.current, self.since) = (self.current + 1, self.time);
    }

    /// The latest that the current step has seen. A tick that lagged is seen twice: when it began,
    /// and a tick later as its finished row.
    fn rows<'a, C>(&self, session: &'a Session<C>) -> impl Iterator<Item = &'a Row> + use<'a, C> {
        let own_times = self.since..self.time;
        let rows = session.latest_row().into_iter().chain(session.first_sample());
        rows.filter(move |row| own_times.contains(&row.time()))
    }

    fn never_true<C>(&self, until: &Condition, session: &Session<C>) -> StepFailure {
        let (clock, last) = (session.clock().name(), self.time - 1);
        let what = format!("is never true in {clock}s {}-{last}", self.since);
        self.failed(until, self.rows(session).last(), what)
    }

    fn failed(&self, until: &Condition, row: Option<&Row>, what: String) -> StepFailure {
        let time = row.map_or(self.since, Row::time);
        StepFailure {
            index: self.current,
            summary: format!("step {} never ends: `{}` {what}", self.current + 1, until.text),
            wait: Some((until.clone(), self.since..=time)),
            time,
        }
    }
}
