//! The clock's rules, on a console whose tick counter follows a list.

use mdspiral_formats::Rom;
use mdspiral_game::Game;

use super::*;
use crate::{Controls, Pilot, Step};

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

    fn is_memory(&self, address: u32) -> bool {
        (COUNTER..=POKED).contains(&address)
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

fn setup(clock: Clock, column: &str) -> Setup {
    let setup = Setup::new(game(), clock).with(Setting::Tick, format!("{COUNTER}:u8"));
    setup.with(Setting::Column, column)
}

fn script(text: &str) -> Controls {
    Controls { script: text.parse().unwrap(), ..Controls::default() }
}

/// A finished run, with the values of its one column.
struct Played {
    session: Session<Puppet>,
    pilot: Pilot,
    values: Vec<i64>,
}

fn play(
    setup: Setup,
    controls: &Controls,
    counter: &[u8],
    rows: u32,
) -> Result<Played, SetupError> {
    let puppet = Puppet { counter: counter.to_vec(), ..Puppet::default() };
    let mut session = Session::start_on(Box::new(puppet), &setup.suited_to(controls))?;
    let (mut pilot, mut values) = (Pilot::new(controls, &mut session, rows)?, Vec::new());
    while !pilot.is_over(&session) {
        let input = pilot.next_input(&session);
        assert_eq!(pilot.next_input(&session), input);
        session.play_frame(&input);
        if let Some(row) = session.row() {
            values.push(row.values()[1]);
            assert_eq!(row.time(), values.len() as u64);
        }
    }
    Ok(Played { session, pilot, values })
}

fn column(setup: Setup, controls: &Controls, counter: &[u8], rows: u32) -> Vec<i64> {
    play(setup, controls, counter, rows).unwrap().values
}

/// For each tick, the frame whose sample became its row.
fn sampled_frames(counter: &[u8], ticks: u32) -> Vec<i64> {
    column(setup(Clock::Ticks, &format!("at={FRAME}:u8")), &script(""), counter, ticks)
}

fn step(hold: Buttons, duration: Option<u32>, until: Option<&str>) -> Step {
    Step { hold: [hold, Buttons::NONE], duration, until: until.map(Into::into) }
}

fn play_steps(steps: &[Step], ticks: u32) -> Played {
    let controls = Controls { steps: steps.into(), ..Controls::default() };
    let counter = Vec::from_iter(0..20);
    play(setup(Clock::Ticks, &format!("held={HELD}:u8")), &controls, &counter, ticks).unwrap()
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
    let setup = setup(Clock::Ticks, "frame").with(Setting::Start, format!("u8[{FRAME}] == 3"));
    assert_eq!(column(setup, &script(""), &[1, 2, 3, 3, 4, 5, 6], 2), [5, 6]);
}

#[test]
fn the_pad_holds_what_the_script_says_for_the_coming_tick() {
    let held = |controls| {
        let setup = setup(Clock::Ticks, &format!("held={HELD}:u8"));
        column(setup, &controls, &[0, 0, 1, 2, 3, 4, 5], 4)
    };
    assert_eq!(held(script("1:A 3:A")), [1, 0, 1, 0]);
    assert_eq!(held(Controls { movie: Some(Default::default()), ..script("4:A") }), [0, 1, 0, 0]);
}

#[test]
fn a_poke_and_a_reset_happen_once_however_long_their_tick_takes_to_come() {
    let setup = setup(Clock::Ticks, &format!("poked={POKED}:u8"));
    let controls = Controls { pokes: vec!["1-2: poked = poked + 10".into()], ..script("1:Reset") };
    let played = play(setup, &controls, &[0, 0, 0, 1, 2, 3, 4], 3).unwrap();
    assert_eq!(played.values, [10, 20, 20]);
    assert_eq!(played.session.console().resets, [1]);
}

#[test]
fn cycles_and_lag_are_those_of_the_row() {
    let of =
        |clock, watch, rows| column(setup(clock, watch), &script(""), &[0, 1, 2, 2, 2, 3, 4], rows);
    assert_eq!(of(Clock::Ticks, "cycles", 3), [100, 300, 100]);
    assert_eq!(of(Clock::Ticks, "lag", 3), [0, 2, 0]);
    assert_eq!(of(Clock::Frames, "cycles", 2), [100, 100]);
    assert_eq!(of(Clock::Frames, "lag", 6), [1, 0, 0, 1, 1, 0]);
}

#[test]
fn waiting_has_its_limits() {
    let time_out = |start, counter: &[u8]| {
        let setup = setup(Clock::Ticks, "lag").with(Setting::Start, start);
        let Played { session, .. } = play(setup, &script(""), counter, 9).unwrap();
        (session.halt().unwrap().clone(), session.frame())
    };
    assert_eq!(time_out("0", &[1]), (Halt::NoStart("0".into()), 7200));
    assert_eq!(time_out("1", &[1, 2]), (Halt::Stalled(2), 1802));
    let by_twos: Vec<u8> = (1..4000).map(|frame| (frame * 2) as u8).collect();
    assert_eq!(time_out("1", &by_twos), (Halt::Stalled(0), 1800));
}

#[test]
fn each_step_begins_on_the_tick_after_the_one_before_has_ended() {
    let steps = [
        step(Buttons::A, None, Some("tick == 2")),
        step(Buttons::NONE, Some(2), None),
        step(Buttons::A, None, Some("held == prev(held)")),
    ];
    let played = play_steps(&steps, 8);
    assert_eq!(played.values, [1, 1, 0, 0, 1, 1, 0, 0]);
    assert_eq!(played.pilot.step_failure(&played.session), None);
}

#[test]
fn a_step_that_never_ends_or_never_begins_is_a_failure() {
    let failure = |steps: &[Step]| {
        let played = play_steps(steps, 6);
        played.pilot.step_failure(&played.session).unwrap().summary
    };
    let waiting = |duration| step(Buttons::A, duration, Some("held == 2"));
    assert_eq!(
        failure(&[waiting(None)]),
        "step 1 never ends: `held == 2` is never true in ticks 1-6"
    );
    assert!(failure(&[waiting(Some(3))]).ends_with("in ticks 1-3"));
    assert_eq!(
        failure(&[step(Buttons::A, Some(6), None), waiting(None)]),
        "step 2 never begins: the run ends before it"
    );
}

#[test]
fn what_would_check_nothing_is_refused() {
    let mistake = |column: &str, poke: &str| {
        let controls = Controls { pokes: vec![poke.into()], ..script("") };
        play(setup(Clock::Ticks, column), &controls, &[0], 10).err().unwrap().to_string()
    };
    let poke = &format!("1:u8[{POKED}]=1");
    assert!(mistake("a=0x800000:u8", poke).ends_with("there is no memory at $800000"));
    assert!(mistake("a=0xFF0002:u32", poke).ends_with("there is no memory at $FF0004"));
    assert!(mistake("lag", "1:u8[0x800000]=1").ends_with("there is no memory at $800000"));
    assert!(mistake("lag", &format!("1{poke}")).ends_with("never happens, as the run covers 1-10"));
    for name in ["buttons", "Tick", "frame", "cycles", "LAG"] {
        assert!(mistake(&format!("{name}={HELD}:u8"), poke).contains("built-in"), "{name}");
    }
}
