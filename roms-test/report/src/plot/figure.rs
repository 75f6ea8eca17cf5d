//! A chart or a path, reduced to what the template draws.

use serde::Serialize;

use super::axis::{Graduation, tidy};
use super::run::{Run, Style};

/// The style sheet has this many colours and dash patterns.
const LINE_STYLES: usize = 6;
/// A circle, a square, a triangle and a diamond, as steps from their centre.
const DOT_SHAPES: [&str; 4] = [
    "m-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0",
    "m-3.2-3.2h6.4v6.4h-6.4z",
    "m0-4.8l4.4 8h-8.8z",
    "m0-4.8l4.8 4.8l-4.8 4.8l-4.8-4.8z",
];
/// An estimate on the wide side, since only the browser knows the font.
pub(super) const CHARACTER_WIDTH: f64 = 7.0;
const NOTE_HEIGHT: f64 = 20.0;
const NOTE_PADDING: f64 = 12.0;

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Area {
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) width: f64,
    pub(super) height: f64,
}

impl Area {
    pub(super) fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { x: tidy(x), y: tidy(y), width: tidy(width), height: tidy(height) }
    }

    pub(super) fn right(self) -> f64 {
        self.x + self.width
    }

    pub(super) fn bottom(self) -> f64 {
        self.y + self.height
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }

    /// Shifted as little as it takes to lie within `bounds`.
    pub(super) fn inside(self, bounds: Self) -> Self {
        let x = self.x.min(bounds.right() - self.width).max(bounds.x);
        let y = self.y.min(bounds.bottom() - self.height).max(bounds.y);
        Self::new(x, y, self.width, self.height)
    }

    /// Room for a note's text, centred on a point.
    pub(super) fn for_note(text: &str, [x, y]: [f64; 2]) -> Self {
        let width = text.chars().count() as f64 * CHARACTER_WIDTH + NOTE_PADDING;
        Self::new(x - width / 2.0, y - NOTE_HEIGHT / 2.0, width, NOTE_HEIGHT)
    }
}

#[derive(Serialize)]
pub(crate) struct Figure {
    /// `chart`, `path`, or `path stage` over a screenshot.
    pub(super) class: &'static str,
    pub(super) title: String,
    pub(super) unit: String,
    /// The scale of each of a point's values, so that hovering can show them raw and converted.
    pub(super) raw_per_unit: Vec<f64>,
    pub(super) clock: String,
    pub(super) width: f64,
    pub(super) height: f64,
    pub(super) area: Area,
    pub(super) across: Vec<Graduation>,
    pub(super) down: Vec<Graduation>,
    pub(super) images: Vec<Image>,
    pub(super) lines: Vec<Line>,
    pub(super) notes: Vec<Note>,
}

#[derive(Serialize)]
pub(super) struct Image {
    pub(super) area: Area,
    pub(super) png_base64: String,
}

/// A marked moment: a ring on the run, and a label if there is room for one.
#[derive(Serialize)]
pub(super) struct Note {
    pub(super) class: String,
    pub(super) text: String,
    pub(super) tick: i64,
    pub(super) at: [f64; 2],
    pub(super) label: Option<Area>,
}

/// A run's look and name.
#[derive(PartialEq, Serialize)]
pub(crate) struct Key {
    label: String,
    pub(super) class: String,
    dot: &'static str,
}

impl Key {
    pub(super) fn of(run: &Run) -> Self {
        let (class, dot) = match run.style {
            Style::Expected => ("expected".to_owned(), ""),
            Style::Numbered(index) => {
                (format!("run{}", index % LINE_STYLES), DOT_SHAPES[index % DOT_SHAPES.len()])
            }
        };
        Self { label: run.label.clone(), class, dot }
    }
}

/// A row of a run, and where it is drawn.
pub(super) struct Point {
    pub(super) tick: i64,
    pub(super) raw: Vec<i64>,
    pub(super) at: [f64; 2],
}

/// A run as SVG attributes. Each list has one entry per point, which hovering looks up.
#[derive(Serialize)]
pub(super) struct Line {
    key: Key,
    points: String,
    ticks: String,
    values: String,
    dots: String,
}

impl Line {
    /// Dots go on the points that are at least `dot_spacing` from the dot before.
    pub(super) fn new(run: &Run, points: &[Point], dot_spacing: f64) -> Self {
        let list =
            |item: fn(&Point) -> String| points.iter().map(item).collect::<Vec<_>>().join(" ");
        let key = Key::of(run);
        Self {
            points: list(|Point { at: [x, y], .. }| format!("{x},{y}")),
            ticks: list(|point| point.tick.to_string()),
            values: list(|point| {
                point.raw.iter().map(i64::to_string).collect::<Vec<_>>().join(",")
            }),
            dots: dots(points, key.dot, dot_spacing),
            key,
        }
    }
}

fn dots(points: &[Point], shape: &str, spacing: f64) -> String {
    let mut outline = String::new();
    let mut last: Option<[f64; 2]> = None;
    for &Point { at: [x, y], .. } in points.iter().filter(|_| !shape.is_empty()) {
        if last.is_none_or(|[last_x, last_y]| (x - last_x).hypot(y - last_y) >= spacing) {
            outline += &format!("M{x} {y}{shape}");
            last = Some([x, y]);
        }
    }
    outline
}

/// The notes of a figure: the first difference, which gets the first pick of room, then markers.
///
/// `places` offers the centres that a label for a point may have, best first.
pub(super) fn notes(
    first_difference: Option<i64>,
    runs: &[(&Run, Vec<Point>)],
    bounds: Area,
    places: impl Fn(&str, [f64; 2]) -> Vec<[f64; 2]>,
) -> Vec<Note> {
    let at = |points: &[Point], tick| {
        points.iter().find(|point| point.tick == tick).map(|point| point.at)
    };
    let difference = first_difference.and_then(|tick| {
        let (run, at) =
            runs.iter().rev().find_map(|(run, points)| Some((run, at(points, tick)?)))?;
        Some((
            "difference".to_owned(),
            format!("first difference: {} {tick}", run.clock()),
            tick,
            at,
        ))
    });
    let markers = runs.iter().flat_map(|(run, points)| {
        run.markers.iter().filter_map(move |marker| {
            Some((Key::of(run).class, marker.text.clone(), marker.tick, at(points, marker.tick)?))
        })
    });
    let mut notes: Vec<Note> = Vec::new();
    for (class, text, tick, at) in difference.into_iter().chain(markers) {
        // A moment that several runs share is named once.
        if notes.iter().any(|note| note.text == text && note.tick == tick) {
            continue;
        }
        let is_free = |area: &Area| {
            !notes.iter().filter_map(|note| note.label).any(|taken| taken.overlaps(*area))
        };
        let label = places(&text, at)
            .into_iter()
            .map(|centre| Area::for_note(&text, centre).inside(bounds))
            .find(is_free);
        notes.push(Note { class, text, tick, at, label });
    }
    notes
}
