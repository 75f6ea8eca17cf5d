//! What a game does that never starts, or that has stopped counting.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};

use mdspiral_emu::{Breakpoints, Hit, StepKind};
use mdspiral_game::address::extent;
use mdspiral_run::Timeline;

use crate::calls::CallStack;
use crate::code;
use crate::table::aligned;

const FIRST_PAD: Range<u32> = 0xA1_0002..0xA1_0004;
/// A game that runs more instructions than this is at work, and not in one loop.
const LONGEST_LOOP: usize = 16;
/// A checksum is added up in blocks of at most this size, and within so many frames.
const SUM_BLOCK_BYTES: usize = 512;
const SUM_FRAMES: u64 = 900;

/// The timeline's last two frames.
#[derive(Default)]
pub(crate) struct Activity {
    /// The instructions that ran outside interrupts.
    instructions: BTreeSet<u32>,
    pub(crate) reads_pad: bool,
}

impl Activity {
    pub(crate) fn of(timeline: &Timeline) -> Self {
        let (mut activity, mut stack) = (Self::default(), CallStack::default());
        let last = timeline.now().frame();
        for frame in [last - 1, last] {
            // An interrupt may be under way as the first begins, so only the second counts.
            activity.instructions.clear();
            timeline.step_through(frame, |step, session| {
                let is_interrupted = stack.open().iter().any(|call| call.interrupt.is_some());
                if step.kind == StepKind::Instruction && !is_interrupted {
                    activity.instructions.insert(step.pc);
                }
                activity.reads_pad |= step.reads().iter().any(|it| FIRST_PAD.contains(&it.address));
                stack.follow(step, session.console());
                ControlFlow::Continue(())
            });
        }
        activity
    }

    /// The loop that the 68000 is in, or nothing if it is in no short one.
    pub(crate) fn describe_loop(&self, timeline: &Timeline) -> String {
        if !(1..=LONGEST_LOOP).contains(&self.instructions.len()) {
            return String::new();
        }
        let (game, machine) = (timeline.now().game(), timeline.now().console());
        let line = |&pc: &u32| vec![code::place(game, pc), code::instruction(game, machine, pc)];
        let lines: Vec<_> = self.instructions.iter().map(line).collect();
        format!("\nthe 68000 loops here:\n{}", aligned(&lines, &[0, 1]))
    }
}

/// The instruction by which the boot reads on past the ROM's last byte.
pub(crate) fn read_past_rom(timeline: &Timeline) -> Option<u32> {
    let mut machine = timeline.origin().console().clone();
    let past_end = extent(timeline.now().game().rom().bytes().len() as u32, SUM_BLOCK_BYTES);
    machine.set_breakpoints(&Breakpoints { read: vec![past_end], ..Breakpoints::default() });
    (0..SUM_FRAMES).find_map(|_| machine.run_until_hit(None, None)).as_ref().map(Hit::pc)
}
