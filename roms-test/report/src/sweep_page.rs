//! The report of a sweep: its settings in order of merit, and a hit map for each.

mod ranking;

use std::cmp::Reverse;

use self::ranking::{Settings, Tally, runs};
use crate::page::{Cell, Page, Table};
use crate::plot::HeatMap;
use mdspiral_roms_test::sweep::{Axis, SweepResults};

const MAX_RANKED: usize = 40;
const MAX_MAPS: usize = 12;

type Ranking = [(usize, Tally)];

/// A page that ranks the mods' settings, and maps under which conditions each of them passes.
pub fn sweep_page(results: &SweepResults) -> String {
    let axes = results.grid.axes().iter().enumerate().filter(|(_, axis)| axis.count() > 1);
    let is_setting =
        |(_, axis): &(usize, &Axis)| results.settings.iter().any(|name| name == axis.name());
    let (settings, conditions): (Vec<_>, Vec<_>) = axes.partition(is_setting);
    let (settings, no_settings) = (Settings { axes: settings }, Settings { axes: Vec::new() });
    let ranking = settings.rank(results);

    let mut page = summary(results, &settings, &ranking);
    if !settings.axes.is_empty() {
        page = page.heading("Settings, best first").table(table(results, &settings, &ranking));
        page = note_rest(page, ranking.len(), MAX_RANKED);
    }
    if conditions.is_empty() {
        // With nothing else varied, the settings themselves make one map.
        page = hit_maps(page, results, &settings.axes, &no_settings, &no_settings.rank(results));
    } else {
        page = hit_maps(page, results, &conditions, &settings, &ranking);
    }
    // If no setting varies, the values of each other name are ranked instead.
    for &axis in conditions.iter().filter(|_| settings.axes.is_empty()) {
        let single = Settings { axes: vec![axis] };
        let ranking = single.rank(results);
        page = page
            .heading(&format!("By {}, best first", axis.1.name()))
            .table(table(results, &single, &ranking));
        page = note_rest(page, ranking.len(), MAX_RANKED);
    }
    page.html()
}

fn summary(results: &SweepResults, settings: &Settings, ranking: &Ranking) -> Page {
    let runs = results.outcomes.len() as u64;
    let passes = ranking.iter().map(|(_, tally)| tally.passes).sum::<u64>();
    let mut facts = vec![(runs.to_string(), "runs"), (passes.to_string(), "pass")];
    if let Some(&(best, _)) = ranking.first().filter(|_| passes > 0 && !settings.axes.is_empty()) {
        facts.push((settings.describe(best), "does best"));
    }
    let page = Page::new(&format!("Sweep of {}", results.name)).facts(&facts);
    match results.grid.count() {
        all if all == runs => page,
        all => page.lead(&format!("This is a part: {runs} of the sweep's {all} combinations.")),
    }
}

fn table(results: &SweepResults, settings: &Settings, ranking: &Ranking) -> Table {
    let mut table =
        Table::new(["Rank", "Values", "Runs that pass", &format!("Mean {}", results.clock)]);
    for &(choice, tally) in ranking.iter().take(MAX_RANKED) {
        let better = ranking.partition_point(|(_, other)| other.order(tally).is_lt());
        table.push([
            Cell::number(better + 1),
            Cell::code(settings.describe(choice)),
            Cell::bar(tally.share(), format_args!("{} of {}", tally.passes, tally.runs)),
            Cell::number(tally.mean_time().map_or_else(String::new, |time| format!("{time:.1}"))),
        ]);
    }
    table
}

/// A map for each of the best choices, over the two of `axes` that have the most values.
fn hit_maps(
    page: Page,
    results: &SweepResults,
    axes: &[(usize, &Axis)],
    settings: &Settings,
    ranking: &Ranking,
) -> Page {
    let mut axes = axes.to_vec();
    axes.sort_by_key(|(_, axis)| Reverse(axis.count()));
    let (Some(&(across, across_axis)), down) = (axes.first(), axes.get(1)) else { return page };
    let choices: Vec<_> = ranking.iter().take(MAX_MAPS).map(|&(choice, _)| choice).collect();
    let empty_map = |&choice: &usize| {
        HeatMap::new(&settings.describe(choice), across_axis, down.map(|&(_, axis)| axis))
    };
    let mut maps: Vec<_> = choices.iter().map(empty_map).collect();
    for (indices, outcome) in runs(results) {
        let choice = settings.choice(&indices);
        if let Some(place) = choices.iter().position(|&other| other == choice) {
            maps[place].add(
                indices[across],
                down.map_or(0, |&(down, _)| indices[down]),
                outcome.passed,
            );
        }
    }
    note_rest(page.heading("Hit maps").heat_maps(&maps), ranking.len(), MAX_MAPS)
}

fn note_rest(page: Page, all: usize, shown: usize) -> Page {
    if all <= shown {
        return page;
    }
    page.paragraph(&format!("These are the best {shown} of {all}. The CSV file has every run."))
}
