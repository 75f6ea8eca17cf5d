//! A picture of a level with the places reached, the deaths, the best run and the findings.

use mdspiral_roms_test::Screenshot;
use mdspiral_run::Setup;

use crate::outcome::Outcome;
use crate::place::{PLACE_PIXELS, Point};

/// The level's pixels for each of the map's.
const SCALE: i32 = 8;
const MARGIN_PIXELS: i32 = 128;
/// A player who is flung out of the level must not make the map huge.
const MAX_SIDE_PIXELS: i32 = 1 << 15;
const MAX_HEIGHT_PIXELS: i32 = 1 << 13;

type Colour = [u8; 3];
const BACKGROUND: Colour = [0x20, 0x24, 0x2C];
const REACHED: Colour = [0x56, 0xB4, 0xE9];
const RUN: Colour = [0xFF, 0xFF, 0xFF];
const DEATH: Colour = [0xFF, 0x50, 0x20];
const LABEL: Colour = [0xF0, 0xE4, 0x42];
const INK: Colour = [0, 0, 0];
pub(crate) const LEGEND: &str = "Lit: the places reached. White line: the winning or furthest run. \
    Red crosses: deaths. Yellow numbers: findings.";

/// Five rows of three dots for each digit.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];

struct Canvas {
    /// The level's pixel at the top left.
    origin: Point,
    width: i32,
    height: i32,
    pixels: Vec<Colour>,
}

/// The level at the map's scale as a PNG file, if the profile says how to draw it.
pub(crate) fn scenery(_setup: &Setup) -> Option<Vec<u8>> {
    None
}

pub(crate) fn draw(outcome: &Outcome) -> Screenshot {
    let scenery = outcome.scenery.as_deref().and_then(|png| Screenshot::from_png(png).ok());
    let mut canvas = Canvas::new(outcome, scenery.as_ref());
    for &place in &outcome.places {
        canvas.light(place);
    }
    for &point in outcome.win.iter().chain(&outcome.attempt).flat_map(|run| &run.path) {
        canvas.paint(point, [(0, 0), (1, 0)], RUN);
    }
    for place in outcome.deaths.keys() {
        let middle = Point { x: place.x + PLACE_PIXELS / 2, y: place.y + PLACE_PIXELS / 2 };
        canvas.paint(middle, (-1..=1).flat_map(|step| [(step, step), (step, -step)]), DEATH);
    }
    for (number, finding) in (1..).zip(&outcome.findings) {
        canvas.label(finding.run.end(), number);
    }
    Screenshot::from_fn(canvas.width as u32, canvas.height as u32, |x, y| {
        let [red, green, blue] = canvas.pixels[(y * canvas.width as u32 + x) as usize];
        u32::from_be_bytes([0, red, green, blue])
    })
}

impl Canvas {
    /// Large enough for the scenery and the places, with the scenery dimmed.
    fn new(outcome: &Outcome, scenery: Option<&Screenshot>) -> Self {
        let size = scenery.map(|it| [it.width(), it.height()].map(|side| side as i32 * SCALE));
        let corners = size.into_iter().flat_map(|size| [Point::default(), size.into()]);
        let points: Vec<Point> = outcome.places.iter().copied().chain(corners).collect();
        let span = |axis: fn(&Point) -> i32, limit: i32| {
            let values = || points.iter().map(axis);
            let first = values().min().unwrap_or(0).max(-limit / 8) - MARGIN_PIXELS;
            let length = values().max().unwrap_or(0) + MARGIN_PIXELS - first;
            (first, length.clamp(SCALE, limit) / SCALE)
        };
        let ((x, width), (y, height)) =
            (span(|it| it.x, MAX_SIDE_PIXELS), span(|it| it.y, MAX_HEIGHT_PIXELS));
        let pixels = vec![BACKGROUND; (width * height) as usize];
        let mut canvas = Self { origin: Point { x, y }, width, height, pixels };
        let rows = scenery.into_iter().flat_map(|it| it.pixels().chunks(it.width() as usize));
        for (y, row) in (0..).zip(rows) {
            for (x, colour) in (0..).zip(row) {
                canvas.paint(Point::default(), [(x, y)], colour.map(|level| level / 3));
            }
        }
        canvas
    }

    fn light(&mut self, place: Point) {
        for offset in rectangle(PLACE_PIXELS / SCALE, PLACE_PIXELS / SCALE) {
            if let Some(pixel) = self.pixel(place, offset) {
                *pixel = std::array::from_fn(|it| {
                    pixel[it].saturating_mul(2).saturating_add(REACHED[it] / 3)
                });
            }
        }
    }

    fn label(&mut self, at: Point, number: u32) {
        let digits = number.to_string();
        let box_dots = rectangle(8 * digits.len() as i32 + 2, 14);
        self.paint(at, box_dots.map(|(x, y)| (x, y - 14)), LABEL);
        for (index, digit) in (0..).zip(digits.bytes()) {
            let shape = DIGITS[usize::from(digit - b'0')];
            let dots = rectangle(6, 10).filter(|(x, y)| shape >> (14 - y / 2 * 3 - x / 2) & 1 != 0);
            self.paint(at, dots.map(|(x, y)| (x + 2 + 8 * index, y - 12)), INK);
        }
    }

    /// Paints the map's pixels at these offsets from a point of the level.
    fn paint(&mut self, at: Point, offsets: impl IntoIterator<Item = (i32, i32)>, colour: Colour) {
        for offset in offsets {
            if let Some(pixel) = self.pixel(at, offset) {
                *pixel = colour;
            }
        }
    }

    fn pixel(&mut self, at: Point, (right, down): (i32, i32)) -> Option<&mut Colour> {
        let (x, y) =
            ((at.x - self.origin.x) / SCALE + right, (at.y - self.origin.y) / SCALE + down);
        let is_inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        is_inside.then(|| &mut self.pixels[(y * self.width + x) as usize])
    }
}

fn rectangle(width: i32, height: i32) -> impl Iterator<Item = (i32, i32)> {
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}
