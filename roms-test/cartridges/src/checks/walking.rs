//! Single ticks of the walking routines, from seeded states that no map could offer.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::library::Library;
use super::walker_memory::{WalkerMemory, agree};
use super::workbench::SCRATCH;
use crate::model::terrain::Step;
use crate::model::walking::{Action, Walker};
use crate::model::{FIXED_ONE, real, speed};

const WALKER: u32 = SCRATCH;
/// Answers for a diagonal move, one along x and one along y, so that walls can be slid along.
const ANSWERS: u32 = SCRATCH + 0x100;
const GROUND_HEIGHT: f64 = 3.0;
const GROUND_ROUTINE: &str = "
Ground:	cmp.l	WALKER_X(a0),d0
	beq.s	.alongY
	move.w	(a2),d0
	cmp.l	WALKER_Y(a0),d1
	bne.s	.done
	move.w	2(a2),d0
	bra.s	.done
.alongY:
	move.w	4(a2),d0
.done:	move.l	#3<<16,d1
	rts
";
/// The routines may change d0-d5.
const CHANGED: usize = 6;

struct Trial {
    library: Library,
    random: Rng,
    slope: [i32; 2],
    answers: [Step; 3],
}

impl Trial {
    fn new() -> Self {
        let library = Library::new("movement/walking.asm", GROUND_ROUTINE);
        Self { library, random: Rng::with_seed(1), slope: [0; 2], answers: [Step::Free; 3] }
    }

    fn memory(&self) -> WalkerMemory<'_> {
        WalkerMemory { bench: &self.library.bench, address: WALKER }
    }

    fn set(&mut self, field: &str, bytes: &[u8]) {
        self.library.bench.write(WALKER + self.library.bench.symbol(field), bytes);
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// A byte in which each of the low five bits is set with a chance of one in `odds`.
    fn rare_bits(&mut self, odds: u8) -> u8 {
        (0..5).map(|bit| u8::from(self.random.u8(..odds) == 0) << bit).sum()
    }

    fn shuffle_walker(&mut self) {
        let threshold = self.pick(&[-1, 0, 8, 16, 20, 24, 29, 32, 48]) * FIXED_ONE;
        let speeds = [threshold + self.random.i32(-1..=1), self.random.i32(-6 << 16..54 << 16)];
        let depths = [0, 0, 0, 40, 41, 159, 160, self.random.u16(..160)];
        let (speed, depth) = (self.pick(&speeds), self.pick(&depths));
        let (facing, tick) = (self.random.u16(..) & 0xFF00, self.random.u16(..));
        let landed_tick = tick.wrapping_sub(self.random.u16(..14));
        let landed_from =
            self.pick(&[Action::Fall, Action::Jump, Action::DoubleJump, Action::TripleJump]);
        self.library.bench.write(WALKER, &[0; 0x40]);
        self.set("WALKER_SPEED", &speed.to_be_bytes());
        self.set("WALKER_DEPTH", &depth.to_be_bytes());
        self.set("WALKER_FACING", &facing.to_be_bytes());
        self.set("WALKER_TICK", &tick.to_be_bytes());
        self.set("WALKER_LANDED_TICK", &landed_tick.to_be_bytes());
        self.set("WALKER_LANDED_FROM", &[landed_from as u8]);
    }

    fn shuffle_input(&mut self) {
        let sticks = [0, 16, 32, 32, 32, self.random.u16(1..32)];
        let (stick, heading) = (self.pick(&sticks), self.random.u16(..) & 0xFF00);
        let (events, health) = (self.rare_bits(10), self.random.u8(..30));
        self.set("WALKER_STICK", &stick.to_be_bytes());
        self.set("WALKER_HEADING", &heading.to_be_bytes());
        self.set("WALKER_EVENTS", &[events]);
        self.set("WALKER_HEALTH", &[health]);
    }

    fn shuffle_ground(&mut self) {
        let floor = self.rare_bits(8) & !3 | self.random.u8(..4);
        let (sand, wind) = (self.random.u8(..) & 0xFC, self.random.u8(..) & 0xF1);
        self.set("WALKER_FLOOR", &[floor]);
        self.set("WALKER_SAND", &[sand]);
        self.set("WALKER_WIND", &[wind]);

        // Half degrees lie on either side of each threshold, and clear of it.
        let degrees = [self.random.u8(..22), self.random.u8(..22), self.random.u8(..90)];
        let rise = (f64::from(self.pick(&degrees)) + 0.5).to_radians().tan();
        let rise = self.pick(&[0.0, rise, rise]) * f64::from(FIXED_ONE);
        let uphill = (f64::from(self.random.u8(..)) + 0.5) / 256.0 * std::f64::consts::TAU;
        self.slope = [uphill.cos(), uphill.sin()].map(|part| (part * rise) as i32);
        self.library.call("WalkSetSlope", &self.slope, &[WALKER], CHANGED);

        let steps = [Step::Free, Step::Free, Step::Drop, Step::Rise, Step::Wall];
        self.answers = [(); 3].map(|()| self.pick(&steps));
        let answers = self.answers.map(|step| (step as i16).to_be_bytes());
        self.library.bench.write(ANSWERS, answers.as_flattened());
    }

    /// Runs the routines from a new state, and returns the walker that both they and `model` give.
    fn check(&mut self, routines: &[&str], model: impl Fn(&mut Walker, &Self)) -> Walker {
        self.shuffle_walker();
        self.shuffle_input();
        self.shuffle_ground();
        let before = self.memory().walker().unwrap();
        let mut expected = before;
        model(&mut expected, self);
        let ground = self.library.bench.symbol("Ground");
        for routine in routines {
            self.library.call(routine, &[], &[WALKER, ground, ANSWERS], CHANGED);
        }
        let actual = self.memory().walker().unwrap();
        let (input, floor) = (self.memory().input(), self.memory().floor(self.slope.map(real)));
        assert!(
            agree(&actual, &expected),
            "{input:?}\n{floor:?}\n{:?}\nbefore {before:?}\nmodel  {expected:?}\n68000  {actual:?}",
            self.answers
        );
        actual
    }

    /// The model's `Ground`, for a walker who starts at the origin.
    fn ground(&self) -> impl Fn([f64; 2], f64) -> (Step, f64) {
        move |position, _| match position.map(|it| it.abs() < 1e-9) {
            [true, _] => (self.answers[2], GROUND_HEIGHT),
            [false, true] => (self.answers[1], GROUND_HEIGHT),
            [false, false] => (self.answers[0], GROUND_HEIGHT),
        }
    }

    fn walk(&self, walker: &mut Walker, enters: bool) {
        let (input, floor) = (self.memory().input(), self.memory().floor(self.slope.map(real)));
        if enters {
            walker.enter(&input, &floor);
        }
        walker.walk(&input, &floor, self.ground());
    }
}

#[test]
fn a_tick_of_walking_follows_the_model_into_every_action() {
    let mut trial = Trial::new();
    let walk = |_| trial.check(&["Walk"], |walker, trial| trial.walk(walker, false)).action;
    let actions: BTreeSet<_> = (0..8000).map(walk).collect();
    assert_eq!(Vec::from_iter(actions), Action::ALL[1..], "every action but standing");
}

#[test]
fn entering_the_walk_follows_the_model() {
    let mut trial = Trial::new();
    for _ in 0..2000 {
        trial.check(&["WalkEnter", "Walk"], |walker, trial| trial.walk(walker, true));
    }
}

#[test]
fn a_tick_of_standing_follows_the_model() {
    let mut trial = Trial::new();
    for _ in 0..2000 {
        trial.check(&["WalkStand"], |walker, trial| {
            let floor = trial.memory().floor(trial.slope.map(real));
            walker.stand(&trial.memory().input(), &floor, trial.ground());
        });
    }
}

#[test]
fn the_steepest_slopes_keep_to_the_stated_cycles() {
    let mut trial = Trial::new();
    for slope in
        [[i32::MAX, i32::MAX], [i32::MIN, i32::MIN], [i32::MAX, 0], [255 << 16, -255 << 16]]
    {
        trial.library.call("WalkSetSlope", &slope, &[WALKER], CHANGED);
        let steepness = WALKER + trial.library.bench.symbol("WALKER_STEEPNESS");
        assert!(trial.library.bench.word(steepness).cast_unsigned().abs_diff(0x8000) < 8);
    }
}

#[test]
fn the_model_has_the_published_speeds() {
    let curve: Vec<_> = speed::curve().take(45).map(|speed| format!("{speed:.3}")).collect();
    let landmarks = [1, 10, 20, 30, 41, 45].map(|tick| &curve[tick - 1]);
    assert_eq!(landmarks, ["8.914", "16.240", "22.752", "27.899", "32.324", "31.058"]);
}
