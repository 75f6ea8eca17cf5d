//! Mixes and resamples in one go. Both chips put out staircases, so the output is a sum of band-limited steps.

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::sound::SAMPLE_RATE_HZ;

/// The output samples that a step is spread over.
const TAPS: usize = 16;
/// Where a step falls between two output samples is known to this many bits.
const PHASE_BITS: u32 = 8;
const PHASES: usize = 1 << PHASE_BITS;
/// As a fraction of the output rate.
const CUTOFF: f64 = 0.42;
/// A unit step's taps add up to one, with this many bits after the point.
const TAP_BITS: u32 = 14;
/// Levels are a quarter of the output's scale, so that the largest step fits 16 bits.
const HEADROOM_BITS: u32 = 2;
/// The level leaks away as it does through the console's output capacitors: a high-pass filter at 14 Hz.
const LEAK_BITS: u32 = 9;
const POSITION_BITS: u32 = 40;
/// Below any console's, and keeps a damaged snapshot from asking for endless output.
const MIN_CLOCK_HZ: u32 = 50_000_000;

/// For each phase, how much a unit step rises in each output sample: the integral of a Blackman-windowed sinc.
static STEP_SHAPES: LazyLock<[[i16; TAPS]; PHASES]> = LazyLock::new(|| {
    let width = (TAPS - 1) * PHASES;
    let mut integral = vec![0.0];
    for point in 0..width {
        let x = (point as f64 + 0.5) / width as f64 - 0.5;
        let window = 0.42 + 0.5 * (TAU * x).cos() + 0.08 * (2.0 * TAU * x).cos();
        integral.push(
            integral[point] + window * (TAU * CUTOFF * x * (TAPS - 1) as f64).sin() / (PI * x),
        );
    }
    let risen = |point: usize| {
        (integral[point.min(width)] / integral[width] * f64::from(1 << TAP_BITS)).round() as i16
    };
    std::array::from_fn(|phase| {
        std::array::from_fn(|tap| {
            risen((tap + 1) * PHASES - phase) - risen((tap * PHASES).saturating_sub(phase))
        })
    })
});

/// Where a step is heard.
#[derive(Clone, Copy)]
pub(super) enum Speaker {
    Left,
    Right,
    Both,
}

/// What is carried from one frame to the next.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Resampler {
    /// How far into an output sample the next frame starts.
    position: u64,
    /// The ends of the last steps, for each `Speaker`.
    tails: [[i32; TAPS]; 3],
    levels: [i32; 2],
}

/// One frame's steps.
pub(super) struct Steps {
    shapes: &'static [[i16; TAPS]; PHASES],
    start_position: u64,
    position_per_mclk: u64,
    length_mclk: u64,
    /// For each `Speaker`, the rise in each output sample.
    rises: [Vec<i32>; 3],
}

impl Resampler {
    pub(super) fn begin(&self, length_mclk: u64, master_clock_hz: u32) -> Steps {
        let mut steps = Steps {
            shapes: &STEP_SHAPES,
            start_position: self.position % (1 << POSITION_BITS),
            position_per_mclk: (u64::from(SAMPLE_RATE_HZ) << POSITION_BITS)
                / u64::from(master_clock_hz.max(MIN_CLOCK_HZ)),
            length_mclk,
            rises: Default::default(),
        };
        let length = (steps.position(length_mclk) >> POSITION_BITS) as usize + TAPS;
        for (rises, tail) in steps.rises.iter_mut().zip(&self.tails) {
            *rises = vec![0; length];
            rises[..TAPS].copy_from_slice(tail);
        }
        steps
    }

    pub(super) fn finish(&mut self, steps: Steps, samples: &mut Vec<[i16; 2]>) {
        let [left, right, both] = &steps.rises;
        let length = both.len() - TAPS;
        let [mut left_level, mut right_level] = self.levels;
        samples.extend(both[..length].iter().zip(left).zip(right).map(
            |((&both, &left), &right)| {
                [
                    integrate(&mut left_level, left.wrapping_add(both)),
                    integrate(&mut right_level, right.wrapping_add(both)),
                ]
            },
        ));
        self.levels = [left_level, right_level];
        self.position = steps.position(steps.length_mclk) % (1 << POSITION_BITS);
        for (tail, rises) in self.tails.iter_mut().zip(&steps.rises) {
            tail.copy_from_slice(&rises[length..]);
        }
    }
}

fn integrate(level: &mut i32, rise: i32) -> i16 {
    *level = (*level - (*level >> LEAK_BITS)).wrapping_add(rise);
    (*level >> (TAP_BITS - HEADROOM_BITS)).clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

impl Steps {
    /// Moves `level` to `target`, at a time counted from the frame's start.
    #[inline(always)]
    pub(super) fn move_level(
        &mut self,
        speaker: Speaker,
        offset_mclk: u64,
        level: &mut i16,
        target: i16,
    ) {
        let height = target.wrapping_sub(std::mem::replace(level, target));
        if height != 0 {
            self.add(speaker, offset_mclk, height);
        }
    }

    /// The same for both speakers, which mostly move together.
    #[inline(always)]
    pub(super) fn move_levels(
        &mut self,
        offset_mclk: u64,
        levels: &mut [i16; 2],
        targets: [i16; 2],
    ) {
        let [left, right] = [0, 1].map(|side| targets[side].wrapping_sub(levels[side]));
        *levels = targets;
        if left != right {
            self.add(Speaker::Left, offset_mclk, left);
            self.add(Speaker::Right, offset_mclk, right);
        } else if left != 0 {
            self.add(Speaker::Both, offset_mclk, left);
        }
    }

    fn add(&mut self, speaker: Speaker, offset_mclk: u64, height: i16) {
        let position = self.position(offset_mclk);
        let shape = self.shapes[(position >> (POSITION_BITS - PHASE_BITS)) as usize % PHASES];
        let rises =
            &mut self.rises[speaker as usize][(position >> POSITION_BITS) as usize..][..TAPS];
        for (rise, tap) in rises.iter_mut().zip(shape) {
            *rise = rise.wrapping_add(i32::from(tap) * i32::from(height));
        }
    }

    fn position(&self, offset_mclk: u64) -> u64 {
        self.start_position + offset_mclk * self.position_per_mclk
    }
}
