//! A run of the search as a scenario, with the pictures and words that go with it.

use std::path::Path;

use mdspiral_debug::{code, summarise_halt};
use mdspiral_roms_test::scenario::Draft;
use mdspiral_run::{Controls, Row, Setting};

use crate::difference::Difference;
use crate::film::{Cut, Film};
use crate::outcome::{Finding, Run};
use crate::player::Player;
use crate::presses::Presses;
use crate::quest::Quest;
use crate::search::Win;
use crate::stuck;
use crate::symptom::{Case, Symptom, Trap};

/// A crash or a hang fails any scenario, but a scenario has to expect something.
const GOES_ON: &str = "frame > 0";

/// Writes the scenarios of one quest.
pub(crate) struct Witness<'a> {
    pub(crate) quest: &'a Quest,
    pub(crate) start: &'a Player,
}

impl Witness<'_> {
    /// A scenario that passes.
    pub(crate) fn win(&self, win: &Win, goal: &str) -> Run {
        let film = Film::shoot(self.start, &win.presses, Cut::TimeLapse);
        let draft = self.draft(&win.presses, win.time).expect("eventually", goal);
        let summary = format!("`{goal}` is reached at {} {}", self.clock(), win.time);
        run(film, &draft, summary, win.found_after_frames)
    }

    /// A scenario that fails, since it ends before the goal.
    pub(crate) fn attempt(&self, presses: &Presses, goal: &str, frames: u64) -> Run {
        let film = Film::shoot(self.start, presses, Cut::Clip);
        let draft = self.draft(presses, self.end_of(presses)).expect("eventually", goal);
        let summary =
            format!("`{goal}` was not reached; the way ends at {}", film.player.body().at);
        run(film, &draft, summary, frames)
    }

    /// A scenario that fails until the fault is fixed.
    pub(crate) fn finding(&self, case: &Case) -> Option<Finding> {
        let Case { symptom, presses, found_after_frames } = case;
        let film = Film::shoot(self.start, presses, Cut::Clip);
        let (session, at) = (film.player.session(), film.player.body().at);
        let last_row = session.latest_row().map_or(1, Row::time);
        let goes_on = || self.draft(presses, self.end_of(presses)).expect("always", GOES_ON);
        let place = |pc| code::place(session.game(), pc);
        let mut details = String::new();
        let (draft, cause, summary) = match *symptom {
            Symptom::Crash { pc } => {
                let summary = summarise_halt(session, session.halt()?);
                (goes_on(), place(pc), format!("{summary}, by the instruction at {}", place(pc)))
            }
            Symptom::Hang { pc } => {
                let summary =
                    format!("hang after {}, in the loop at {}", session.moment(), place(pc));
                (goes_on(), place(pc), summary)
            }
            Symptom::NoStart => (goes_on(), String::new(), session.halt()?.to_string()),
            Symptom::Hazard { name, pc, .. } => {
                let findings = self.start.rules().lint.findings(session);
                let finding =
                    findings.iter().find(|it| Symptom::of_hazard(&it.hazard) == *symptom)?;
                (
                    goes_on().key(Setting::Lint.key(), name),
                    format!("{name} {pc}"),
                    finding.summary(),
                )
            }
            Symptom::Never(index) => {
                let never = &self.quest.never[index];
                let summary = format!("`{never}` is true at {} {last_row}", self.clock());
                (self.draft(presses, last_row).expect("never", never), never.clone(), summary)
            }
            Symptom::Stuck(trap) => {
                let how = match trap {
                    Trap::Outside => "outside the level",
                    Trap::Walls(_) => "between walls",
                    Trap::Frozen(_) => "and cannot move",
                };
                let summary =
                    format!("the player is stuck {how} at {at}, from {} on", session.moment());
                // One bug freezes him in whichever pose he has.
                let cause =
                    if matches!(trap, Trap::Frozen(_)) { how.into() } else { format!("{trap:?}") };
                (self.struggle(presses, &film.player, trap), cause, summary)
            }
            Symptom::Difference { ref columns, .. } => {
                let controls = Controls::from(presses.script(self.start.session().time()));
                let setups = [&self.quest.setup, &self.quest.old_setup()?];
                let difference =
                    Difference::explain(setups, &controls, self.rows(last_row), columns)?;
                let Difference { old_values, cause, .. } = &difference;
                let expect =
                    [("always", old_values.as_str().into()), ("at", (last_row as i64).into())];
                let summary =
                    format!("the builds part at {} {last_row}, through {cause}", self.clock());
                details = format!("the first ROM is the new build\n{}", difference.details);
                (self.draft(presses, last_row).table("expect", expect), difference.cause, summary)
            }
        };
        let run = Run { details, ..run(film, &draft, summary, *found_after_frames) };
        Some(Finding { kind: symptom.kind().into(), cause, run })
    }

    /// The run, then every attempt to get away, of which one has to succeed.
    fn struggle(&self, presses: &Presses, stuck_player: &Player, trap: Trap) -> Draft {
        let longer: Presses = presses.iter().chain(stuck::struggle()).collect();
        let [first, last] = [presses, &longer].map(|it| self.end_of(it));
        let within = vec![first as i64, last as i64];
        let freedom = stuck::freedom(stuck_player, trap);
        self.draft(&longer, last)
            .table("expect", [("eventually", freedom.into()), ("within", within.into())])
    }

    /// Plays the buttons, up to the row of `last_time`. It names no files yet.
    fn draft(&self, presses: &Presses, last_time: u64) -> Draft {
        let script = presses.script(self.start.session().time()).to_string();
        let draft = Draft::new(Path::new("")).settings(&self.quest.settings_without_lint());
        let draft = draft.key(&format!("{}s", self.clock()), self.rows(last_time));
        if script.is_empty() { draft } else { draft.key("input", in_lines(&script)) }
    }

    fn rows(&self, last_time: u64) -> u32 {
        (last_time + 1).saturating_sub(self.start.session().first_time()).max(1) as u32
    }

    fn end_of(&self, presses: &Presses) -> u64 {
        (self.start.session().time() + presses.ticks()).max(1)
    }

    fn clock(&self) -> &'static str {
        self.start.session().clock().name()
    }
}

fn run(film: Film, draft: &Draft, summary: String, found_after_frames: u64) -> Run {
    Run {
        summary,
        details: String::new(),
        time: film.player.session().time(),
        found_after_frames,
        scenario: draft.text(),
        path: film.path,
        gif: film.gif,
    }
}

fn in_lines(script: &str) -> String {
    const SPANS_PER_LINE: usize = 6;
    let spans: Vec<&str> = script.split(' ').collect();
    spans.chunks(SPANS_PER_LINE).map(|line| line.join(" ")).collect::<Vec<_>>().join("\n")
}
