//! One `[[expect]]`, judged row by row.

use std::ops::RangeInclusive;

use mdspiral_debug::{Failure, explain_near_miss, explain_writes};
use mdspiral_game::expression::UNDEFINED;
use mdspiral_run::{Condition, Row, Timeline};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Eventually,
    Always,
    Never,
}

/// What an expectation demands.
pub(super) struct Demand {
    pub(super) kind: Kind,
    pub(super) condition: Condition,
    /// Only the rows after the first on which this is true count.
    pub(super) after: Option<Condition>,
    /// Only the rows of these ticks or frames count.
    pub(super) window: RangeInclusive<u64>,
    pub(super) line: usize,
}

pub(super) struct Expectation {
    demand: Demand,
    /// When `after` was first true.
    trigger: Option<u64>,
    /// The latest row that it has seen, up to the end of its window.
    latest: u64,
    /// Known early, if one row has settled it.
    outcome: Option<Outcome>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    /// An `eventually` came true on this row.
    Arrived(u64),
    /// An `always` or `never` held on every row that counts.
    Held,
    /// The condition was wrong on this row, or had no value.
    Broken(u64),
    NeverTrue,
    NeverTriggered,
    TriggerUndefined(u64),
    /// `after` came true so late that no row counts.
    TriggeredTooLate(u64),
}

impl Expectation {
    pub(super) fn new(demand: Demand) -> Self {
        Self { demand, trigger: None, latest: 0, outcome: None }
    }

    pub(super) fn kind(&self) -> Kind {
        self.demand.kind
    }

    pub(super) fn observe(&mut self, row: &Row) {
        let (Demand { kind, condition, after, window, .. }, time) = (&self.demand, row.time());
        if self.outcome.is_some() || time > *window.end() {
            return;
        }
        self.latest = time;
        if let Some(after) = after.as_ref().filter(|_| self.trigger.is_none()) {
            match after.value(row) {
                Some(0) => {}
                Some(_) => self.trigger = Some(time),
                None => self.outcome = Some(Outcome::TriggerUndefined(time)),
            }
        } else if window.contains(&time) {
            self.outcome = match (kind, condition.value(row).map(|value| value != 0)) {
                (Kind::Eventually, Some(true)) => Some(Outcome::Arrived(time)),
                (Kind::Always, Some(false)) | (Kind::Never, Some(true)) | (_, None) => {
                    Some(Outcome::Broken(time))
                }
                _ => None,
            };
        }
    }

    /// Once the run's last row has been observed.
    pub(super) fn has_held(&self) -> bool {
        matches!(self.final_outcome(), Outcome::Arrived(_) | Outcome::Held)
    }

    /// When an `eventually` came true.
    pub(super) fn arrival(&self) -> Option<u64> {
        if let Some(Outcome::Arrived(time)) = self.outcome { Some(time) } else { None }
    }

    /// Whether further rows could change nothing.
    pub(super) fn is_settled(&self) -> bool {
        self.outcome.is_some() || self.latest == *self.demand.window.end()
    }

    /// Once it is settled or the run is over, what is wrong with it.
    pub(super) fn failure(&self, timeline: &Timeline) -> Option<Failure> {
        let Demand { condition, after, line, .. } = &self.demand;
        let (clock, after) = (timeline.now().clock().name(), after.as_ref().unwrap_or(condition));
        let never_true = |condition: &Condition, first: u64| {
            let what =
                format!("`{}` is never true in {clock}s {first}-{}", condition.text, self.latest);
            (what, explain_near_miss(timeline, condition, &(first..=self.latest)))
        };
        let ((what, mut details), time) = match self.final_outcome() {
            Outcome::Arrived(_) | Outcome::Held => return None,
            Outcome::Broken(time) => (explain_row(timeline, condition, time), time),
            Outcome::TriggerUndefined(time) => (explain_row(timeline, after, time), time),
            Outcome::NeverTrue => (never_true(condition, self.first_counted()), self.latest),
            Outcome::NeverTriggered => {
                let (what, details) = never_true(after, timeline.origin().first_time());
                ((format!("{what}, so nothing comes after it"), details), self.latest)
            }
            Outcome::TriggeredTooLate(time) => {
                let what = format!("no {clock} is left to check after `{}`", after.text);
                ((what, String::new()), time)
            }
        };
        if let Some(time) = self.trigger {
            details
                .insert_str(0, &format!("  `{}` was first true at {clock} {time}\n", after.text));
        }
        Some(Failure::new(format!("line {line}: {what}"), details, Some(time)))
    }

    fn final_outcome(&self) -> Outcome {
        self.outcome.unwrap_or(match self.trigger {
            None if self.demand.after.is_some() => Outcome::NeverTriggered,
            Some(time) if time == self.latest => Outcome::TriggeredTooLate(time),
            _ if self.demand.kind == Kind::Eventually => Outcome::NeverTrue,
            _ => Outcome::Held,
        })
    }

    fn first_counted(&self) -> u64 {
        self.trigger.map_or(0, |time| time + 1).max(*self.demand.window.start())
    }
}

/// What a condition was on one row, and the lines that show its values and who wrote them.
fn explain_row(timeline: &Timeline, condition: &Condition, time: u64) -> (String, String) {
    let clock = timeline.now().clock().name();
    let row = timeline.row_at(time).expect("a replay gives every row that the run gave");
    let what = match condition.value(&row) {
        None => format!("has no value at {clock} {time}: {UNDEFINED}"),
        Some(value) => format!("is {} at {clock} {time}", value != 0),
    };
    let values = format!("  at {clock} {time}: {}\n", condition.describe_values(&row));
    let writers = explain_writes(timeline, &row, condition.watches());
    (format!("`{}` {what}", condition.text), values + &writers)
}
