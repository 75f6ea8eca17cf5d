//! The page of a level, and the one that lists several.

use std::collections::BTreeMap;

use mdspiral_report::{Cell, Page, Table};
use mdspiral_roms_test::scenario::Status;

use crate::map;
use crate::outcome::{Outcome, Run};

const ROUTINES_PER_LINE: usize = 4;
/// The map's section comes before those of the scenarios.
const FIRST_SCENARIO_SECTION: usize = 2;

pub(crate) fn level(game: &str, outcome: &Outcome) -> String {
    let title = outcome.level.as_ref().map_or(game.into(), |level| format!("{game}, {level}"));
    let mut table = Table::new(["Scenario", "What it shows", "Found after frames"]);
    for (section, (file, run)) in (FIRST_SCENARIO_SECTION..).zip(outcome.files()) {
        let summary = Cell::text(&run.summary).linked(section);
        table.push([
            Cell::code(&file).linked_to_file(&file),
            summary,
            Cell::number(run.found_after_frames),
        ]);
    }
    let page =
        Page::new(&format!("Exploring {title}")).lead(&format!("{}.", verdict(outcome))).facts(&[
            (outcome.findings.len() as u64, "findings"),
            (outcome.frames, "frames played"),
            (outcome.distance_pixels.into(), "pixels to the furthest place"),
            (outcome.deaths.values().sum::<u32>().into(), "deaths"),
        ]);
    let page = outcome.notes.iter().fold(page.table(table), |page, note| page.paragraph(note));
    let mut page = page.heading("Map").screenshots(&[(&map::draw(outcome), map::LEGEND)]);
    if let Some(run) = &outcome.win {
        page = section(page, "The winning run", Status::Passed, run, "The whole run, sped up");
    }
    if let Some(run) = &outcome.attempt {
        page =
            section(page, "Where the search was stopped", Status::Failed, run, "Its last seconds");
    }
    for (number, finding) in (1..).zip(&outcome.findings) {
        let title = format!("Finding {number}: {}", finding.kind);
        page = section(page, &title, Status::Failed, &finding.run, "Its last seconds").paragraph(
            &format!(
                "`mdspiral test finding-{number}.toml` fails until this is fixed, and \
             `mdspiral debug finding-{number}.toml --gdb -` opens it in a debugger."
            ),
        );
    }
    with_routines(page, &outcome.idle_routines).html()
}

pub(crate) fn overview(game: &str, outcomes: &[Outcome]) -> String {
    let mut table =
        Table::new(["Level", "Goal", "Won after frames", "Furthest, in pixels", "Findings"]);
    let mut findings = Table::new(["Scenario", "What it shows"]);
    for outcome in outcomes {
        let level = outcome.level.as_deref().unwrap_or_default();
        table.push([
            Cell::code(level).linked_to_file(&format!("{level}/index.html")),
            match (&outcome.win, &outcome.attempt) {
                (Some(_), _) => Cell::status(Status::Passed, "reached"),
                (_, Some(run)) => Cell::status(Status::Failed, format!("stopped at {}", run.end())),
                _ => Cell::text("none"),
            },
            Cell::number(
                outcome.win.as_ref().map_or(String::new(), |it| it.found_after_frames.to_string()),
            ),
            Cell::number(outcome.distance_pixels),
            Cell::number(outcome.findings.len()),
        ]);
        for (file, run) in outcome.files().filter(|(file, _)| file.starts_with("finding")) {
            let path = format!("{level}/{file}");
            findings.push([Cell::code(&path).linked_to_file(&path), Cell::text(&run.summary)]);
        }
    }
    let finding_count = outcomes.iter().map(|it| it.findings.len()).sum();
    let won = outcomes.iter().filter(|it| it.win.is_some()).count();
    let facts = [(outcomes.len(), "levels"), (won, "won"), (finding_count, "findings")];
    let page = Page::new(&format!("Exploring {game}")).facts(&facts).table(table);
    let page = if finding_count > 0 { page.heading("Findings").table(findings) } else { page };
    let mut idle_routines = outcomes.first().map(|it| it.idle_routines.clone()).unwrap_or_default();
    idle_routines
        .retain(|address, _| outcomes.iter().all(|it| it.idle_routines.contains_key(address)));
    with_routines(page, &idle_routines).html()
}

fn verdict(outcome: &Outcome) -> &'static str {
    match (&outcome.win, &outcome.attempt) {
        (Some(_), _) => "The explorer reached the goal",
        (_, Some(_)) => "The explorer did not reach the goal",
        _ if outcome.frames == 0 => "Play never began",
        _ => "The explorer had no goal, and only hunted for faults",
    }
}

fn section(page: Page, title: &str, status: Status, run: &Run, caption: &str) -> Page {
    page.heading(title)
        .status(status)
        .paragraph(&run.summary)
        .animation(&run.gif, caption)
        .code(&run.details)
}

fn with_routines(page: Page, routines: &BTreeMap<u32, String>) -> Page {
    let names: Vec<String> = routines.values().map(|name| format!("{name:<28}")).collect();
    let lines = names.chunks(ROUTINES_PER_LINE).map(|line| line.join(" ").trim_end().to_owned());
    let lead = format!(
        "{} routines or branches never ran once play had begun, so nothing here has checked them. \
         `--symbols` gives them names.",
        routines.len()
    );
    page.heading("Code that never ran").paragraph(&lead).code(&lines.collect::<Vec<_>>().join("\n"))
}
