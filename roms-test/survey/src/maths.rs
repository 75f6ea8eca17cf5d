//! Knowing a routine by what it computes.

use std::cmp::Reverse;
use std::f64::consts::TAU;

use mdspiral_emu::Machine;
use mdspiral_formats::Rom;
use mdspiral_game::call_counts;

/// Whether a routine, which is given as a function of `d0` to `d2`, is the wanted one.
type Test = fn(&mut dyn FnMut([i16; 3]) -> Option<[i16; 3]>) -> bool;

pub(crate) const ROUTINES: [(&str, Test); 2] = [("CalcSine", is_sine), ("CalcAngle", is_angle)];

/// Either routine takes a few hundred.
const CYCLE_LIMIT: u64 = 2000;
/// Games' tables are rounded in several ways, and Sonic's has two slips.
const TOLERANCE: f64 = 3.0;
const FULL_TURN: f64 = 256.0;
const UNIT: f64 = 256.0;
/// Data can pass for any number of calls, so only those with the most are tried.
const MAX_CANDIDATES: usize = 8192;

/// Calls what the game calls, the most popular first. Mods need `a0` and `a1` to be kept.
pub(crate) fn find(machine: &Machine, rom: &Rom, test: Test) -> Option<u32> {
    let mut candidates = Vec::from_iter(call_counts(rom.bytes()));
    candidates.sort_by_key(|(_, count)| Reverse(*count));
    candidates.into_iter().take(MAX_CANDIDATES).map(|(address, _)| address).find(|&address| {
        let mut machine = machine.clone();
        test(&mut |inputs| {
            let mut before = machine.registers();
            before.d[..3].copy_from_slice(&inputs.map(|it| it.cast_unsigned().into()));
            machine.set_registers(&before);
            machine.call(address, CYCLE_LIMIT).ok()?;
            let after = machine.registers();
            (after.a[..2] == before.a[..2]).then(|| [0, 1, 2].map(|it| after.d[it] as i16))
        })
    })
}

/// The angle's high byte must not count.
fn is_sine(call: &mut dyn FnMut([i16; 3]) -> Option<[i16; 3]>) -> bool {
    (-300..300).all(|angle| {
        let (sine, cosine) = (f64::from(angle) / FULL_TURN * TAU).sin_cos();
        let is_near = |value: i16, exact: f64| (f64::from(value) - UNIT * exact).abs() <= TOLERANCE;
        call([angle, 0, 0]).is_some_and(|[d0, d1, _]| is_near(d0, sine) && is_near(d1, cosine))
    })
}

fn is_angle(call: &mut dyn FnMut([i16; 3]) -> Option<[i16; 3]>) -> bool {
    let distances = [-200, -37, -5, 0, 11, 64, 255];
    let ways = distances.into_iter().flat_map(|dx| distances.map(|dy| (dx, dy)));
    ways.filter(|way| *way != (0, 0)).all(|(dx, dy)| {
        let exact = (f64::from(dy).atan2(f64::from(dx)) / TAU * FULL_TURN).round() as i16;
        let error = |angle: i16| f64::from(angle.wrapping_sub(exact) as i8).abs();
        call([0, dx, dy]).is_some_and(|[d0, ..]| error(d0) <= TOLERANCE)
    })
}
