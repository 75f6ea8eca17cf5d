//! Reading what a scenario expects.

use std::ops::RangeInclusive;

use mdspiral_debug::Failure;
use mdspiral_run::{Controls, Pilot, Playback, Row, Session};
use toml::Spanned;

use super::expectation::{Demand, Expectation, Kind};
use super::keys::{Expect, Field, Shot};
use super::{Reader, ScenarioError};

/// What must hold while a scenario is played.
pub(crate) struct Checks {
    expectations: Vec<Expectation>,
    /// One for each screenshot.
    moments: Vec<Moment>,
}

/// When a screenshot is taken.
enum Moment {
    End,
    At(u64),
    /// When this `eventually` comes true. It fails the scenario if it never does.
    When(Box<Expectation>),
}

impl Checks {
    /// Looks up the scenario's names in a session that has no rows yet.
    pub(crate) fn read(
        reader: &Reader,
        session: &mut Session,
        controls: &Controls,
    ) -> Result<(Self, Pilot), ScenarioError> {
        let keys = &reader.file.keys;
        let pilot = Pilot::new(controls, session, reader.rows(controls)?);
        let pilot = pilot.map_err(|error| reader.blame(error))?;
        let times = session.first_time()..=pilot.last_time();
        let expectations = keys.expect.iter().map(|expect| {
            let (after, window) = (&expect.get_ref().after, window(reader, expect, &times)?);
            expectation(reader, session, kind(reader, expect)?, after.as_ref(), window)
        });
        let expectations = expectations.collect::<Result<_, _>>()?;
        let moments =
            keys.screenshot.iter().map(|shot| match (&shot.when, time(reader, shot, &times)?) {
                (Some(when), _) => {
                    let demand = (Kind::Eventually, when);
                    expectation(reader, session, demand, None, times.clone())
                        .map(Box::new)
                        .map(Moment::When)
                }
                (None, at) => Ok(at.map_or(Moment::End, Moment::At)),
            });
        Ok((Self { expectations, moments: moments.collect::<Result<_, _>>()? }, pilot))
    }

    pub(crate) fn observe(&mut self, row: &Row) {
        self.expectations.iter_mut().for_each(|expectation| expectation.observe(row));
        for moment in &mut self.moments {
            if let Moment::When(expectation) = moment {
                expectation.observe(row);
            }
        }
    }

    /// Whether every expectation held, once the last row has been observed.
    pub(crate) fn all_held(&self) -> bool {
        self.all().all(Expectation::has_held)
    }

    /// When the first `eventually` came true.
    pub(crate) fn first_arrival(&self) -> Option<u64> {
        self.expectations.iter().find(|it| it.kind() == Kind::Eventually)?.arrival()
    }

    /// For each screenshot its tick or frame, unless that never came. `last` is the run's last.
    pub(super) fn screenshot_times(&self, last: u64) -> impl Iterator<Item = Option<u64>> {
        self.moments.iter().map(move |moment| match moment {
            Moment::End => Some(last),
            Moment::At(time) => Some(*time),
            Moment::When(expectation) => expectation.arrival(),
        })
    }

    /// Each expectation that proved false. A crash leaves those open that it cut short.
    pub(super) fn failures(&self, playback: &Playback) -> impl Iterator<Item = Failure> {
        let judged = self.all().filter(|it| playback.halt().is_none() || it.is_settled());
        judged.filter_map(|expectation| expectation.failure(playback.timeline()))
    }

    fn all(&self) -> impl Iterator<Item = &Expectation> {
        let of_screenshots = self.moments.iter().filter_map(|moment| match moment {
            Moment::When(expectation) => Some(&**expectation),
            Moment::End | Moment::At(_) => None,
        });
        self.expectations.iter().chain(of_screenshots)
    }
}

fn expectation(
    reader: &Reader,
    session: &mut Session,
    (kind, field): (Kind, &Field),
    after: Option<&Field>,
    window: RangeInclusive<u64>,
) -> Result<Expectation, ScenarioError> {
    let mut condition = |field| reader.parse(field, |text| session.condition(text));
    Ok(Expectation::new(Demand {
        kind,
        condition: condition(field)?,
        after: after.map(condition).transpose()?,
        window,
        line: reader.file.line_at(field.span().start),
    }))
}

pub(super) fn kind<'a>(
    reader: &Reader,
    expect: &'a Spanned<Expect>,
) -> Result<(Kind, &'a Field), ScenarioError> {
    let Expect { eventually, always, never, .. } = expect.get_ref();
    match (eventually, always, never) {
        (Some(field), None, None) => Ok((Kind::Eventually, field)),
        (None, Some(field), None) => Ok((Kind::Always, field)),
        (None, None, Some(field)) => Ok((Kind::Never, field)),
        _ => {
            let rule = "each [[expect]] takes exactly one of `eventually`, `always` and `never`";
            Err(reader.file.error(Some(expect.span().start), rule))
        }
    }
}

/// The rows that an expectation is about, all of which must be among the run's `times`.
pub(super) fn window(
    reader: &Reader,
    expect: &Spanned<Expect>,
    times: &RangeInclusive<u64>,
) -> Result<RangeInclusive<u64>, ScenarioError> {
    let mistake = |offset, cause: &str| Err(reader.file.error(Some(offset), cause));
    match (&expect.get_ref().at, &expect.get_ref().within) {
        (None, None) => Ok(times.clone()),
        (Some(at), Some(_)) => mistake(at.span().start, "give `at` or `within`, not both"),
        (Some(at), None) => span(reader, [at, at], times),
        (None, Some(within)) => match &within.get_ref()[..] {
            [first, last] => span(reader, [first, last], times),
            _ => mistake(within.span().start, "`within` takes two numbers: [FIRST, LAST]"),
        },
    }
}

/// A screenshot's `at`, which must be among the run's `times`.
pub(super) fn time(
    reader: &Reader,
    shot: &Shot,
    times: &RangeInclusive<u64>,
) -> Result<Option<u64>, ScenarioError> {
    shot.at.as_ref().map(|at| Ok(*span(reader, [at, at], times)?.start())).transpose()
}

fn span(
    reader: &Reader,
    [first, last]: [&Field; 2],
    times: &RangeInclusive<u64>,
) -> Result<RangeInclusive<u64>, ScenarioError> {
    let mistake = |cause: &str| Err(reader.file.error(Some(first.span().start), cause));
    let (first, last) = (u64::from(reader.time(first)?), u64::from(reader.time(last)?));
    if first > last {
        mistake("`within` ends before it begins")
    } else if !times.contains(&first) || !times.contains(&last) {
        let (start, end) = (times.start(), times.end());
        mistake(&format!("this reaches outside the run, which covers {start}-{end}"))
    } else {
        Ok(first..=last)
    }
}
