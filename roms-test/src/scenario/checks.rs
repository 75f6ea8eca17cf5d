//! A scenario's expectations, judged row by row.

use std::ops::RangeInclusive;

use mdspiral_debug::Failure;
use mdspiral_debug::explain_writes;
use mdspiral_game::expression::UNDEFINED;
use mdspiral_run::{Condition, Controls, Pilot, Row, Session, Timeline};
use toml::Spanned;

use super::keys::{Expect, Field};
use super::{Reader, ScenarioError};

/// What must hold while a scenario is played.
pub(crate) struct Checks {
    expectations: Vec<Expectation>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Eventually,
    Always,
    Never,
}

struct Expectation {
    kind: Kind,
    condition: Condition,
    window: RangeInclusive<u64>,
    line: usize,
    /// The row that settled it, and whether in its favour.
    settled: Option<(Row, bool)>,
    /// When an `eventually` was first true outside its window.
    true_elsewhere: Option<u64>,
}

impl Checks {
    /// Looks up the scenario's names in a session that has no rows yet.
    pub(crate) fn read(
        reader: &Reader,
        session: &mut Session,
        controls: &Controls,
    ) -> Result<(Self, Pilot), ScenarioError> {
        let keys = &reader.file.keys;
        let pilot = Pilot::new(controls, session, reader.time(keys.length())?);
        let pilot = pilot.map_err(|error| reader.blame(error))?;
        let times = session.first_time()..=pilot.last_time();
        let read = |expect| Expectation::read(reader, expect, session, &times);
        let expectations = keys.expect.iter().map(read).collect::<Result<_, _>>()?;
        Ok((Self { expectations }, pilot))
    }

    pub(crate) fn observe(&mut self, row: &Row) {
        self.expectations.iter_mut().for_each(|expectation| expectation.observe(row));
    }

    /// Whether every expectation held, once the last row has been observed.
    pub(crate) fn all_held(&self) -> bool {
        self.expectations.iter().all(|it| matches!(it.settled, Some((_, true))))
    }

    /// When the first `eventually` came true.
    pub(crate) fn first_arrival(&self) -> Option<u64> {
        let first = self.expectations.iter().find(|it| it.kind == Kind::Eventually)?;
        first.settled.as_ref().filter(|(_, held)| *held).map(|(row, _)| row.time())
    }

    /// Each expectation that proved false.
    pub(super) fn failures(&self, timeline: &Timeline) -> impl Iterator<Item = Failure> {
        self.expectations.iter().filter_map(|expectation| {
            let (row, _) = expectation.settled.as_ref().filter(|(_, held)| !held)?;
            Some(expectation.explain(row, timeline))
        })
    }
}

impl Expectation {
    fn read(
        reader: &Reader,
        expect: &Spanned<Expect>,
        session: &mut Session,
        times: &RangeInclusive<u64>,
    ) -> Result<Self, ScenarioError> {
        let (kind, field) = kind(reader, expect)?;
        Ok(Self {
            kind,
            condition: reader.parse(field, |text| session.condition(text))?,
            window: window(reader, expect.get_ref(), times)?,
            line: reader.file.line_at(field.span().start),
            settled: None,
            true_elsewhere: None,
        })
    }

    fn observe(&mut self, row: &Row) {
        let is_true = || self.condition.value(row).map(|value| value != 0);
        if !self.window.contains(&row.time()) {
            if self.kind == Kind::Eventually
                && self.true_elsewhere.is_none()
                && is_true() == Some(true)
            {
                self.true_elsewhere = Some(row.time());
            }
        } else if self.settled.is_none() {
            let held = match (self.kind, is_true()) {
                (Kind::Eventually, Some(true)) => Some(true),
                (Kind::Always, Some(false)) | (Kind::Never, Some(true)) | (_, None) => Some(false),
                (kind, _) => (row.time() == *self.window.end()).then_some(kind != Kind::Eventually),
            };
            self.settled = held.map(|held| (row.clone(), held));
        }
    }

    fn explain(&self, row: &Row, timeline: &Timeline) -> Failure {
        let (clock, time) = (timeline.now().clock().name(), row.time());
        let what = match self.kind {
            _ if self.condition.value(row).is_none() => {
                format!("has no value at {clock} {time}: {UNDEFINED}")
            }
            Kind::Eventually => format!("is never true in {clock}s {}-{time}", self.window.start()),
            Kind::Always => format!("is false at {clock} {time}"),
            Kind::Never => format!("is true at {clock} {time}"),
        };
        let values = self.condition.describe_values(row);
        let mut details = format!("  at {clock} {time}: {values}\n");
        if self.kind != Kind::Eventually {
            details += &explain_writes(timeline, row, self.condition.watches());
        } else if let Some(time) = self.true_elsewhere {
            details += &format!("  it is true at {clock} {time}\n");
        }
        Failure::new(
            format!("line {}: `{}` {what}", self.line, self.condition.text),
            details,
            Some(time),
        )
    }
}

pub(super) fn kind<'a>(
    reader: &Reader,
    expect: &'a Spanned<Expect>,
) -> Result<(Kind, &'a Field), ScenarioError> {
    match expect.get_ref() {
        Expect { eventually: Some(field), always: None, never: None, .. } => {
            Ok((Kind::Eventually, field))
        }
        Expect { eventually: None, always: Some(field), never: None, .. } => {
            Ok((Kind::Always, field))
        }
        Expect { eventually: None, always: None, never: Some(field), .. } => {
            Ok((Kind::Never, field))
        }
        _ => {
            let rule = "each [[expect]] takes exactly one of `eventually`, `always` and `never`";
            Err(reader.file.error(Some(expect.span().start), rule))
        }
    }
}

/// The rows that an expectation is about, all of which must be among the run's `times`.
pub(super) fn window(
    reader: &Reader,
    expect: &Expect,
    times: &RangeInclusive<u64>,
) -> Result<RangeInclusive<u64>, ScenarioError> {
    let mistake = |offset, cause: &str| Err(reader.file.error(Some(offset), cause));
    let (first, last) = match (&expect.at, &expect.within) {
        (None, None) => return Ok(times.clone()),
        (Some(at), Some(_)) => return mistake(at.span().start, "give `at` or `within`, not both"),
        (Some(at), None) => (at, at),
        (None, Some(within)) => match &within.get_ref()[..] {
            [first, last] => (first, last),
            _ => return mistake(within.span().start, "`within` takes two numbers: [FIRST, LAST]"),
        },
    };
    let offset = first.span().start;
    let (first, last) = (u64::from(reader.time(first)?), u64::from(reader.time(last)?));
    if first > last {
        mistake(offset, "`within` ends before it begins")
    } else if !times.contains(&first) || !times.contains(&last) {
        let (start, end) = (times.start(), times.end());
        mistake(offset, &format!("this reaches outside the run, which covers {start}-{end}"))
    } else {
        Ok(first..=last)
    }
}
