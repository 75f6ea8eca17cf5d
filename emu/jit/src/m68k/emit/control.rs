//! Jumps, branches and the status register.

use dynasmrt::DynamicLabel;

use super::flags::Known;
use super::operands::{Ram, Value, register_of};
use super::{Emitter, Stub};
use crate::m68k::Operation::*;
use crate::m68k::frame::{ENTRIES, LOWEST_QUIET_SYSTEM, PC, SYSTEM};
use crate::m68k::{Condition, Operand, Size};
use crate::x64::{RCX, RDX, x64};

const SUPERVISOR: i16 = 0x2000;
/// Trace, supervisor and the interrupt mask.
const SYSTEM_BITS: i32 = 0xA700;
const HIGHEST_UNTRACED_SYSTEM: i32 = 0x2700;

impl Emitter<'_> {
    pub(super) fn jump(&mut self, pc: u32) {
        if let Some(label) = self.label_of(pc) {
            return x64!(self.code; jmp =>label);
        }
        x64!(self.code; mov ecx, pc as i32);
        if self.target.has_room_for(pc) {
            self.jump_to_rcx();
        } else {
            x64!(self.code; jmp =>self.routines.uncompiled);
        }
    }

    /// The target must have room in the table. Each jump has its own copy, to be predicted by itself.
    fn jump_to_rcx(&mut self) {
        x64!(self.code
            ; mov rax, [BYTE rbx + ENTRIES]
            ; mov rax, [rax + rcx * 4]
            ; test rax, rax
            ; jz =>self.routines.uncompiled
            ; jmp rax
        );
    }

    /// Has the instruction interpreted unless the address in `ecx` has room in the table.
    fn check_target(&mut self) {
        let interpreter = self.interpreter();
        x64!(self.code
            ; mov ecx, ecx
            ; cmp ecx, self.target.code_end() as i32
            ; jae =>interpreter
            ; test cl, 1
            ; jnz =>interpreter
        );
    }

    pub(super) fn jump_or_call(&mut self) {
        let instruction = &self.step.instruction;
        if !matches!(instruction.source, Operand::Immediate(_)) {
            self.source_in_rcx();
            self.check_target();
        }
        if instruction.operation == Jsr {
            self.overwrite(Value::Constant(instruction.next_pc as i32));
        } else {
            self.step_registers();
        }
        match instruction.source {
            Operand::Immediate(pc) => self.jump(pc),
            _ => self.jump_to_rcx(),
        }
    }

    fn branch_target(&mut self) -> DynamicLabel {
        let Operand::Immediate(pc) = self.step.instruction.source else {
            unreachable!("a branch has a fixed target")
        };
        self.label_of(pc).unwrap_or_else(|| self.stub(Stub::Jump { pc }))
    }

    pub(super) fn branch(&mut self, condition: Condition, in_host_flags: bool) {
        let label = self.branch_target();
        self.branch_to(label, condition, in_host_flags);
    }

    /// The console skips the rounds of a waiting loop, so it is told of the first.
    pub(super) fn wait(&mut self, condition: Condition, in_host_flags: bool) {
        let interpreter = self.interpreter();
        self.branch_to(interpreter, condition, in_host_flags);
    }

    fn branch_to(&mut self, label: DynamicLabel, condition: Condition, in_host_flags: bool) {
        let asked = self.test(condition, in_host_flags);
        self.jump_if(asked, label);
        if condition != Condition::ALWAYS {
            self.owed_cycles = i32::from(self.step.instruction.cycles) - self.step.cycles;
        }
    }

    /// It takes two cycles more if its condition holds, and four more if the counter runs out.
    pub(super) fn count_and_branch(&mut self, condition: Condition) {
        let (label, done) = (self.branch_target(), self.code.new_dynamic_label());
        let asked = self.test(condition, false);
        self.jump_if(asked, done);
        let register = register_of(self.step.instruction.destination);
        let host = self.get(register, RDX);
        x64!(self.code; sub Rw(host), 1);
        self.set(register, Value::Host(host));
        x64!(self.code; jnc =>label);
        self.owed_cycles = 2;
        if condition == Condition::NEVER {
            self.owed_cycles += 2;
        } else {
            x64!(self.code; sub r14d, 2; =>done);
        }
    }

    pub(super) fn set_if(&mut self, condition: Condition) {
        if let Condition::ALWAYS | Condition::NEVER = condition {
            return self.overwrite(Value::Constant(-i32::from(condition == Condition::ALWAYS)));
        }
        let (asked, done) = (self.test(condition, false), self.code.new_dynamic_label());
        x64!(self.code; mov ecx, -1);
        self.jump_if(asked, done);
        x64!(self.code; xor ecx, ecx; =>done);
        if self.step.instruction.destination.in_memory().is_none() {
            // Setting a register takes two cycles more than clearing it.
            x64!(self.code; lea r14d, [r14 + rcx * 2]);
        }
        self.overwrite(Value::Host(RCX));
    }

    /// Puts the status register in `edx`.
    fn pack_status(&mut self) {
        x64!(self.code
            ; call =>self.routines.pack_flags
            ; mov rax, [BYTE rbx + SYSTEM]
            ; or dx, [rax]
        );
    }

    fn unpack_flags(&mut self) {
        x64!(self.code; call =>self.routines.unpack_flags);
        self.known = Known::default();
    }

    pub(super) fn store_status(&mut self) {
        self.pack_status();
        x64!(self.code; mov ecx, edx);
        self.overwrite(Value::Host(RCX));
    }

    /// Puts in `ecx` what the instruction makes of the status register.
    fn new_status(&mut self) {
        let operation = self.step.instruction.operation;
        self.source_in_rcx();
        if !matches!(operation, MoveToCcr | MoveToSr) {
            self.pack_status();
        }
        match operation {
            AndToCcr | AndToSr => x64!(self.code; and ecx, edx),
            OrToCcr | OrToSr => x64!(self.code; or ecx, edx),
            EorToCcr => x64!(self.code; xor ecx, edx),
            _ => {}
        }
    }

    pub(super) fn change_ccr(&mut self) {
        self.new_status();
        self.step_registers();
        self.unpack_flags();
    }

    pub(super) fn change_status(&mut self) {
        self.new_status();
        self.set_status();
    }

    /// From `ecx`. A change of mode, tracing, or an interrupt that gets through is for the interpreter.
    fn set_status(&mut self) {
        let interpreter = self.interpreter();
        x64!(self.code
            ; mov rax, [BYTE rbx + SYSTEM]
            ; test WORD [rax], SUPERVISOR
            ; jz =>interpreter
            ; mov edx, ecx
            ; and edx, SYSTEM_BITS
            ; cmp edx, HIGHEST_UNTRACED_SYSTEM
            ; ja =>interpreter
            ; cmp edx, [BYTE rbx + LOWEST_QUIET_SYSTEM]
            ; jb =>interpreter
            ; mov [rax], dx
        );
        self.step_registers();
        self.unpack_flags();
    }

    pub(super) fn return_from_exception(&mut self) {
        let stack = self.step.instruction.source.in_memory().expect("`rte` reads the stack");
        let (mask, target) = (self.watch_mask(stack, true, false), Ram::AfterRax(2));
        let status = self.ram_range(stack, 6, mask);
        self.check_watch(target, mask);
        self.load(Size::Long, RCX, target);
        self.check_target();
        x64!(self.code; mov [BYTE rbx + PC], ecx);
        self.load(Size::Word, RCX, status);
        self.set_status();
        x64!(self.code; mov ecx, [BYTE rbx + PC]);
        self.jump_to_rcx();
    }
}
