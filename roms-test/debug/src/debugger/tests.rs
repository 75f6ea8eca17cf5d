//! Each way of moving is held against plain steps from the start.

use std::ops::ControlFlow;

use mdspiral_cartridges::Cartridge;
use mdspiral_emu::{Breakpoints, Hit, Registers, Step, StepKind};
use mdspiral_game::Game;
use mdspiral_run::{Clock, PadScript, Playback, Session, Setup};

use super::{Debugger, Motion, Pause, cycle_of};

const FRAMES: u64 = 5;

type State = (u64, Registers);

fn state(session: &Session) -> State {
    (cycle_of(session), session.console().registers())
}

/// A debugger in the arena, and each step of the next frames with the state before it.
fn arena() -> (Debugger, Vec<(State, Step)>) {
    let setup = Setup::new(Game::identify(&Cartridge::ARENA.rom(), None, None), Clock::Ticks);
    let script: PadScript = "1-40:Right 22:A".parse().unwrap();
    let mut playback = Playback::start(&setup, &script.into(), 40).unwrap();
    let mut debugger = Debugger::new(playback.clone());
    assert_eq!(debugger.open_at(20), None);
    while playback.next_row().is_some() {}
    let (mut steps, mut before) = (Vec::new(), state(debugger.now()));
    for frame in (debugger.now().frame() + 1..).take(FRAMES as usize) {
        playback.timeline().step_through(frame, |step, session| {
            steps.push((std::mem::replace(&mut before, state(session)), step.clone()));
            ControlFlow::Continue(())
        });
    }
    steps.retain(|(_, step)| step.kind != StepKind::Wait);
    (debugger, steps)
}

fn go(debugger: &mut Debugger, motion: Motion, breakpoints: &Breakpoints) -> (Pause, State) {
    debugger.resume(breakpoints.clone());
    (debugger.complete(motion), state(debugger.now()))
}

#[test]
fn steps_back_retrace_the_steps_forward_across_an_interrupt() {
    let (mut debugger, steps) = arena();
    let interrupt = steps.iter().rposition(|(_, it)| it.kind != StepKind::Instruction).unwrap();
    let handler = Breakpoints { executed: vec![steps[interrupt + 1].1.pc], ..Default::default() };
    while go(&mut debugger, Motion::Continue, &handler).1.0 < steps[interrupt + 1].0.0 {}
    let around = &steps[interrupt - 4..=interrupt + 1];
    for (expected, _) in around.iter().rev().skip(1) {
        assert_eq!(go(&mut debugger, Motion::StepBack, &handler), (Pause::Stepped, *expected));
    }
    for (expected, _) in &around[1..] {
        assert_eq!(go(&mut debugger, Motion::Step, &handler), (Pause::Stepped, *expected));
    }
}

#[test]
fn it_meets_every_hit_in_both_directions() {
    let (mut debugger, steps) = arena();
    let x = debugger.now().place("x").unwrap();
    let writes_x = |step: &Step| step.writes().iter().any(|it| crate::code::overlaps(it, &x));
    let first_write = steps.iter().position(|(_, step)| writes_x(step)).unwrap();
    let pc = steps[first_write - 3].1.pc;
    let breakpoints =
        Breakpoints { executed: vec![pc], written: vec![x.clone()], ..Default::default() };
    let is_at_pc = |step: &Step| step.pc == pc && step.kind == StepKind::Instruction;
    let hits = steps.windows(2).filter(|pair| is_at_pc(&pair[0].1) || writes_x(&pair[0].1));
    let hits: Vec<_> = hits.collect();
    assert!(hits.len() as u64 >= 2 * FRAMES);
    for pair in &hits {
        let (pause, state) = go(&mut debugger, Motion::Continue, &breakpoints);
        let is_after = matches!(pause, Pause::Hit(Hit::Write { .. }));
        assert_eq!((is_after, state), (writes_x(&pair[0].1), pair[usize::from(is_after)].0));
    }
    go(&mut debugger, Motion::Step, &breakpoints);
    for pair in hits.iter().rev() {
        assert_eq!(go(&mut debugger, Motion::ContinueBack, &breakpoints).1, pair[0].0);
    }
    let (pause, (cycle, _)) = go(&mut debugger, Motion::ContinueBack, &Breakpoints::default());
    assert_eq!((pause, cycle), (Pause::Beginning, cycle_of(debugger.record.timeline().origin())));
}
