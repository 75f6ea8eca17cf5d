//! Finding where two ROMs part under one script.

use std::collections::VecDeque;

use mdspiral_debug::{Failure, explain_halt, explain_step_failure, explain_writes};
use mdspiral_emu::Picture;
use mdspiral_run::{Observers, Playback, Row};

use crate::compare::{CONTEXT_ROWS, CompareError, Comparison};
use crate::screenshot::Screenshot;
use crate::trace::Trace;

const SIDES: [&str; 2] = ["first", "second"];

struct Side<'a> {
    playback: &'a mut Playback,
    recent_rows: VecDeque<Row>,
}

/// Plays both to their end, and says where they first differ and who wrote the differing values
/// on each side. A crash of either is reported in the same way.
pub fn first_divergence(playbacks: &mut [Playback; 2]) -> Result<Option<Failure>, CompareError> {
    let mut sides =
        playbacks.each_mut().map(|playback| Side { playback, recent_rows: VecDeque::new() });
    while sides.iter_mut().all(Side::play_row) {
        let [first, second] = sides.each_ref().map(Side::recent_trace);
        let comparison = Comparison::of(&first, &second, &[])?;
        if !comparison.is_equal() {
            return Ok(Some(explain(&sides, &comparison)));
        }
    }
    Ok(uneven_end(playbacks))
}

/// Plays both until a tick or frame looks different, and returns both its pictures too. A crash of
/// either ends the search without pictures.
pub fn first_differing_picture(
    playbacks: &mut [Playback; 2],
) -> Option<(Failure, Option<[Screenshot; 2]>)> {
    let mut pictures = [Picture::default(), Picture::default()];
    while let [Some(time), Some(_)] =
        [0, 1].map(|it| draw_row(&mut playbacks[it], &mut pictures[it]))
    {
        let [first, second] = pictures.each_ref().map(|it| (it.width(), it.pixels()));
        if first == second {
            continue;
        }
        let screenshots = pictures.each_ref().map(Screenshot::from);
        if let Some(change) = screenshots[0].change_to(&screenshots[1]) {
            let clock = playbacks[0].session().clock().name();
            let summary = format!("the pictures part at {clock} {time}: {change}");
            return Some((Failure::new(summary, String::new(), Some(time)), Some(screenshots)));
        }
    }
    uneven_end(playbacks).map(|crash| (crash, None))
}

/// Plays until the next row has come, draws the picture that shows it, and returns its time.
fn draw_row(playback: &mut Playback, picture: &mut Picture) -> Option<u64> {
    while !playback.is_over() {
        playback.observe_frame(Observers { picture: Some(picture), ..Observers::default() });
        let session = playback.session();
        let Some(row) = session.row() else { continue };
        // The last row before a load is known only some frames after its picture.
        if session.frame_showing(row) != session.frame() {
            *picture = playback.timeline().picture(session.frame_showing(row));
        }
        return Some(row.time());
    }
    None
}

/// Once either run is over, what makes it wrong to say that the two agree.
fn uneven_end(playbacks: &[Playback; 2]) -> Option<Failure> {
    let failure = playbacks.iter().zip(SIDES).find_map(|(playback, name)| {
        let (timeline, has_ended) = (playback.timeline(), playback.is_over());
        let crash = playback.halt().map(|halt| explain_halt(timeline, halt));
        let step = || playback.step_failure().filter(|_| has_ended);
        let mut failure = crash.or_else(|| Some(explain_step_failure(timeline, &step()?)))?;
        failure.summary = format!("in the {name} ROM: {}", failure.summary);
        Some(failure)
    });
    let [first, second] = playbacks.each_ref().map(|playback| playback.pilot().last_time());
    failure.or((first != second).then(|| {
        let (clock, time) = (playbacks[0].session().clock().name(), first.min(second));
        let name = SIDES[usize::from(second < first)];
        let summary = format!("only in the {name} ROM are the steps over at {clock} {time}");
        Failure::new(summary, String::new(), Some(time))
    }))
}

fn explain(sides: &[Side; 2], comparison: &Comparison) -> Failure {
    let Some(time) = comparison.first_difference().map(i64::cast_unsigned) else {
        let advice = "  name the columns to compare with --watch\n";
        return Failure::new(
            "the second ROM lacks some of the first's columns",
            advice.into(),
            None,
        );
    };
    let mut details = comparison.details(SIDES);
    for (Side { playback, recent_rows }, name) in sides.iter().zip(SIDES) {
        let watches = comparison.differing_watches(playback.session().columns());
        let writers = recent_rows.back().map(|it| explain_writes(playback.timeline(), it, watches));
        details += &format!("\nin the {name} ROM:{}", writers.unwrap_or_default());
    }
    let clock = sides[0].playback.session().clock().name();
    Failure::new(format!("the ROMs part at {clock} {time}"), details, Some(time))
}

impl Side<'_> {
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
}
