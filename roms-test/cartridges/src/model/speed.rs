//! The walking model's speed curve, in real numbers.

/// The stick pushed all the way, which is also the speed that it aims for.
pub const FULL_STICK: f64 = 32.0;
/// Pixels per tick at a speed of one.
pub const PIXELS_PER_UNIT: f64 = 1.0 / 16.0;
const ENTRY_SPEED: f64 = 8.0;
const GAIN: f64 = 1.1;
const DRAG_DIVISOR: f64 = 43.0;
const CAP: f64 = 48.0;

/// The speed on entering the walk.
pub fn enter(speed: f64, stick: f64) -> f64 {
    if speed < 0.0 { speed } else { speed.max(stick.min(ENTRY_SPEED)) }
}

/// The speed one tick later. Only a nearly level floor takes away what is over the target.
pub fn approach(speed: f64, target: f64, is_level: bool) -> f64 {
    let change = if speed <= 0.0 {
        GAIN
    } else if speed <= target {
        GAIN - speed / DRAG_DIVISOR
    } else if is_level {
        -1.0
    } else {
        0.0
    };
    (speed + change).min(CAP)
}

/// The speed after each tick, from rest on flat ground at full stick.
pub fn curve() -> impl Iterator<Item = f64> {
    let entry = Some(enter(0.0, FULL_STICK));
    std::iter::successors(entry, |&speed| Some(approach(speed, FULL_STICK, true))).skip(1)
}
