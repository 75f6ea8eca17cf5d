//! Saying where a game crashed or stopped, and how it got there.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use mdspiral_emu::{Buttons, Machine, Registers};
use mdspiral_formats::printable;
use mdspiral_game::Game;

use super::calls::{Call, CallStack};
use super::{code, step_frame};
use crate::controls::Controls;
use crate::failure::Failure;
use crate::plan::Clock;
use crate::run::{Halt, Run, trap_name};
use crate::table::aligned;
use crate::tracer::{MAX_STILL_FRAMES, Timeout};

const RECENT_CALLS: usize = 8;

/// The calls that a replay has seen.
#[derive(Default)]
struct History {
    stack: CallStack,
    recent: VecDeque<Call>,
}

/// Explains why `run`, which began as `origin`, did not reach the row for `last`, if it did not.
pub(crate) fn explain_halt(
    origin: &Run,
    run: &Run,
    controls: &Controls,
    last: u64,
) -> Option<Failure> {
    let frame = run.machine().frame();
    let halt = run.halt(last)?;
    let details = match halt {
        Halt::Fault(fault) => {
            let has_crashed = |machine: &mut Machine| {
                machine.take_events().iter().any(|event| run.is_fatal(event))
            };
            let history = History::replay(origin, controls, &[frame - 1, frame], has_crashed);
            let hint = trap_name(fault.kind)
                .map(|name| format!("\nif the game does this on purpose, allow `{name}`\n"));
            history.describe(run, fault.pc, &fault.registers) + &hint.unwrap_or_default()
        }
        Halt::Timeout(Timeout::Undefined(_)) => String::new(),
        Halt::Timeout(timeout) => {
            // A game that hangs made the fatal call just after its counter last stepped.
            let last_step = frame.saturating_sub(MAX_STILL_FRAMES);
            let frames = [last_step, last_step + 1, frame - 1, frame];
            let history = History::replay(origin, controls, &frames, |_| false);
            let registers = run.machine().registers();
            let state = history.describe(run, registers.pc, &registers);
            likely_cause(timeout, run, controls) + "\n" + &state
        }
    };
    let time = Some(run.tracer().time()).filter(|&time| time > 0);
    Some(Failure::new(summarise_halt(halt, run), details, time))
}

/// Explains the state of `stopped`, which is part of the way through `run`'s latest frame.
pub(crate) fn explain_stop(
    origin: &Run,
    run: &Run,
    controls: &Controls,
    stopped: &Machine,
    reason: &str,
) -> Failure {
    let (frame, registers) = (run.machine().frame(), stopped.registers());
    let is_past = |machine: &mut Machine| machine.cpu_cycles() > stopped.cpu_cycles();
    let history = History::replay(origin, controls, &[frame - 1, frame], is_past);
    let details = history.describe(run, registers.pc, &registers);
    Failure::new(
        format!("stopped in {} {reason}", run.moment()),
        details,
        Some(run.tracer().time()),
    )
}

/// One line, which takes no replay.
pub(crate) fn summarise_halt(halt: &Halt, run: &Run) -> String {
    match halt {
        Halt::Timeout(timeout) => timeout.to_string(),
        Halt::Fault(fault) => {
            let target = fault.address.map(|at| format!(" at {}", code::place(run.game(), at)));
            let is_tick = run.plan().clock == Clock::Ticks && run.tracer().time() > 0;
            let frame = if is_tick { format!(" (frame {})", fault.frame) } else { String::new() };
            format!(
                "crash in {}{frame}: {}{}",
                run.moment(),
                fault.kind,
                target.unwrap_or_default()
            )
        }
    }
}

fn likely_cause(timeout: &Timeout, run: &Run, controls: &Controls) -> String {
    let (plan, time) = (run.plan(), run.tracer().time());
    let checksum = run.game().rom().checksum();
    let pressed_start = controls.script_time(run.machine().frame() - MAX_STILL_FRAMES, Some(time));
    let pressed_start = pressed_start.is_some_and(|time| {
        (time.saturating_sub(1)..=time + 1)
            .any(|time| controls.script.buttons_at(time)[0].contains(Buttons::START))
    });
    let cause = match timeout {
        _ if time == 0 && checksum.stored() != checksum.by(checksum.rule()) => {
            "the ROM's checksum is wrong, which stops many games; `mdspiral checksum` fixes it"
        }
        Timeout::NoStart(_) => {
            "the game waits at a screen that the boot script does not get past, or the condition \
             does not fit it; `trace --screenshot` shows where it is"
        }
        _ if time == 0 => "that is not this game's tick counter, or it does not count up by one",
        _ if pressed_start => "the game is paused, since Start was pressed just then",
        _ => {
            "the game has left the level for a special stage or a menu, or it hangs; \
             such parts are traced by frames, or with another counter"
        }
    };
    let start = plan.boot.start.iter().map(|start| start.values(|source| run.read(source)));
    let counter = plan.counter.map(|counter| {
        let value = counter.read(|address| run.machine().peek(address));
        format!("the counter at ${:06X} = {value}", counter.address)
    });
    let values: Vec<String> = start.filter(|text| !text.is_empty()).chain(counter).collect();
    format!("  likely cause: {cause}\n  now {}\n", printable(&values.join(", ")))
}

impl History {
    /// Steps through these frames, up to the step after which `is_over` says so.
    fn replay(
        origin: &Run,
        controls: &Controls,
        frames: &[u64],
        mut is_over: impl FnMut(&mut Machine) -> bool,
    ) -> Self {
        let (mut history, mut run) = (Self::default(), origin.clone());
        for &frame in frames {
            if frame <= run.machine().frame() {
                continue;
            }
            run.skip_to(frame, controls);
            history.stack.catch_up(run.machine());
            run.advance_with(controls, |machine| {
                step_frame(machine, |step, machine| {
                    if is_over(machine) {
                        return ControlFlow::Break(());
                    }
                    let call = history.stack.follow(step, machine);
                    call.into_iter().for_each(|call| history.remember(call));
                    ControlFlow::Continue(())
                });
            });
        }
        history
    }

    fn remember(&mut self, call: Call) {
        if self.recent.len() == RECENT_CALLS {
            self.recent.pop_back();
        }
        self.recent.push_front(call);
    }

    fn describe(&self, run: &Run, pc: u32, registers: &Registers) -> String {
        let game = run.game();
        let instruction = code::instruction(game, run.machine(), pc);
        format!("  pc     {}:  {instruction}\n", code::place(game, pc))
            + &code::registers(registers)
            + &list("calls under way, the innermost first", self.stack.open().iter().rev(), game)
            + &list("recent calls, the latest first", self.recent.iter(), game)
    }
}

fn list<'a>(title: &str, calls: impl Iterator<Item = &'a Call>, game: &Game) -> String {
    let line = |call: &Call| {
        let how = call.interrupt.map_or("from".into(), |level| format!("interrupt {level} at"));
        vec![code::routine(game, call.to), format!("{how} {}", code::place(game, call.from))]
    };
    let lines: Vec<Vec<String>> = calls.map(line).collect();
    if lines.is_empty() {
        String::new()
    } else {
        format!("\n{title}:\n{}", aligned(&lines, &[0, 1]))
    }
}
