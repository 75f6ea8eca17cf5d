//! Saying where a game crashed or stopped, and how it got there.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use mdspiral_emu::{Buttons, Hit, Registers};
use mdspiral_game::Game;
use mdspiral_run::{Clock, Halt, MAX_STILL_FRAMES, Session, Timeline, trap_name};

use crate::calls::{Call, CallStack};
use crate::code;
use crate::failure::Failure;
use crate::hang::{Activity, read_past_rom};
use crate::table::aligned;

const RECENT_CALLS: usize = 8;

/// The calls that a replay has seen.
#[derive(Default)]
struct History {
    stack: CallStack,
    recent: VecDeque<Call>,
}

/// Explains what has halted a timeline's session.
pub fn explain_halt(timeline: &Timeline, halt: &Halt) -> Failure {
    let (now, frame) = (timeline.now(), timeline.now().frame());
    let details = match halt {
        Halt::Crash(fault) => {
            let history = History::replay(timeline, &[frame - 1, frame], |it| it.crash().is_some());
            let hint = trap_name(fault.kind)
                .map(|name| format!("\nif the game does this on purpose, allow `{name}`\n"));
            history.describe(now, fault.pc, &fault.registers) + &hint.unwrap_or_default()
        }
        Halt::Position(_) | Halt::Undefined(_) => String::new(),
        Halt::NoStart(_) | Halt::Stalled(_) => {
            // A game that hangs made the fatal call just after its counter last stepped.
            let last_step = frame.saturating_sub(MAX_STILL_FRAMES);
            let frames = [last_step, last_step + 1, frame - 1, frame];
            let history = History::replay(timeline, &frames, |_| false);
            let registers = now.console().registers();
            let state = history.describe(now, registers.pc, &registers);
            let activity = Activity::of(timeline);
            let cause = likely_cause(timeline, halt, &activity);
            format!("  likely cause: {cause}\n{}\n{state}", values(now))
                + &activity.describe_loop(timeline)
        }
    };
    Failure::new(summarise_halt(now, halt), details, Some(now.time()).filter(|&time| time > 0))
}

/// One line, which takes no replay.
pub fn summarise_halt(session: &Session, halt: &Halt) -> String {
    let Halt::Crash(fault) = halt else { return halt.to_string() };
    let target = fault.address.map(|at| format!(" at {}", code::place(session.game(), at)));
    let is_tick = session.clock() == Clock::Ticks && session.time() > 0;
    let frame = if is_tick { format!(" (frame {})", fault.frame) } else { String::new() };
    format!("crash in {}{frame}: {}{}", session.moment(), fault.kind, target.unwrap_or_default())
}

/// Explains the state of `stopped`, which is part of the way through the timeline's latest frame.
pub(crate) fn explain_stop(timeline: &Timeline, stopped: &Session, hit: Hit) -> Failure {
    let (now, game, machine) = (timeline.now(), stopped.game(), stopped.console());
    let after = |deed: String| {
        let (text, place) =
            (code::instruction(game, machine, hit.pc()), code::place(game, hit.pc()));
        format!("after `{text}` at {place} {deed}")
    };
    let reason = match &hit {
        Hit::Execute { pc } => format!("at {}", code::place(game, *pc)),
        Hit::Read { access, .. } => after(format!("read {}", code::written(access))),
        Hit::Write { access, .. } => after(format!("wrote {}", code::written(access))),
        Hit::ChipWrite { pc, on_z80: true, address, .. } => {
            format!("after {} wrote z80+${address:X}", code::place_of_either(game, *pc, true))
        }
        Hit::ChipWrite { chip, address, .. } => after(format!("wrote {chip}+${address:X}")),
        Hit::KDebug { .. } => after("asked for it through KDebug".into()),
        Hit::Hazard { kind, .. } => after(format!("was the hazard {kind}")),
    };
    let details = describe_calls(timeline, stopped, now.frame());
    Failure::new(format!("stopped in {} {reason}", now.moment()), details, Some(now.time()))
}

/// The registers and the calls of `session`, which is inside `frame` or at its end.
pub(crate) fn describe_calls(timeline: &Timeline, session: &Session, frame: u64) -> String {
    let machine = session.console();
    let is_past = |other: &Session| other.console().cpu_cycles() > machine.cpu_cycles();
    let history = History::replay(timeline, &[frame - 1, frame], is_past);
    history.describe(session, machine.registers().pc, &machine.registers())
}

fn likely_cause(timeline: &Timeline, halt: &Halt, activity: &Activity) -> String {
    let now = timeline.now();
    if let Some(pc) = (now.time() == 0).then(|| read_past_rom(timeline)).flatten() {
        return format!(
            "the game reads past the ROM's end at {}, as one does that adds up its checksum in \
             blocks; pad the ROM to a multiple of 512 bytes, and then set its end and checksum",
            code::place(now.game(), pc)
        );
    }
    let checksum = now.game().rom().checksum();
    let last_step = now.frame().saturating_sub(MAX_STILL_FRAMES);
    let pressed_start = (last_step.saturating_sub(1)..=last_step + 1)
        .any(|frame| timeline.input_of(frame).buttons[0].contains(Buttons::START));
    let cause = match (halt, now.time()) {
        (_, 0) if checksum.stored() != checksum.by(checksum.rule()) => {
            "the ROM's checksum is wrong, which stops many games; `mdspiral checksum` fixes it"
        }
        (Halt::NoStart(_), _) if !activity.reads_pad => {
            "the game hangs, or the condition does not fit it; it does not read the pad"
        }
        (Halt::NoStart(_), _) => {
            "the game waits at a screen that the boot script does not get past, or the condition \
             does not fit it; `mdspiral info --write-profile` looks for one that does"
        }
        (_, 0) => {
            "that is not this game's tick counter, it does not count up by one, or the game shows \
             another screen after the start"
        }
        _ if pressed_start => "the game is paused, since Start was pressed just then",
        _ => {
            "the game has left the level for a special stage or a menu, or it hangs; \
             such parts are traced by frames, or with another counter"
        }
    };
    cause.to_owned()
}

/// What the start condition reads, and the tick counter.
fn values(session: &Session) -> String {
    let start = session.start_condition().map(|start| session.describe_values(start));
    let counter = session.counter().map(|counter| {
        format!("the counter at ${:06X} = {}", counter.address, counter.read(session.console()))
    });
    let values: Vec<String> =
        start.filter(|it| !it.is_empty()).into_iter().chain(counter).collect();
    format!("  now {}\n", values.join(", "))
}

impl History {
    /// Steps through these frames, up to the step after which `is_over` says so.
    fn replay(timeline: &Timeline, frames: &[u64], is_over: impl Fn(&Session) -> bool) -> Self {
        let (mut history, mut latest_frame) = (Self::default(), timeline.origin().frame());
        for &frame in frames {
            if frame <= latest_frame {
                continue;
            }
            latest_frame = frame;
            let mut is_first_step = true;
            timeline.step_through(frame, |step, session| {
                if std::mem::take(&mut is_first_step) {
                    history.stack.catch_up(session.console());
                }
                if is_over(session) {
                    return ControlFlow::Break(());
                }
                let call = history.stack.follow(step, session.console());
                call.into_iter().for_each(|call| history.remember(call));
                ControlFlow::Continue(())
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

    fn describe(&self, session: &Session, pc: u32, registers: &Registers) -> String {
        let game = session.game();
        let instruction = code::instruction(game, session.console(), pc);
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
