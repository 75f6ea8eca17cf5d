//! Finding where two ROMs part under one script.

use std::collections::VecDeque;

use mdspiral_debug::{Failure, explain_halt, explain_writes};
use mdspiral_run::{Playback, Row};

use crate::compare::{CONTEXT_ROWS, CompareError, Comparison};
use crate::trace::Trace;

const SIDES: [&str; 2] = ["first", "second"];

struct Side {
    playback: Playback,
    recent_rows: VecDeque<Row>,
}

/// Plays both to their end, and says where they first differ and who wrote the differing values
/// on each side. A crash of either is reported in the same way.
pub fn first_divergence(playbacks: [Playback; 2]) -> Result<Option<Failure>, CompareError> {
    let mut sides = playbacks.map(|playback| Side { playback, recent_rows: VecDeque::new() });
    while sides.iter_mut().all(Side::play_row) {
        let [first, second] = sides.each_ref().map(Side::recent_trace);
        let comparison = Comparison::of(&first, &second, &[])?;
        if !comparison.is_equal() {
            return Ok(Some(explain(&sides, &comparison)));
        }
    }
    Ok(sides.iter().zip(SIDES).find_map(|(side, name)| side.crash(name)))
}

fn explain(sides: &[Side; 2], comparison: &Comparison) -> Failure {
    let mut details = comparison.details(SIDES);
    for (Side { playback, recent_rows }, name) in sides.iter().zip(SIDES) {
        let watches = comparison.differing_watches(playback.session().columns());
        let writers = recent_rows.back().map(|it| explain_writes(playback.timeline(), it, watches));
        details += &format!("\nin the {name} ROM:{}", writers.unwrap_or_default());
    }
    let time = comparison.first_difference().map(i64::cast_unsigned);
    let clock = sides[0].playback.session().clock().name();
    Failure::new(format!("the ROMs part at {clock} {}", time.unwrap_or(0)), details, time)
}

impl Side {
    /// Returns whether there was another row.
    fn play_row(&mut self) -> bool {
        let Some(row) = self.playback.next_row() else { return false };
        if self.recent_rows.len() > CONTEXT_ROWS {
            self.recent_rows.pop_front();
        }
        self.recent_rows.push_back(row.clone());
        true
    }

    fn recent_trace(&self) -> Trace {
        let mut trace = Trace::new(self.playback.session().column_names());
        self.recent_rows.iter().for_each(|row| trace.push(row.values()));
        trace
    }

    fn crash(&self, name: &str) -> Option<Failure> {
        let mut crash = explain_halt(self.playback.timeline(), self.playback.halt()?);
        crash.summary = format!("in the {name} ROM: {}", crash.summary);
        Some(crash)
    }
}
