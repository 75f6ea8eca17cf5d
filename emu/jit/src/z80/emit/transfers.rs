//! The instructions that move data.

use std::ops::Range;

use super::Emitter;
use super::operands::host;
use crate::x64::{RAX, RCX, RDX, x64};
use crate::z80::Previous;
use crate::z80::frame::{SHADOWS, WZ};
use crate::z80::instruction::*;
use crate::z80::plan::CYCLE;

impl Emitter<'_> {
    pub(super) fn load(&mut self, to: Byte, from: Byte) {
        let value = self.get(from);
        self.set(to, value);
    }

    pub(super) fn load_word(&mut self, pair: Pair, value: Number) {
        self.get_word(RCX, value);
        self.set_pair(pair);
    }

    pub(super) fn read_word(&mut self, pair: Pair, address: Number) {
        self.locate_word(address);
        x64!(self.code; movzx ecx, WORD [r10 + rax]);
        self.set_pair(pair);
    }

    pub(super) fn write_word(&mut self, address: Number, pair: Pair) {
        self.locate_word(address);
        self.get_pair(RCX, pair);
        x64!(self.code; mov [r10 + rax], cx);
    }

    pub(super) fn load_stack_pointer(&mut self, pair: Pair) {
        self.get_pair(RCX, pair);
        self.set_pair(Pair::Sp);
    }

    pub(super) fn push_pair(&mut self, pair: Pair) {
        self.get_pair(RCX, pair);
        self.push();
    }

    pub(super) fn pop_pair(&mut self, pair: Pair) {
        self.pop();
        self.set_pair(pair);
    }

    pub(super) fn swap_with_shadows(&mut self, registers: Range<u8>) {
        for register in registers {
            let (host, shadow) = (host(register), SHADOWS + register as i8);
            x64!(self.code
                ; movzx eax, BYTE [BYTE rbx + shadow]
                ; mov [BYTE rbx + shadow], Rb(host)
                ; mov Rd(host), eax
            );
        }
    }

    pub(super) fn swap_de_and_hl(&mut self) {
        x64!(self.code; xchg r8d, r14d; xchg r9d, r15d);
    }

    /// Mega PCM 2 fills its buffer from the cartridge with these.
    pub(super) fn copy(&mut self, repeats: bool) {
        // A read of a device cannot be taken back, so the write must not fail.
        self.get_pair(RDX, DE);
        self.check_ram(RDX, 1);
        self.read(Address::Pair(HL));
        self.get_pair(RAX, DE);
        x64!(self.code; mov [r10 + rax], cl);
        self.count_word(HL, false);
        self.count_word(DE, false);
        self.count_word(BC, true);
        if self.needs_flags() {
            // The undocumented flags are bits 3 and 1 of the byte plus A.
            x64!(self.code
                ; and r13d, (SIGN | ZERO | CARRY).into()
                ; add ecx, r12d
                ; and ecx, 0x0A
                ; imul ecx, ecx, 0x11
                ; and ecx, XY.into()
                ; or r13d, ecx
                ; xor eax, eax
                ; mov ecx, esi
                ; or ecx, edi
                ; setnz al
                ; lea r13d, [r13 + rax * 4]
            );
        }
        if repeats {
            // Stepping back leaks the address into them instead.
            let (pc, done) = (self.step.instruction.pc, self.code.new_dynamic_label());
            x64!(self.code
                ; jz =>done
                ; and r13d, (!XY).into()
                ; or r13d, ((pc >> 8) as u8 & XY).into()
                ; mov WORD [BYTE rbx + WZ], pc as i16 + 1
                ; sub rbp, 5 * CYCLE
            );
            self.record_previous(Previous::SetFlags);
            self.jump(pc);
            x64!(self.code; =>done);
        }
    }
}
