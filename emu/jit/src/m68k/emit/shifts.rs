//! Shifts and rotations of a data register.

use super::Emitter;
use super::operands::{Value, sized};
use crate::m68k::Operation::*;
use crate::m68k::frame::OVERFLOW;
use crate::m68k::plan::{VC, X};
use crate::m68k::{Instruction, Size};
use crate::x64::{RAX, RCX, x64};

impl Emitter<'_> {
    pub(super) fn shift(&mut self) {
        let Instruction { operation, size, .. } = self.step.instruction;
        let count = self.source();
        if let Value::Host(_) = count {
            self.copy(RCX, count);
            x64!(self.code; and ecx, 63);
            if matches!(operation, Rol | Ror) {
                // The host would take 32 for none.
                let interpreter = self.interpreter();
                x64!(self.code; test cl, 32; jnz =>interpreter);
            }
            x64!(self.code; sub r14d, ecx; sub r14d, ecx);
        }
        let destination = self.destination();
        match count {
            Value::Constant(count) => self.shift_by_constant(destination.host, count as i8),
            Value::Host(_) => self.shift_by_rcx(destination.host),
        }
        self.put_back(destination);
        self.set_result(size, Value::Host(destination.host));
    }

    fn shift_by_constant(&mut self, host: u8, count: i8) {
        let Instruction { operation, size, .. } = self.step.instruction;
        let needs_overflow = operation == Asl && self.is_live(VC);
        match operation {
            Asl if needs_overflow => self.copy(RAX, Value::Host(host)),
            Roxl | Roxr => self.carry_from_extend(),
            _ => {}
        }
        match operation {
            Asl | Lsl => sized!(self.code, size; shl host; count),
            Asr => sized!(self.code, size; sar host; count),
            Lsr => sized!(self.code, size; shr host; count),
            Rol => sized!(self.code, size; rol host; count),
            Ror => sized!(self.code, size; ror host; count),
            Roxl => sized!(self.code, size; rcl host; count),
            _ => sized!(self.code, size; rcr host; count),
        }
        self.set_carry(false);
        if !matches!(operation, Rol | Ror) {
            self.set_extend();
        }
        if needs_overflow {
            // The sign changed on the way if the same as a product overflows.
            x64!(self.code
                ; shl eax, 32 - 8 * size as i8
                ; imul eax, eax, 1 << count
                ; seto BYTE [BYTE rbx + OVERFLOW]
            );
        }
    }

    /// Shifts work in 64 bits, where the host takes every count up to 63. A count of zero leaves its
    /// flags alone, so they are cleared before.
    fn shift_by_rcx(&mut self, host: u8) {
        let Instruction { operation, size, .. } = self.step.instruction;
        let unused_bits = 64 - 8 * size as i8;
        match (operation, size) {
            (Rol | Ror, _) => {}
            (Lsr, Size::Byte) => x64!(self.code; movzx eax, Rb(host)),
            (Lsr, Size::Word) => x64!(self.code; movzx eax, Rw(host)),
            (Lsr, Size::Long) => x64!(self.code; mov eax, Rd(host)),
            (Asr, _) => self.sign_extend(size, RAX, host),
            _ => x64!(self.code; mov eax, Rd(host); shl rax, unused_bits),
        }
        let needs_overflow = operation == Asl && self.is_live(VC);
        if needs_overflow {
            x64!(self.code; push rax);
        }
        x64!(self.code; test ecx, ecx);
        match operation {
            Asl | Lsl => x64!(self.code; shl rax, cl),
            Asr => x64!(self.code; sar rax, cl),
            Lsr => x64!(self.code; shr rax, cl),
            Rol => sized!(self.code, size; rol host; cl),
            _ => sized!(self.code, size; ror host; cl),
        }
        self.set_carry(false);
        if matches!(operation, Rol | Ror) {
            return;
        }
        if self.is_live(X) {
            let unshifted = self.code.new_dynamic_label();
            x64!(self.code; jrcxz =>unshifted);
            self.set_extend();
            x64!(self.code; =>unshifted);
        }
        if needs_overflow {
            // The sign changed on the way if shifting back does not restore the value.
            x64!(self.code
                ; push rax
                ; sar rax, cl
                ; cmp rax, [rsp + 8]
                ; setnz BYTE [BYTE rbx + OVERFLOW]
                ; pop rax
                ; pop rcx
            );
        }
        if matches!(operation, Asl | Lsl) {
            x64!(self.code; shr rax, unused_bits);
        }
        sized!(self.code, size; mov host, Value::Host(RAX));
    }
}
