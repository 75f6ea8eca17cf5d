//! The way that runs take through the level, over screenshots.

use std::f64::consts::TAU;

use super::Plot;
use super::axis::{Axis, Span, tidy};
use super::figure::{self, Area, Figure, Image, Line, Point};
use super::run::{self, Run, X, Y};
use crate::markup;
use mdspiral_roms_test::Screenshot;

const MAX_WIDTH: f64 = 900.0;
const MAX_HEIGHT: f64 = 620.0;
const LEFT: f64 = 50.0;
const TOP: f64 = 8.0;
const RIGHT_MARGIN: f64 = 18.0;
const BOTTOM_MARGIN: f64 = 26.0;
const GRID_SPACING: f64 = 64.0;
/// Ticks that are closer than this share a dot; all others show the speed by their distance.
const DOT_SPACING: f64 = 11.0;
const NOTE_GAP: f64 = 26.0;
const NOTE_DIRECTIONS: u8 = 8;
const MARGIN_PX: f64 = 12.0;
const LEAST_VIEW_PX: f64 = 96.0;
/// A path is never shown as a strip thinner than this share of its length.
const LEAST_ASPECT: f64 = 0.25;
/// Longer runs are thinned to about this many points.
const MAX_POINTS: usize = 4000;

/// A screenshot, and where in the level it was taken.
#[derive(Clone, Debug)]
pub struct Backdrop {
    screenshot: Screenshot,
    camera_px: [f64; 2],
}

impl Backdrop {
    /// The camera's position is that of the screen's top left corner in the level, in pixels.
    pub fn new(screenshot: impl Into<Screenshot>, camera_x: i64, camera_y: i64) -> Self {
        Self { screenshot: screenshot.into(), camera_px: [camera_x as f64, camera_y as f64] }
    }

    fn spans(&self) -> [Span; 2] {
        let size = [self.screenshot.width(), self.screenshot.height()];
        [0, 1].map(|axis| Span {
            low: self.camera_px[axis],
            high: self.camera_px[axis] + f64::from(size[axis]),
        })
    }

    fn image(&self, [across, down]: &[Axis; 2]) -> Image {
        let [x, y] = self.spans();
        let (left, top) = (across.place(x.low), down.place(y.low));
        let area = Area::new(left, top, across.place(x.high) - left, down.place(y.high) - top);
        Image { area, png_base64: markup::base64(&self.screenshot.to_png()) }
    }
}

type Samples = Vec<(i64, [i64; 2])>;

pub(super) fn figure(plot: &Plot) -> Option<Figure> {
    let units = [X, Y].map(|column| run::unit(column, &plot.runs));
    let runs: Vec<_> =
        plot.back_to_front().filter_map(|run| Some((run, thinned(plot, run)?))).collect();
    let span = |axis: usize| {
        let samples = runs.iter().flat_map(|(_, samples)| samples);
        let path =
            Span::of(samples.map(|(_, raw)| units[axis].convert(raw[axis])))?.padded(MARGIN_PX);
        Some(plot.backdrops.iter().map(|backdrop| backdrop.spans()[axis]).fold(path, Span::union))
    };
    let axes = fit(span(0)?, span(1)?);
    let [across, down] = &axes;
    let area = Area::new(LEFT, TOP, across.to - LEFT, down.to - TOP);

    let point = |&(tick, raw): &(i64, [i64; 2])| Point {
        tick,
        raw: raw.to_vec(),
        at: [0, 1].map(|axis| axes[axis].place(units[axis].convert(raw[axis]))),
    };
    let runs: Vec<(&Run, Vec<Point>)> =
        runs.iter().map(|(run, samples)| (*run, samples.iter().map(point).collect())).collect();
    let places = |text: &str, at| note_places(text, at, &runs, area);
    Some(Figure {
        class: if plot.backdrops.is_empty() { "path" } else { "path stage" },
        title: "path".to_owned(),
        unit: "px".into(),
        raw_per_unit: units.iter().map(|unit| unit.convert(1).recip()).collect(),
        clock: runs.first()?.0.clock().to_owned(),
        width: tidy(area.right() + RIGHT_MARGIN),
        height: tidy(area.bottom() + BOTTOM_MARGIN),
        area,
        across: across.graduations(GRID_SPACING, 1.0),
        down: down.graduations(GRID_SPACING, 1.0),
        images: plot.backdrops.iter().map(|backdrop| backdrop.image(&axes)).collect(),
        lines: runs.iter().map(|(run, points)| Line::new(run, points, DOT_SPACING)).collect(),
        notes: figure::notes(plot.first_difference, &runs, area, places),
    })
}

fn thinned(plot: &Plot, run: &Run) -> Option<Samples> {
    let mut samples: Samples = run.samples([X, Y])?.filter(|&(tick, _)| plot.shows(tick)).collect();
    let stride = samples.len().div_ceil(MAX_POINTS).max(1) as i64;
    let last_tick = samples.last()?.0;
    samples.retain(|&(tick, _)| tick % stride == 0 || tick == last_tick || plot.is_marked(tick));
    Some(samples)
}

/// The largest view with one scale for both axes, so that circles stay round.
fn fit(x: Span, y: Span) -> [Axis; 2] {
    let least_px = LEAST_VIEW_PX.max(x.length().max(y.length()) * LEAST_ASPECT);
    let (x, y) = (x.at_least(least_px), y.at_least(least_px));
    let scale = (MAX_WIDTH / x.length()).min(MAX_HEIGHT / y.length());
    [(x, LEFT), (y, TOP)].map(|(span, from)| Axis { span, from, to: from + span.length() * scale })
}

/// Places all round a point, those that hide the least of the runs first.
fn note_places(
    text: &str,
    [x, y]: [f64; 2],
    runs: &[(&Run, Vec<Point>)],
    bounds: Area,
) -> Vec<[f64; 2]> {
    let size = Area::for_note(text, [x, y]);
    let place = |ring: u8, direction: u8| {
        let (sine, cosine) = (TAU * f64::from(direction) / f64::from(NOTE_DIRECTIONS)).sin_cos();
        let gap = NOTE_GAP * f64::from(ring);
        [x + sine * (gap + size.width / 2.0), y - cosine * (gap + size.height / 2.0)]
    };
    let mut places: Vec<_> = (1..=3)
        .flat_map(|ring| (0..NOTE_DIRECTIONS).map(move |direction| place(ring, direction)))
        .collect();
    places.sort_by_cached_key(|&centre| {
        let label = Area::for_note(text, centre).inside(bounds);
        let steps = runs.iter().flat_map(|(_, points)| points.windows(2));
        steps.filter(|step| label.overlaps(surroundings(step[0].at, step[1].at))).count()
    });
    places
}

fn surroundings([x, y]: [f64; 2], [next_x, next_y]: [f64; 2]) -> Area {
    let (left, top) = (x.min(next_x) - DOT_SPACING / 2.0, y.min(next_y) - DOT_SPACING / 2.0);
    Area::new(left, top, (x - next_x).abs() + DOT_SPACING, (y - next_y).abs() + DOT_SPACING)
}
