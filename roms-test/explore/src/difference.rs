//! Saying which instruction made two builds part.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use mdspiral_debug::code;
use mdspiral_emu::Step;
use mdspiral_roms_test::first_divergence;
use mdspiral_run::{Controls, Observers, Playback, Row, Session, Setup};

/// If more of a tick's instructions than this are not the old build's, the code has moved.
const MAX_CHANGED_INSTRUCTIONS: usize = 40;

/// The first row on which two builds differ.
pub(crate) struct Difference {
    /// The condition that holds there in the old build.
    pub(crate) old_values: String,
    /// The instruction of the new build that is to blame, in words.
    pub(crate) cause: String,
    /// The rows and their writers in both builds.
    pub(crate) details: String,
}

/// What happened in the tick of that row.
#[derive(Default)]
struct Tick {
    /// In the order in which they first ran.
    instructions: Vec<u32>,
    /// The writers of the differing columns, each with the value that it wrote.
    writes: Vec<(u32, u32)>,
}

impl Difference {
    /// Takes the setups of the new and the old build, which differ in these columns at `time`.
    pub(crate) fn explain(
        setups: [&Setup; 2],
        controls: &Controls,
        rows: u32,
        columns: &[usize],
    ) -> Option<Self> {
        let [new, old] = setups.map(|setup| Playback::start(setup, controls, rows).ok());
        let mut sides = [new?, old?];
        let details = first_divergence(&mut sides.clone()).ok()??.details;
        let [new_row, old_row] =
            sides.each_mut().map(|it| std::iter::from_fn(|| it.next_row().cloned()).last());
        let (new_row, old_row) = (new_row?, old_row?);
        let [new, old] = &sides;
        let names = new.session().column_names();
        let equations =
            columns.iter().map(|&it| format!("{} == {}", names[it], old_row.values()[it]));
        let ticks = [Tick::replay(new, &new_row, columns), Tick::replay(old, &old_row, columns)];
        Some(Self {
            old_values: equations.collect::<Vec<_>>().join(" && "),
            cause: cause([new.session(), old.session()], &ticks),
            details,
        })
    }
}

impl Tick {
    fn replay(playback: &Playback, row: &Row, columns: &[usize]) -> Self {
        let mut session = playback.timeline().visit(row.frames().start() - 1);
        let variables = columns.iter().filter_map(|&column| session.columns()[column].variable());
        let watched: Vec<_> = variables.map(|variable| variable.addresses()).collect();
        let (mut tick, mut seen) = (Self::default(), BTreeSet::new());
        let mut observe = |step: &Step, _: &Session| {
            tick.instructions.extend(seen.insert(step.pc).then_some(step.pc));
            let writes = step
                .writes()
                .iter()
                .filter(|it| watched.iter().any(|bytes| code::overlaps(it, bytes)));
            tick.writes.extend(writes.map(|write| (step.pc, write.value)));
            ControlFlow::Continue(())
        };
        for frame in row.frames() {
            let observers = Observers { steps: Some(&mut observe), ..Observers::default() };
            session.observe_frame(&playback.timeline().input_of(frame), observers);
        }
        tick
    }
}

/// The last changed instruction before the first write that differs, or else that write.
fn cause([new, old]: [&Session; 2], [new_tick, old_tick]: &[Tick; 2]) -> String {
    let text = |session: &Session, pc| code::instruction(new.game(), session.console(), pc);
    let equal_writes = new_tick
        .writes
        .iter()
        .zip(&old_tick.writes)
        .take_while(|(new, old)| new.1 == old.1)
        .count();
    let writer = new_tick.writes.get(equal_writes).map(|&(pc, _)| pc);
    let instructions = || new_tick.instructions.iter().copied();
    let changed: Vec<u32> = instructions().filter(|&pc| text(new, pc) != text(old, pc)).collect();
    let before_the_write = instructions().take_while(|&pc| Some(pc) != writer).chain(writer);
    let culprit = before_the_write.filter(|pc| changed.contains(pc)).last();
    let culprit = culprit.filter(|_| changed.len() <= MAX_CHANGED_INSTRUCTIONS).or(writer);
    match (culprit, old_tick.writes.get(equal_writes)) {
        (Some(pc), _) => format!("`{}` at {}", text(new, pc), code::place(new.game(), pc)),
        (None, Some(&(pc, _))) => {
            format!(
                "the lack of the old build's `{}` at {}",
                text(old, pc),
                code::place(old.game(), pc)
            )
        }
        (None, None) => "a write by DMA or by the Z80".into(),
    }
}
