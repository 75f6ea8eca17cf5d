//! Arithmetic and logic. The host's `lahf` gives S, Z, H and C in the Z80's own places.

use super::Emitter;
use super::operands::slot;
use crate::x64::{RAX, RCX, x64};
use crate::z80::Previous;
use crate::z80::frame::{DECREMENTED, INCREMENTED, LOGIC, WZ};
use crate::z80::instruction::*;

const HOST_OF_A: u8 = 12;
const HOST_OF_H: u8 = 14;

impl Emitter<'_> {
    pub(super) fn needs_flags(&self) -> bool {
        self.step.instruction.flags().1 & self.step.live_flags != 0
    }

    /// Follows the host's own sum, and takes the undocumented flags from the register `leaked`.
    fn set_sum_flags(&mut self, subtract: bool, leaked: u8) {
        if self.needs_flags() {
            x64!(self.code
                ; lahf
                ; seto al
                ; movzx edx, ah
                ; and edx, (SIGN | ZERO | HALF | CARRY).into()
                ; movzx eax, al
                ; lea r13d, [rdx + rax * 4 + i32::from(subtract) * i32::from(SUBTRACT)]
                ; mov eax, Rd(leaked)
                ; and eax, BYTE XY as i8
                ; or r13d, eax
            );
        }
    }

    /// Puts the flags of a result in `edx`.
    fn look_up(&mut self, table: i32, result: u8) {
        x64!(self.code; movzx edx, Rb(result); movzx edx, BYTE [r11 + rdx + table]);
    }

    pub(super) fn accumulate(&mut self, operation: u8, byte: Byte) {
        let value = self.get(byte);
        match operation {
            0 => x64!(self.code; add r12b, Rb(value)),
            1 => x64!(self.code; bt r13d, 0; adc r12b, Rb(value)),
            2 => x64!(self.code; sub r12b, Rb(value)),
            3 => x64!(self.code; bt r13d, 0; sbb r12b, Rb(value)),
            4 => x64!(self.code; and r12d, Rd(value)),
            5 => x64!(self.code; xor r12d, Rd(value)),
            6 => x64!(self.code; or r12d, Rd(value)),
            _ => x64!(self.code; cmp r12b, Rb(value)),
        }
        match operation {
            ..4 => self.set_sum_flags(operation >= 2, HOST_OF_A),
            7 => self.set_sum_flags(true, value),
            _ if self.needs_flags() => {
                self.look_up(LOGIC, HOST_OF_A);
                x64!(self.code; lea r13d, [rdx + i32::from(operation == 4) * i32::from(HALF)]);
            }
            _ => {}
        }
    }

    pub(super) fn negate(&mut self) {
        x64!(self.code; neg r12b);
        self.set_sum_flags(true, HOST_OF_A);
    }

    pub(super) fn count(&mut self, byte: Byte, down: bool) {
        self.update(byte, |this, value| {
            x64!(this.code; add Rb(value), if down { -1 } else { 1 });
            if this.needs_flags() {
                this.look_up(if down { DECREMENTED } else { INCREMENTED }, value);
                x64!(this.code; and r13d, BYTE CARRY as i8; or r13d, edx);
            }
        });
    }

    /// Leaves the bit that falls out in the host's carry.
    fn shift_register(&mut self, operation: u8, value: u8) {
        match operation {
            0 => x64!(self.code; rol Rb(value), 1),
            1 => x64!(self.code; ror Rb(value), 1),
            2 => x64!(self.code; bt r13d, 0; adc Rb(value), Rb(value)),
            3 => x64!(self.code; bt r13d, 0; rcr Rb(value), 1),
            4 => x64!(self.code; add Rb(value), Rb(value)),
            5 => x64!(self.code; sar Rb(value), 1),
            6 => x64!(self.code; stc; adc Rb(value), Rb(value)),
            _ => x64!(self.code; shr Rb(value), 1),
        }
    }

    pub(super) fn shift(&mut self, operation: u8, byte: Byte) {
        self.update(byte, |this, value| {
            this.shift_register(operation, value);
            if this.needs_flags() {
                this.look_up(LOGIC, value);
                x64!(this.code; adc edx, 0; mov r13d, edx);
            }
        });
    }

    pub(super) fn rotate_a(&mut self, operation: u8) {
        self.shift_register(operation, HOST_OF_A);
        if self.needs_flags() {
            x64!(self.code; setc dl; mov eax, r12d; and eax, BYTE XY as i8; or al, dl);
            self.keep_sign_zero_parity();
        }
    }

    /// Takes the other flags from `eax`.
    fn keep_sign_zero_parity(&mut self) {
        x64!(self.code; and r13d, SIGN_ZERO_PARITY.into(); or r13d, eax);
    }

    pub(super) fn test_bit(&mut self, bit: u8, byte: Byte) {
        let value = self.get(byte);
        if !self.needs_flags() {
            return;
        }
        x64!(self.code; mov eax, Rd(value); and eax, 1 << bit);
        self.look_up(LOGIC, RAX);
        match byte {
            Byte::Memory(_) => x64!(self.code; movzx eax, BYTE [BYTE rbx + WZ + 1]),
            _ => x64!(self.code; mov eax, Rd(value)),
        }
        x64!(self.code
            ; and edx, (!XY).into()
            ; and eax, BYTE XY as i8
            ; and r13d, BYTE CARRY as i8
            ; or eax, edx
            ; lea r13d, [r13 + rax + i32::from(HALF)]
        );
    }

    pub(super) fn change_bit(&mut self, bit: u8, byte: Byte, set: bool) {
        self.update(byte, |this, value| match set {
            true => x64!(this.code; or Rd(value), 1 << bit),
            false => x64!(this.code; and Rd(value), !(1 << bit)),
        });
    }

    pub(super) fn complement(&mut self) {
        x64!(self.code
            ; not r12b
            ; mov eax, r12d
            ; and eax, BYTE XY as i8
            ; and r13d, (!XY).into()
            ; or r13d, eax
            ; or r13d, (HALF | SUBTRACT).into()
        );
    }

    /// SCF or CCF. The undocumented flags keep their set bits unless the last instruction computed them.
    pub(super) fn force_carry(&mut self, flips: bool) {
        x64!(self.code; mov eax, r12d);
        if self.step.previous != Previous::SetFlags {
            x64!(self.code; or eax, r13d);
        }
        x64!(self.code; and eax, BYTE XY as i8; inc eax);
        if flips {
            // A carry that was set becomes the half carry.
            x64!(self.code; lea edx, [rax + i32::from(HALF - CARRY)]; test r13b, CARRY as i8; cmovnz eax, edx);
        }
        self.keep_sign_zero_parity();
    }

    pub(super) fn count_word(&mut self, pair: Pair, down: bool) {
        match (slot(pair), down) {
            (Ok(slot), false) => x64!(self.code; inc WORD [BYTE rbx + slot]),
            (Ok(slot), true) => x64!(self.code; dec WORD [BYTE rbx + slot]),
            (Err((high, low)), false) => x64!(self.code; add Rb(low), 1; adc Rb(high), 0),
            (Err((high, low)), true) => x64!(self.code; sub Rb(low), 1; sbb Rb(high), 0),
        }
    }

    /// Puts the sum's left side in `ecx`, one more in the latch, and its right side in `eax`.
    fn begin_word_sum(&mut self, left: Pair, right: Pair) {
        self.get_pair(RCX, left);
        self.get_pair(RAX, right);
        x64!(self.code; lea edx, [rcx + 1]; mov [BYTE rbx + WZ], dx);
    }

    pub(super) fn add_word(&mut self, to: Pair, pair: Pair) {
        self.begin_word_sum(to, pair);
        x64!(self.code; mov edx, eax; xor eax, ecx; add ecx, edx);
        if self.needs_flags() {
            // Each bit of `eax` becomes the carry into that bit.
            x64!(self.code
                ; xor eax, ecx
                ; shr eax, 8
                ; and eax, BYTE HALF as i8
                ; movzx edx, ch
                ; and edx, BYTE XY as i8
                ; bt ecx, 16
                ; adc eax, edx
            );
            self.keep_sign_zero_parity();
        }
        self.set_pair(to);
    }

    pub(super) fn sum_with_carry(&mut self, pair: Pair, subtract: bool) {
        self.begin_word_sum(HL, pair);
        x64!(self.code; movzx ecx, ah; bt r13d, 0);
        match subtract {
            true => x64!(self.code; sbb r15b, al; sbb r14b, cl),
            false => x64!(self.code; adc r15b, al; adc r14b, cl),
        }
        self.set_sum_flags(subtract, HOST_OF_H);
        if self.needs_flags() {
            // Z is for both bytes.
            x64!(self.code; mov eax, r13d; and eax, (!ZERO).into(); test r15d, r15d; cmovnz r13d, eax);
        }
    }
}
