//! From planned steps to x86-64 code.
//!
//! | Register | Holds |
//! |---|---|
//! | `rax` | An address |
//! | `rcx` | A source; on leaving, the program counter |
//! | `rdx` | A destination |
//! | `rbx` | The [frame](super::frame), which has V, C and X |
//! | `rbp` | The 68000's registers |
//! | `rsi`, `rdi`, `r8` to `r12` | The seven of them that games use most |
//! | `r13` | The last result, which gives N and Z as in [`Flags`](super::Flags) |
//! | `r14` | The budget |
//! | `r15` | Work RAM |
//!
//! An instruction checks all that could go wrong before its first side effect. If something does, a
//! stub has the interpreter run the whole instruction. Stubs follow all other code, out of the cache's way.

mod arithmetic;
mod control;
mod flags;
mod operands;
mod routines;
mod shifts;
mod transfers;

use dynasmrt::{AssemblyOffset, DynamicLabel, DynasmApi};

use super::frame::{COVERAGE, Site};
use super::plan::{self, Step, Target};
use super::{Operation, Size};
use crate::x64::{Assembler, Unit, x64};
use flags::Known;
use routines::Routines;
use transfers::PortWrite;

struct Emitter<'a> {
    code: Assembler,
    target: &'a Target,
    routines: Routines,
    /// Sorted by address.
    labels: Vec<(u32, DynamicLabel)>,
    stubs: Vec<(DynamicLabel, Stub<'a>)>,
    sites: Vec<Site>,
    /// The instruction that is being emitted, and its stub for the interpreter if it has asked for one.
    step: &'a Step,
    interpreter: Option<DynamicLabel>,
    known: Known,
    /// What a branch that was not taken has yet to take from the budget.
    owed_cycles: i32,
}

enum Stub<'a> {
    Decline { pc: u32, cycles: i32 },
    Interpret { site: usize, next: DynamicLabel, sets_host_flags: bool },
    ReadRom { into: u8, size: Size, next: DynamicLabel, interpreter: DynamicLabel },
    WritePort(PortWrite<'a>),
    Jump { pc: u32 },
}

/// The code holds the address of the sites, so they must stay where they are.
pub(super) fn unit(steps: &[Step], target: &Target) -> (Unit, Vec<Site>) {
    let mut code = Assembler::new(0);
    let routines = Routines::new(&mut code);
    let labelled = steps.iter().filter(|step| step.has_label);
    let labels = labelled.map(|step| (step.instruction.pc, code.new_dynamic_label())).collect();
    let mut entries = Vec::new();
    let (mut code, sites) = match steps.first() {
        None => (code, Vec::new()),
        Some(step) => {
            let mut emitter = Emitter {
                code,
                target,
                routines,
                labels,
                stubs: Vec::new(),
                sites: Vec::new(),
                step,
                interpreter: None,
                known: Known::default(),
                owed_cycles: 0,
            };
            for segment in steps.split_inclusive(|step| step.ends_segment) {
                entries.extend(emitter.segment(segment));
            }
            emitter.stubs();
            (emitter.code, emitter.sites)
        }
    };
    let enter = routines.emit(&mut code, &sites);
    (Unit { code, enter, entries }, sites)
}

impl<'a> Emitter<'a> {
    /// Returns its entry, if it has one.
    fn segment(&mut self, steps: &'a [Step]) -> Option<(usize, AssemblyOffset)> {
        let pc = steps[0].instruction.pc;
        let entry = self.label_of(pc).map(|label| {
            self.pay_owed_cycles();
            self.known = Known::default();
            x64!(self.code; =>label);
            (pc as usize / 2, self.code.offset())
        });
        let cycles = steps[0].cycles + steps[0].later_cycles;
        let decline = self.stub(Stub::Decline { pc, cycles });
        self.owed_cycles += cycles;
        self.take_owed_cycles();
        x64!(self.code; js =>decline);
        if self.target.assumptions.checks_coverage {
            self.check_coverage(steps, decline);
        }
        for (index, step) in steps.iter().enumerate() {
            self.step(step, steps.get(index + 1));
        }
        entry
    }

    fn check_coverage(&mut self, steps: &[Step], decline: DynamicLabel) {
        // Each bit of the coverage stands for a word.
        let dword_of = |step: &Step| (step.instruction.pc / (2 * u32::BITS)) as i32;
        for steps in steps.chunk_by(|first, second| dword_of(first) == dword_of(second)) {
            let bits = steps.iter().map(|step| 1_i32 << (step.instruction.pc / 2 % u32::BITS));
            x64!(self.code
                ; mov rax, [BYTE rbx + COVERAGE]
                ; mov eax, [rax + 4 * dword_of(&steps[0])]
                ; not eax
                ; test eax, bits.fold(0, |mask, bit| mask | bit)
                ; jnz =>decline
            );
        }
    }

    fn step(&mut self, step: &'a Step, next: Option<&Step>) {
        self.step = step;
        if step.is_interpreted {
            let interpreter = self.interpreter();
            x64!(self.code; jmp =>interpreter);
            self.known = Known::default();
        } else {
            self.instruction();
        }
        self.known.in_host_flags &= next.is_some_and(|next| {
            matches!(next.instruction.operation, Operation::Bcc(_) | Operation::Wait { .. })
        });
        let falls_through = step.instruction.falls_through();
        if let Some(label) = self.interpreter.take() {
            let mut next = self.routines.interpreted;
            if falls_through {
                next = self.code.new_dynamic_label();
                x64!(self.code; =>next);
            }
            let (site, sets_host_flags) = (self.sites.len(), self.known.in_host_flags);
            self.stubs.push((label, Stub::Interpret { site, next, sets_host_flags }));
            let Step { instruction, cycles: own_cycles, later_cycles, .. } = *step;
            self.sites.push(Site { instruction, own_cycles, later_cycles });
        }
        if falls_through && !step.flows_on {
            self.pay_owed_cycles();
            self.jump(step.instruction.next_pc);
        }
    }

    fn instruction(&mut self) {
        use Operation::*;
        let in_host_flags = std::mem::take(&mut self.known.in_host_flags);
        match self.step.instruction.operation {
            Move => self.move_(),
            Movea => self.move_address(),
            Pea => self.push_address(),
            Exg => self.exchange(),
            Link { frame_offset } => self.link(frame_offset),
            Unlk => self.unlink(),
            MovemToMemory => self.store_registers(),
            MovemToRegisters => self.load_registers(),

            And | Or | Eor | Not | Clr | Tst | Swap | Ext => self.logic(),
            Add | Sub | Neg | Cmp => self.sum(),
            Addx | Subx => self.extended_sum(),
            Adda | Suba | Cmpa => self.address_sum(),
            Mulu | Muls => self.multiply(),
            Btst | Bchg | Bclr | Bset => self.bit(),
            Asl | Lsl | Asr | Lsr | Rol | Ror | Roxl | Roxr => self.shift(),

            Scc(condition) => self.set_if(condition),
            MoveToCcr | AndToCcr | OrToCcr | EorToCcr => self.change_ccr(),
            MoveToSr | AndToSr | OrToSr => self.change_status(),
            MoveFromSr => self.store_status(),
            Rte => self.return_from_exception(),
            Jmp | Jsr => self.jump_or_call(),
            Bcc(condition) => self.branch(condition, in_host_flags),
            Wait { condition, .. } => self.wait(condition, in_host_flags),
            Dbcc(condition) => self.count_and_branch(condition),
            Nop => {}
            Unknown | Delay | Divu | Divs | Negx => unreachable!("the plan has these interpreted"),
        }
    }

    /// Where to go to have the current instruction interpreted.
    fn interpreter(&mut self) -> DynamicLabel {
        debug_assert!(plan::may_be_interpreted(self.step, self.target));
        *self.interpreter.get_or_insert_with(|| self.code.new_dynamic_label())
    }

    fn label_of(&self, pc: u32) -> Option<DynamicLabel> {
        let index = self.labels.binary_search_by_key(&pc, |&(pc, _)| pc).ok()?;
        Some(self.labels[index].1)
    }

    fn pay_owed_cycles(&mut self) {
        if self.owed_cycles != 0 {
            self.take_owed_cycles();
        }
    }

    fn take_owed_cycles(&mut self) {
        let cycles = std::mem::take(&mut self.owed_cycles);
        match i8::try_from(cycles) {
            Ok(cycles) => x64!(self.code; sub r14d, BYTE cycles),
            Err(_) => x64!(self.code; sub r14d, cycles),
        }
    }

    fn stub(&mut self, stub: Stub<'a>) -> DynamicLabel {
        let label = self.code.new_dynamic_label();
        self.stubs.push((label, stub));
        label
    }

    fn stubs(&mut self) {
        let Routines { declined, interpret, interpreted, set_host_flags, .. } = self.routines;
        // Those that run often stay together.
        let mut stubs = std::mem::take(&mut self.stubs);
        stubs
            .sort_by_key(|(_, stub)| matches!(stub, Stub::Decline { .. } | Stub::Interpret { .. }));
        for (label, stub) in stubs {
            x64!(self.code; =>label);
            match stub {
                Stub::Decline { pc, cycles } => {
                    x64!(self.code; add r14d, cycles; mov ecx, pc as i32; jmp =>declined)
                }
                Stub::Interpret { site, next, sets_host_flags } => {
                    let offset = (site * size_of::<Site>()) as i32;
                    x64!(self.code; mov ecx, offset; call =>interpret; jz =>interpreted);
                    if sets_host_flags {
                        x64!(self.code; call =>set_host_flags);
                    }
                    x64!(self.code; jmp =>next);
                }
                Stub::ReadRom { into, size, next, interpreter } => {
                    self.read_rom_instead(into, size, interpreter);
                    x64!(self.code; jmp =>next);
                }
                Stub::WritePort(write) => self.write_port(write),
                Stub::Jump { pc } => self.jump(pc),
            }
        }
    }
}
