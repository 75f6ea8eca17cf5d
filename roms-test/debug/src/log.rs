//! A line for each instruction of a frame.

use mdspiral_emu::{Machine, Registers, Step, StepKind};
use mdspiral_game::Game;
use mdspiral_run::Session;

use crate::code;

pub(crate) struct InstructionLog<'a> {
    game: &'a Game,
    title: String,
    /// Each with its cycles. A time of waiting has no text.
    lines: Vec<(Option<String>, u64)>,
    /// The registers and the idle cycles after the previous step.
    registers: Registers,
    idle_cycles: u64,
}

impl<'a> InstructionLog<'a> {
    /// For the latest frame of `session`, at whose beginning `machine` stands.
    pub(crate) fn new(session: &'a Session, machine: &Machine) -> Self {
        Self {
            game: session.game(),
            title: session.moment(),
            lines: Vec::new(),
            registers: machine.registers(),
            idle_cycles: machine.idle_cycles(),
        }
    }

    pub(crate) fn add(&mut self, step: &Step, machine: &Machine) {
        let before = std::mem::replace(&mut self.registers, machine.registers());
        let idle_before = std::mem::replace(&mut self.idle_cycles, machine.idle_cycles());
        let action = match (step.kind, self.idle_cycles - idle_before) {
            (StepKind::Interrupt(level), _) => format!("interrupt {level}"),
            (StepKind::Instruction, 0) => code::instruction(self.game, machine, step.pc),
            (_, idle_cycles) => return self.add_waiting(step.cycles, idle_cycles),
        };
        let writes = step.writes().iter().map(code::written);
        let effects: Vec<String> = changes(&before, &self.registers).chain(writes).collect();
        let (place, cycles) = (code::place(self.game, step.pc), step.cycles);
        let line = format!("{place:<44} {action:<36} {cycles:>4}  {}", effects.join(" "));
        self.lines.push((Some(line), cycles));
    }

    pub(crate) fn finish(self) -> String {
        let lines = self.lines.iter().map(|(text, cycles)| match text {
            Some(text) => format!("{}\n", text.trim_end()),
            None => format!("; waits for {cycles} cycles\n"),
        });
        format!("; {}\n{}", self.title, lines.collect::<String>())
    }

    /// A round of a waiting loop is known as one only at its closing branch, so this takes back
    /// the lines of its other instructions.
    fn add_waiting(&mut self, mut cycles: u64, round_cycles: u64) {
        while let Some((_, earlier)) =
            self.lines.pop_if(|(text, earlier)| text.is_none() || cycles + *earlier <= round_cycles)
        {
            cycles += earlier;
        }
        self.lines.push((None, cycles));
    }
}

fn changes(before: &Registers, after: &Registers) -> impl Iterator<Item = String> {
    [('d', before.d, after.d), ('a', before.a, after.a)].into_iter().flat_map(|(kind, old, new)| {
        let changed = (0..old.len()).filter(move |&index| old[index] != new[index]);
        changed.map(move |index| format!("{kind}{index}=${:08X}", new[index]))
    })
}
