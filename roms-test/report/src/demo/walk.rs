//! The first 45 ticks of a walk in `field`.

use super::{Check, play, screenshot};
use mdspiral_cartridges::Cartridge;
use mdspiral_cartridges::model::{FIXED_ONE, real, speed};
use mdspiral_roms_test::{Screenshot, Trace};

pub(super) const SCRIPT: &str = "10-54:Right";
pub(super) const FIRST_TICK: i64 = 10;
pub(super) const LAST_TICK: i64 = 54;
const TOLERANCE: f64 = 0.01;

pub(super) struct Walk {
    pub(super) trace: Trace,
    /// The real-valued curve, rounded to 16.16 only in order to be drawn.
    pub(super) model: Trace,
    pub(super) screenshots: Vec<(Screenshot, &'static str)>,
}

impl Walk {
    pub(super) fn run() -> Self {
        let rom = Cartridge::FIELD.rom();
        let (trace, _) = play(&rom, SCRIPT, LAST_TICK as usize);
        let mut model = Trace::new(["tick", "speed", "x"]);
        let fixed = |value: f64| (value * f64::from(FIXED_ONE)).round() as i64;
        let start_x = trace.column("x").and_then(|mut column| column.next());
        let mut x = real(start_x.expect("it is a default column") as i32);
        for (tick, speed) in (FIRST_TICK..=LAST_TICK).zip(speed::curve()) {
            x += speed * speed::PIXELS_PER_UNIT;
            model.push(&[tick, fixed(speed), fixed(x)]);
        }
        let sights = [
            (SCRIPT, LAST_TICK as usize, "The end of this walk"),
            ("1-44:Right 45-102:Down", 102, "The garden of the sixteen kinds"),
            ("1-340:Right", 340, "The world map"),
        ];
        let screenshots =
            sights.map(|(script, tick, caption)| (screenshot(&rom, script, tick), caption));
        Self { trace, model, screenshots: screenshots.into() }
    }

    pub(super) fn check(&self) -> Check {
        let speeds = self.trace.column("speed").expect("it is a default column");
        let speeds: Vec<_> =
            speeds.skip(FIRST_TICK as usize - 1).map(|raw| real(raw as i32)).collect();
        let errors =
            speeds.iter().zip(speed::curve()).map(|(actual, exact)| (actual - exact).abs());
        let largest_error = errors.fold(0.0, f64::max);
        let top_speed = speeds.iter().copied().fold(0.0, f64::max);
        Check {
            game: Cartridge::FIELD.name(),
            subject: "walking".to_owned(),
            outcome: format!("speed {:.3} to {top_speed:.3}", speeds[0]),
            agreement: format!("off by {largest_error:.4} at most"),
            has_passed: largest_error <= TOLERANCE,
        }
    }
}
