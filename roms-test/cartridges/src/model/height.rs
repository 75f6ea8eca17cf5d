//! The height of the ground within a cell, for each of the sixteen kinds.

/// The side of a cell.
pub const CELL_PIXELS: i32 = 16;
const LAST_PIXEL: i32 = CELL_PIXELS - 1;
const MIDDLE: i32 = CELL_PIXELS / 2;
const SAMPLE_PIXELS: f64 = 8.0;

/// The part of a cell that gives it its shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    /// Which of the sixteen kinds.
    pub kind: u8,
    /// The heights that the kind is drawn between, in units of 8 pixels.
    pub samples: [i8; 3],
}

impl Shape {
    /// The height in pixels, where `x` and `y` are from 0 to 15.
    pub fn height(&self, x: i32, y: i32) -> f64 {
        let samples = match self.kind {
            11 => self.samples.map(|sample| f64::from(sample.cast_unsigned())),
            _ => self.samples.map(f64::from),
        };
        let [s0, s1, _] = samples;
        let step = |past: i32| match past.signum() {
            -1 => s0,
            0 => s0.max(s1),
            _ => s1,
        };
        let level = match self.kind {
            1 => ramp(s0, s1, x, CELL_PIXELS),
            2 => ramp(s0, s1, y, CELL_PIXELS),
            3 => step(x + y - LAST_PIXEL),
            4 => step(y - x),
            5 => bent_ramp(samples, x + y, LAST_PIXEL, LAST_PIXEL),
            6 => bent_ramp(samples, LAST_PIXEL - x + y, LAST_PIXEL, CELL_PIXELS),
            7 => samples[usize::from(is_in_rounded_square(x, y))],
            8 => samples[usize::from(x >= MIDDLE)],
            9 => samples[usize::from(y >= MIDDLE)],
            10 => bent_ramp(samples, x, MIDDLE, MIDDLE),
            11 => bent_ramp(samples, y, MIDDLE, MIDDLE),
            12 => samples[stair(x, y)],
            13 => samples[stair(LAST_PIXEL - x, y)],
            _ => s0,
        };
        level * SAMPLE_PIXELS
    }
}

fn ramp(from: f64, to: f64, steps: i32, divisor: i32) -> f64 {
    from + (to - from) * f64::from(steps) / f64::from(divisor)
}

fn bent_ramp([s0, s1, s2]: [f64; 3], steps: i32, bend: i32, divisor: i32) -> f64 {
    if steps < bend { ramp(s0, s1, steps, divisor) } else { ramp(s1, s2, steps - bend, divisor) }
}

/// A square that fills the cell, with corners of radius 6.
fn is_in_rounded_square(x: i32, y: i32) -> bool {
    const RADIUS: f64 = 6.0;
    let beyond_straight_part =
        |it: i32| ((f64::from(it - MIDDLE) + 0.5).abs() - (f64::from(MIDDLE) - RADIUS)).max(0.0);
    beyond_straight_part(x).hypot(beyond_straight_part(y)) <= RADIUS
}

/// Three curved stairs around the top left corner.
fn stair(x: i32, y: i32) -> usize {
    const TREAD_PIXELS: f64 = 7.5;
    let distance = (f64::from(x) + 0.5).hypot(f64::from(y) + 0.5);
    ((distance / TREAD_PIXELS) as usize).min(2)
}
