//! One column over time.

use std::collections::{BTreeMap, BTreeSet};

use super::Plot;
use super::axis::{Axis, Span};
use super::figure::{self, Area, CHARACTER_WIDTH, Figure, Line, Point};
use super::run::{self, Run};

pub(super) const WIDTH: f64 = 480.0;
pub(super) const HEIGHT: f64 = 230.0;
/// Room for the title and a row of notes.
const TOP: f64 = 50.0;
const BOTTOM: f64 = HEIGHT - 26.0;
const NOTES_Y: f64 = 38.0;
const RIGHT: f64 = WIDTH - 14.0;
const OUTLINE_WIDTH: f64 = 1.5;
const LEAST_LABEL_CHARACTERS: usize = 5;
const LABEL_GAP: f64 = 12.0;
const TICK_SPACING: f64 = 56.0;
const VALUE_SPACING: f64 = 26.0;
const DOT_SPACING: f64 = 110.0;
/// Keeps the lines off the frame.
const HEADROOM: f64 = 0.07;
/// Longer runs are thinned to about this many points.
const MAX_POINTS: usize = 1000;

type Samples = Vec<(i64, i64)>;

pub(super) fn figure(plot: &Plot, column: &str) -> Option<Figure> {
    let unit = run::unit(column, &plot.runs);
    let runs = shown_samples(plot, column);
    let samples = || runs.iter().flat_map(|(_, samples)| samples);
    let ticks = Span::of(samples().map(|&(tick, _)| tick as f64))?.at_least(1.0);
    let values = Span::of(samples().map(|&(_, raw)| unit.convert(raw)))?.at_least(2.0);

    // The screen's y grows downwards, so up in these charts is up in the game.
    let is_vertical = ["y", "y_vel"].iter().any(|name| name.eq_ignore_ascii_case(column));
    let (from, to) = if is_vertical { (TOP, BOTTOM) } else { (BOTTOM, TOP) };
    let value_axis = Axis { span: values.padded(values.length() * HEADROOM), from, to };
    let down = value_axis.graduations(VALUE_SPACING, unit.convert(1));
    let characters =
        down.iter().map(|mark| mark.characters()).fold(LEAST_LABEL_CHARACTERS, usize::max);
    let left = characters as f64 * CHARACTER_WIDTH + LABEL_GAP;
    let tick_axis = Axis { span: ticks, from: left, to: RIGHT };

    let kept = kept_ticks(&runs, ticks);
    let point = |&(tick, raw): &(i64, i64)| Point {
        tick,
        raw: vec![raw],
        at: [tick_axis.place(tick as f64), value_axis.place(unit.convert(raw))],
    };
    let is_kept = |(tick, _): &&(i64, i64)| kept.contains(tick) || plot.is_marked(*tick);
    let runs: Vec<(&Run, Vec<Point>)> = runs
        .iter()
        .map(|(run, samples)| (*run, samples.iter().filter(is_kept).map(point).collect()))
        .collect();
    let bounds = Area::new(0.0, 0.0, WIDTH - OUTLINE_WIDTH, HEIGHT);
    Some(Figure {
        class: "chart",
        title: column.to_owned(),
        clock: runs.first()?.0.clock().to_owned(),
        width: WIDTH,
        height: HEIGHT,
        area: Area::new(left, TOP, RIGHT - left, BOTTOM - TOP),
        across: tick_axis.graduations(TICK_SPACING, 1.0),
        down,
        images: Vec::new(),
        lines: runs.iter().map(|(run, points)| Line::new(run, points, DOT_SPACING)).collect(),
        notes: figure::notes(plot.first_difference, &runs, bounds, note_places),
        raw_per_unit: vec![unit.convert(1).recip()],
        unit: unit.symbol().into(),
    })
}

/// Above the chart, as nearly centred on the moment as other labels allow.
fn note_places(text: &str, [x, _]: [f64; 2]) -> Vec<[f64; 2]> {
    let reach = (Area::for_note(text, [x, NOTES_Y]).width - LABEL_GAP) / 2.0;
    [0.0, 0.5, -0.5, 1.0, -1.0].map(|share| [x + share * reach, NOTES_Y]).to_vec()
}

fn shown_samples<'plot>(plot: &'plot Plot, column: &str) -> Vec<(&'plot Run<'plot>, Samples)> {
    let shown = |run: &'plot Run<'plot>| {
        let samples = run.samples([column])?.filter(|&(tick, _)| plot.shows(tick));
        Some((run, samples.map(|(tick, [raw])| (tick, raw)).collect()))
    };
    plot.back_to_front().filter_map(shown).collect()
}

/// Every tick of a short run. Of a long one, its ends and the extremes of each slice of time, so
/// that a spike of one tick still shows.
fn kept_ticks(runs: &[(&Run, Samples)], ticks: Span) -> BTreeSet<i64> {
    let slice_length = ticks.length() / (MAX_POINTS / 2) as f64;
    let mut kept = BTreeSet::new();
    for (_, samples) in runs {
        if samples.len() <= MAX_POINTS {
            kept.extend(samples.iter().map(|&(tick, _)| tick));
            continue;
        }
        let mut extremes = BTreeMap::new();
        for &(tick, raw) in samples {
            let slice = ((tick as f64 - ticks.low) / slice_length) as usize;
            let [low, high] = extremes.entry(slice).or_insert([(raw, tick); 2]);
            (*low, *high) = ((*low).min((raw, tick)), (*high).max((raw, tick)));
        }
        kept.extend(extremes.into_values().flatten().map(|(_, tick)| tick));
        kept.extend([samples[0].0, samples[samples.len() - 1].0]);
    }
    kept
}
