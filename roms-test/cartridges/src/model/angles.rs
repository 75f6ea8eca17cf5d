//! Sonic's CalcSine and CalcAngle. A full turn is 256: 0 is right and 64 is down.

use std::f64::consts::PI;

const QUARTER_TURN: i32 = 64;
const HALF_TURN: i32 = 128;
const FULL_TURN: i32 = 256;
/// The sine of a quarter turn, and the number of steps in the table of arctangents.
const SCALE: i32 = 256;

fn sine(angle: i32) -> i32 {
    match angle.rem_euclid(FULL_TURN) {
        // The game's table has -117 where the formula gives -115.
        147 | 237 => -117,
        angle => (f64::from(SCALE) * (f64::from(angle) * PI / f64::from(HALF_TURN)).sin()) as i32,
    }
}

/// The cosine and the sine, times 256.
pub fn direction(angle: i32) -> [i32; 2] {
    [sine(angle + QUARTER_TURN), sine(angle)]
}

/// The angle of a vector, from 0 to 256 with both ends included.
pub fn angle_of([dx, dy]: [i32; 2]) -> i32 {
    let arctangent = |short: i32, long: i32| {
        let tangent = f64::from(SCALE * short / long) / f64::from(SCALE);
        (tangent.atan() * f64::from(HALF_TURN) / PI).round() as i32
    };
    let angle = match (dx.abs(), dy.abs()) {
        (0, 0) => QUARTER_TURN,
        (width, height) if height < width => arctangent(height, width),
        (width, height) => QUARTER_TURN - arctangent(width, height),
    };
    let angle = if dx < 0 { HALF_TURN - angle } else { angle };
    if dy < 0 { FULL_TURN - angle } else { angle }
}
