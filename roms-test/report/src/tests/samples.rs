//! Results to make reports of.

use mdspiral_debug::Failure;
use mdspiral_roms_test::scenario::{Photograph, Recording, StoredView, TestResult};
use mdspiral_roms_test::sweep::{Axis, Grid, Outcome, SweepResults};
use mdspiral_roms_test::{Screenshot, Trace};

/// Breaks out of text, attributes, CDATA and scripts wherever it is not escaped.
pub(super) const MARKUP: &str = "\"'></text></script>]]><i id=\"intruder\">&amp;{{ 1 }}\u{1}";

/// A run to the right at two pixels a tick, which speeds up to three at `turning_point`.
pub(super) fn run(ticks: i64, turning_point: i64) -> Trace {
    let mut trace = Trace::new(["tick", "x", "y", "x_vel", MARKUP]);
    let mut x = 0;
    for tick in 1..=ticks {
        let x_vel = if tick < turning_point { 512 } else { 768 };
        x += x_vel << 8;
        trace.push(&[tick, x, 100 << 16, x_vel, 0]);
    }
    trace
}

fn screenshot(colour: u32) -> Photograph {
    let png = Screenshot::from_fn(64, 48, |x, _| colour * (x / 32)).to_png();
    Photograph { png, camera: Some([80, 76]) }
}

pub(super) fn results() -> Vec<TestResult> {
    let recording = Recording {
        actual: run(120, 50),
        expected: Some(run(120, i64::MAX)),
        first_difference: Some(50),
        screenshot: Some(screenshot(0x20_4080)),
        differing_screenshots: Some([screenshot(0x20_4080), screenshot(0x80_4020)]),
        views: vec![StoredView {
            title: MARKUP.into(),
            picture: Some(screenshot(0x40_8020)),
            text: MARKUP.into(),
        }],
    };
    let failure = Failure { summary: MARKUP.into(), details: MARKUP.into(), time: Some(50) };
    vec![
        TestResult { name: "walk.toml".into(), ..TestResult::default() },
        TestResult {
            name: "real.toml".into(),
            skipped: Some("no ROM".into()),
            ..TestResult::default()
        },
        TestResult {
            name: MARKUP.into(),
            failures: vec![failure],
            messages: vec![MARKUP.into()],
            recording: Some(recording),
            ..TestResult::default()
        },
    ]
}

/// `outcome` is given each combination's index on every axis.
pub(super) fn sweep(
    axes: Vec<Axis>,
    settings: &[&str],
    outcome: impl Fn(&[u64]) -> Option<u32>,
) -> SweepResults {
    let grid = Grid::new(axes).unwrap();
    let times = (0..grid.count()).map(|combination| outcome(&grid.indices(combination)));
    SweepResults {
        name: MARKUP.into(),
        clock: "tick",
        settings: settings.iter().map(|&name| name.into()).collect(),
        first: 0,
        outcomes: times.map(|time| Outcome { passed: time.is_some(), time }).collect(),
        grid,
    }
}
