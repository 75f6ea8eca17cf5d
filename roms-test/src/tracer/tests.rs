//! The clock's rules, on a console whose tick counter follows a list.

use mdspiral_formats::Rom;
use mdspiral_game::Game;

use super::*;
use crate::Planner;

const COUNTER: u32 = 0xFF_0000;
const FRAME: u32 = 0xFF_0001;
const HELD: u32 = 0xFF_0002;
const POKED: u32 = 0xFF_0003;
const CYCLES_PER_FRAME: u64 = 100;

#[derive(Default)]
struct Puppet {
    /// The counter's value after each frame; the last one stays.
    counter: Vec<u8>,
    frame: u64,
    ram: [u8; 4],
    holds_a: bool,
    resets: Vec<u64>,
}

impl Console for Puppet {
    fn set_buttons(&mut self, buttons: [Buttons; 2]) {
        self.holds_a = buttons[0].contains(Buttons::A);
    }

    fn run_frame(&mut self) {
        self.poke(COUNTER, self.counter[(self.frame as usize).min(self.counter.len() - 1)]);
        self.frame += 1;
        self.poke(FRAME, self.frame as u8);
        self.poke(HELD, self.holds_a.into());
    }

    fn frame(&self) -> u64 {
        self.frame
    }

    fn peek(&self, address: u32) -> u8 {
        self.ram[(address - COUNTER) as usize]
    }

    fn poke(&mut self, address: u32, value: u8) {
        self.ram[(address - COUNTER) as usize] = value;
    }

    fn reset(&mut self) {
        self.resets.push(self.frame + 1);
    }

    fn busy_cycles(&self) -> u64 {
        self.frame * CYCLES_PER_FRAME
    }
}

fn game() -> Game {
    let mut image = vec![0; 0x400];
    image[0x100..0x104].copy_from_slice(b"SEGA");
    Game::identify(&Rom::from_image(image).unwrap(), None, None)
}

fn planner<'a>(game: &'a Game, clock: Clock, watch: &str) -> Planner<'a> {
    let mut planner = Planner::new(game, clock);
    planner.counter(&format!("{COUNTER}:u8")).unwrap();
    planner.watch(watch).unwrap();
    planner
}

fn column(planner: Planner, controls: &Controls, counter: &[u8], rows: usize) -> Vec<i64> {
    let mut puppet = Puppet { counter: counter.to_vec(), ..Puppet::default() };
    let trace = Tracer::trace(planner.plan().unwrap(), controls, &mut puppet, rows).unwrap();
    assert!(trace.rows().map(|row| row[0]).eq(1..=rows as i64));
    trace.rows().map(|row| row[1]).collect()
}

/// For each tick, the frame whose sample became its row.
fn sampled_frames(counter: &[u8], ticks: usize) -> Vec<i64> {
    let watch = format!("at={FRAME}:u8");
    column(planner(&game(), Clock::Ticks, &watch), &Controls::default(), counter, ticks)
}

#[test]
fn a_lagging_tick_shows_its_last_sample() {
    assert_eq!(sampled_frames(&[0, 1, 2, 2, 2, 3, 4], 3), [2, 5, 6]);
}

#[test]
fn eight_still_frames_are_lag_and_nine_are_a_fade() {
    let still_for = |frames: usize| [vec![1; 1 + frames], vec![2, 3]].concat();
    assert_eq!(sampled_frames(&still_for(8), 2), [9, 10]);
    assert_eq!(sampled_frames(&still_for(9), 2), [1, 11]);
}

#[test]
fn a_restart_ends_a_tick_but_is_none() {
    assert_eq!(sampled_frames(&[1, 2, 3, 0, 0, 1, 2], 4), [1, 2, 3, 6]);
}

#[test]
fn tick_1_is_the_first_step_after_the_start() {
    let game = game();
    let mut planner = planner(&game, Clock::Ticks, "frame");
    planner.start(&format!("u8[{FRAME}] == 3")).unwrap();
    assert_eq!(column(planner, &Controls::default(), &[1, 2, 3, 3, 4, 5, 6], 2), [5, 6]);
}

#[test]
fn the_pad_holds_what_the_script_says_for_the_coming_tick() {
    let game = game();
    let held = |controls| {
        let planner = planner(&game, Clock::Ticks, &format!("held={HELD}:u8"));
        column(planner, &controls, &[0, 0, 1, 2, 3, 4, 5], 4)
    };
    assert_eq!(held(Controls::script("1:A 3:A".parse().unwrap())), [1, 0, 1, 0]);
    let mut movie = Controls::script("4:A".parse().unwrap());
    movie.movie = Some(Default::default());
    assert_eq!(held(movie), [0, 1, 0, 0]);
}

#[test]
fn a_poke_and_a_reset_happen_once_however_long_their_tick_takes_to_come() {
    let game = game();
    let planner = planner(&game, Clock::Ticks, &format!("poked={POKED}:u8"));
    let mut controls = Controls::script("1:Reset".parse().unwrap());
    controls.add_poke(planner.poke("1-2: poked = poked + 10").unwrap());
    let mut puppet = Puppet { counter: vec![0, 0, 0, 1, 2, 3, 4], ..Puppet::default() };
    let trace = Tracer::trace(planner.plan().unwrap(), &controls, &mut puppet, 3).unwrap();
    assert!(trace.column("poked").unwrap().eq([10, 20, 20]));
    assert_eq!(puppet.resets, [1]);
}

#[test]
fn cycles_and_lag_are_those_of_the_row() {
    let of = |clock, watch, rows| {
        column(planner(&game(), clock, watch), &Controls::default(), &[0, 1, 2, 2, 2, 3, 4], rows)
    };
    assert_eq!(of(Clock::Ticks, "cycles", 3), [100, 300, 100]);
    assert_eq!(of(Clock::Ticks, "lag", 3), [0, 2, 0]);
    assert_eq!(of(Clock::Frames, "cycles", 2), [100, 100]);
    assert_eq!(of(Clock::Frames, "lag", 6), [1, 0, 0, 1, 1, 0]);
}

#[test]
fn waiting_has_its_limits() {
    let game = game();
    let time_out = |start, counter: &[u8]| {
        let mut planner = planner(&game, Clock::Ticks, "lag");
        planner.start(start).unwrap();
        let mut puppet = Puppet { counter: counter.to_vec(), ..Puppet::default() };
        let result = Tracer::trace(planner.plan().unwrap(), &Controls::default(), &mut puppet, 9);
        (result.unwrap_err(), puppet.frame)
    };
    assert_eq!(time_out("0", &[1]), (Timeout::NoStart("0".into()), 7200));
    assert_eq!(time_out("1", &[1, 2]), (Timeout::Stalled(2), 1802));
    let by_twos: Vec<u8> = (1..4000).map(|frame| (frame * 2) as u8).collect();
    assert_eq!(time_out("1", &by_twos), (Timeout::Stalled(0), 1800));
}
