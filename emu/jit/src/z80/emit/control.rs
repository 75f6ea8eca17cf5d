//! Jumps, calls and returns.

use dynasmrt::DynamicLabel;

use super::{Emitter, Stub};
use crate::x64::{RCX, x64};
use crate::z80::frame::{Departure, ENTRIES, INTERRUPTS_ENABLED, PATIENCE, WZ};
use crate::z80::instruction::{CARRY, Condition, PARITY, Pair, SIGN, ZERO};
use crate::z80::plan::{self, CYCLE};
use crate::z80::{Exit, Previous, RAM_BYTES};

// What going somewhere adds to an instruction's time.
const RELATIVE_JUMP_CYCLES: i32 = 5;
const CALL_CYCLES: i32 = 7;
const RETURN_CYCLES: i32 = 6;

fn after_jump(pc: u16, exit: Exit) -> Departure {
    Departure { pc, exit, previous: Previous::Ordinary, unused: 0 }
}

impl Emitter<'_> {
    pub(super) fn enable_interrupts(&mut self, enabled: bool) {
        x64!(self.code; mov WORD [BYTE rbx + INTERRUPTS_ENABLED], 0x0101 * i16::from(enabled));
    }

    pub(super) fn jump(&mut self, pc: u16) {
        match self.label_of(pc) {
            Some(label) => x64!(self.code; jmp =>label),
            None => self.depart(after_jump(pc, Exit::Uncompiled)),
        }
    }

    /// The address is also all of the [`Departure`], should there be no code.
    fn jump_to_ecx(&mut self) {
        self.record_previous(Previous::Ordinary);
        x64!(self.code
            ; cmp ecx, RAM_BYTES as i32
            ; jae =>self.routines.leave
            ; mov rax, [BYTE rbx + ENTRIES]
            ; mov rax, [rax + rcx * 8]
            ; test rax, rax
            ; jz =>self.routines.leave
            ; jmp rax
        );
    }

    pub(super) fn jump_to_pair(&mut self, pair: Pair) {
        self.get_pair(RCX, pair);
        self.jump_to_ecx();
    }

    /// Emits code that is skipped unless the condition holds.
    fn only_if(&mut self, condition: Option<Condition>, emit: impl FnOnce(&mut Self)) {
        let past = self.code.new_dynamic_label();
        if let Some(Condition(number)) = condition {
            let flag = [ZERO, CARRY, PARITY, SIGN][usize::from(number >> 1)];
            x64!(self.code; test r13b, flag as i8);
            self.jump_if_zero_is(number & 1 != 0, past);
        }
        emit(self);
        x64!(self.code; =>past);
    }

    fn jump_if_zero_is(&mut self, is_set: bool, label: DynamicLabel) {
        match is_set {
            true => x64!(self.code; jz =>label),
            false => x64!(self.code; jnz =>label),
        }
    }

    pub(super) fn latch(&mut self, address: u16) {
        x64!(self.code; mov WORD [BYTE rbx + WZ], address as i16);
    }

    fn spend(&mut self, cycles: i32) {
        x64!(self.code; sub rbp, cycles * CYCLE);
    }

    pub(super) fn branch(&mut self, condition: Option<Condition>, target: u16, is_relative: bool) {
        if !is_relative {
            self.latch(target);
        }
        self.only_if(condition, |this| {
            if is_relative {
                this.latch(target);
                this.spend(RELATIVE_JUMP_CYCLES);
            }
            if this.step.may_close_waiting_loop {
                let waiting = this.stub(Stub::Leave(after_jump(target, Exit::Waiting)));
                x64!(this.code; dec BYTE [BYTE rbx + PATIENCE]; jz =>waiting);
            }
            this.jump(target);
        });
    }

    pub(super) fn count_and_branch(&mut self, target: u16) {
        if target == self.step.instruction.pc {
            return self.delay();
        }
        let past = self.code.new_dynamic_label();
        x64!(self.code; dec sil; jz =>past);
        self.latch(target);
        self.spend(RELATIVE_JUMP_CYCLES);
        self.jump(target);
        x64!(self.code; =>past);
    }

    /// All rounds of a DJNZ to itself, which is the delay between two samples in most drivers.
    fn delay(&mut self) {
        let (near_limit, past) = (self.leave(Exit::NearLimit), self.code.new_dynamic_label());
        let round = plan::time_of(&self.step.instruction) + RELATIVE_JUMP_CYCLES * CYCLE;
        x64!(self.code
            ; lea eax, [rsi - 1]
            ; and eax, 0xFF
            ; jz =>past
            ; imul eax, eax, round
            ; cmp rbp, rax
            ; jl =>near_limit
            ; sub rbp, rax
        );
        self.latch(self.step.instruction.pc);
        x64!(self.code; =>past; xor esi, esi);
    }

    pub(super) fn call(&mut self, condition: Option<Condition>, target: u16) {
        self.only_if(condition, |this| {
            x64!(this.code; mov ecx, this.step.instruction.next_pc.into());
            this.push();
            this.latch(target);
            this.spend(CALL_CYCLES);
            this.jump(target);
        });
        self.latch(target);
    }

    pub(super) fn return_(&mut self, condition: Option<Condition>) {
        self.only_if(condition, |this| {
            this.pop();
            x64!(this.code; mov [BYTE rbx + WZ], cx);
            this.spend(RETURN_CYCLES);
            this.jump_to_ecx();
        });
    }
}
