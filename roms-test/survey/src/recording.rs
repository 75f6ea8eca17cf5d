//! All that a game does in a few frames, outside its interrupts.

use std::rc::Rc;

use mdspiral_debug::{Call, CallStack};
use mdspiral_emu::{Access, Buttons, Machine, Step, StepKind};
use mdspiral_game::address::on_bus;

use crate::player::hold;

/// Enough to hold one whole tick, even if it lags.
const FRAMES: usize = 3;

pub(crate) struct Recording(pub(crate) Vec<Moment>);

/// One instruction.
pub(crate) struct Moment {
    pub(crate) step: Step,
    /// Before it ran. The Sonic engines keep the running object there.
    pub(crate) a0: u32,
    /// The calls that it ran in, the outermost first. Those of the main loop have none.
    pub(crate) calls: Rc<[Call]>,
}

impl Recording {
    pub(crate) fn of<const COUNT: usize>(machine: &Machine, buttons: [Buttons; COUNT]) -> Self {
        let mut machine = machine.clone();
        hold(&mut machine, &buttons);
        let (mut moments, mut frames) = (Vec::new(), 0);
        let (mut stack, mut calls) = (CallStack::default(), Rc::<[Call]>::from([]));
        while frames < FRAMES {
            let a0 = on_bus(machine.registers().a[0]);
            let step = machine.step();
            frames += usize::from(step.frame_ended);
            stack.follow(&step, &machine);
            if step.kind == StepKind::Instruction && calls.iter().all(|it| it.interrupt.is_none()) {
                moments.push(Moment { step, a0, calls: calls.clone() });
            }
            if *calls != *stack.open() {
                calls = stack.open().into();
            }
        }
        Self(moments)
    }

    /// Each read of data, with its instruction.
    pub(crate) fn reads(&self) -> impl Iterator<Item = (&Moment, &Access)> {
        self.0.iter().flat_map(|moment| moment.step.reads().iter().map(move |it| (moment, it)))
    }
}

impl Moment {
    pub(crate) fn writes_to(&self, address: u32) -> bool {
        let mut writes = self.step.writes().iter();
        writes.any(|it| (it.address..it.address + u32::from(it.bytes)).contains(&address))
    }
}
