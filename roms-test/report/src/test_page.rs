//! The report of a test run.

use std::ops::RangeInclusive;

use mdspiral_debug::table::counted;
use mdspiral_game::Profile;
use mdspiral_roms_test::scenario::{Photograph, Recording, Status, TestResult};
use mdspiral_roms_test::{Screenshot, Trace};

use crate::page::{Cell, Page, Table};
use crate::plot::{Backdrop, Plot};

/// How many ticks on either side of a failure its close-up shows.
const CLOSE_UP_TICKS: i64 = 24;

/// A page with a table of all scenarios, then the details of each, failures first.
pub fn test_page(results: &[TestResult]) -> String {
    let mut results: Vec<_> = results.iter().collect();
    results.sort_by_key(|result| result.status() != Status::Failed);
    let count = |status| results.iter().filter(|result| result.status() == status).count();
    let [passed, failed, skipped] = [Status::Passed, Status::Failed, Status::Skipped].map(count);
    let all = counted(results.len() as u64, "scenario");
    let title = match failed {
        0 => format!("{passed} of {all} passed"),
        _ => format!("{failed} of {all} failed"),
    };
    let page = Page::new(&title)
        .facts(&[(passed, "passed"), (failed, "failed"), (skipped, "skipped")])
        .table(overview(&results));
    results.into_iter().fold(page, section).html()
}

fn overview(results: &[&TestResult]) -> Table {
    let mut table = Table::new(["Scenario", "Result", "Why", "Seconds"]);
    for (section, result) in (1..).zip(results) {
        let failure = result.failures.first().map(|failure| &failure.summary);
        table.push([
            Cell::code(&result.name).linked(section),
            Cell::verdict(result.status()),
            Cell::text(failure.or(result.skipped.as_ref()).map_or("", String::as_str)),
            Cell::number(format_args!("{:.2}", result.seconds)),
        ]);
    }
    table
}

fn section(page: Page, result: &TestResult) -> Page {
    let mut page = page.heading(&result.name).status(result.status());
    for failure in &result.failures {
        page = page.paragraph(&failure.summary).code(&failure.details);
    }
    page = result.skipped.iter().chain(&result.notes).fold(page, |page, note| page.paragraph(note));
    if !result.messages.is_empty() {
        page = page.paragraph("The game's debug output:").code(&result.messages.join("\n"));
    }
    result.recording.iter().fold(page, |page, it| views(pictures(page, it), it))
}

fn pictures(mut page: Page, recording: &Recording) -> Page {
    if let Some([Some(pinned), Some(actual)]) =
        recording.differing_screenshots.as_ref().map(|pair| pair.each_ref().map(decode))
    {
        let differences = pinned.differences(&actual);
        page = page.screenshots(&[
            (&pinned, "expected"),
            (&actual, "actual"),
            (&differences, "pixels that differ"),
        ]);
    }
    let whole = plot(recording);
    page = path(page, recording, &whole);
    if let Some(tick) = recording.first_difference
        && recording.actual.len() as i64 > 4 * CLOSE_UP_TICKS
    {
        let clock = &recording.actual.columns()[0];
        page = page
            .paragraph(&format!("Around {clock} {tick}:"))
            .charts(&whole.clone().window(around(tick)));
        page = page.paragraph("The whole run:");
    }
    page.charts(&whole)
}

fn views(page: Page, recording: &Recording) -> Page {
    if recording.views.is_empty() {
        return page;
    }
    recording.views.iter().fold(
        page.paragraph("The console at the first failure:"),
        |page, view| {
            page.folded(&view.title, view.picture.as_ref().map(|it| &it.png[..]), &view.text)
        },
    )
}

fn plot(recording: &Recording) -> Plot<'_> {
    let plot =
        recording.expected.iter().fold(Plot::new(), |plot, trace| plot.expected("expected", trace));
    let plot = plot.run("actual", &recording.actual);
    match (recording.first_difference, &recording.expected) {
        (Some(tick), Some(_)) => plot.first_difference(tick),
        (Some(tick), None) => plot.marker(tick, "failure"),
        (None, _) => plot,
    }
}

/// The path over the screenshot if it is known where that was taken, and else beside it.
fn path(page: Page, recording: &Recording, whole: &Plot) -> Page {
    let Some(screenshot) = recording.screenshot.as_ref().and_then(decode) else {
        return page.path(whole);
    };
    let camera = recording.screenshot.as_ref().and_then(|stored| stored.camera);
    let visit = camera.and_then(|camera| visit(recording, &screenshot, camera));
    match (camera, visit) {
        (Some([x, y]), Some(ticks)) => {
            page.path(&whole.clone().window(ticks).backdrop(Backdrop::new(screenshot, x, y)))
        }
        _ => page.screenshots(&[(&screenshot, "the screen")]).path(whole),
    }
}

/// The span of ticks in which the player is within the screenshot, widened to take in a failure.
fn visit(
    recording: &Recording,
    screenshot: &Screenshot,
    [left, top]: [i64; 2],
) -> Option<RangeInclusive<i64>> {
    let trace = &recording.actual;
    let across = within(trace, "x", left, screenshot.width())?;
    let down = within(trace, "y", top, screenshot.height())?;
    let on_screen =
        trace.rows().zip(across.zip(down)).filter(|(_, (x, y))| *x && *y).map(|(row, _)| row[0]);
    let near_failure = recording
        .first_difference
        .map(around)
        .into_iter()
        .flat_map(|ticks| [*ticks.start(), *ticks.end()]);
    let ticks: Vec<_> = on_screen.chain(near_failure).collect();
    Some(*ticks.iter().min()?..=*ticks.iter().max()?)
}

fn within(
    trace: &Trace,
    column: &str,
    start_px: i64,
    length_px: u32,
) -> Option<impl Iterator<Item = bool>> {
    let values = trace.column(column)?;
    let unit = Profile::bundled_units().of_column(column, values.clone());
    Some(
        values.map(move |raw| {
            (0.0..length_px.into()).contains(&(unit.convert(raw) - start_px as f64))
        }),
    )
}

fn around(tick: i64) -> RangeInclusive<i64> {
    tick.saturating_sub(CLOSE_UP_TICKS)..=tick.saturating_add(CLOSE_UP_TICKS)
}

/// A results file may have been edited; the report is still of use without a picture.
fn decode(stored: &Photograph) -> Option<Screenshot> {
    Screenshot::from_png(&stored.png).ok()
}
