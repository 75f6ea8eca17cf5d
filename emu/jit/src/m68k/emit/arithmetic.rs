//! Sums, logic, products and single bits.

use super::Emitter;
use super::operands::{Value, register_of, sized};
use crate::m68k::Operation::*;
use crate::m68k::frame::SIGN_BIT;
use crate::m68k::plan::NZ;
use crate::m68k::{Instruction, Size};
use crate::x64::{RAX, RCX, x64};

impl Emitter<'_> {
    pub(super) fn logic(&mut self) {
        let Instruction { operation, size, .. } = self.step.instruction;
        let source = self.source();
        if operation == Clr {
            self.overwrite(Value::Constant(0));
            return self.set_logical_flags(size, Value::Constant(0));
        }
        let destination = self.destination();
        let host = destination.host;
        match operation {
            And => sized!(self.code, size; and host, source),
            Or => sized!(self.code, size; or host, source),
            Eor => sized!(self.code, size; xor host, source),
            Not => sized!(self.code, size; not host),
            Swap => x64!(self.code; rol Rd(host), 16),
            Ext if size == Size::Word => x64!(self.code; movsx Rw(host), Rb(host)),
            Ext => x64!(self.code; movsx Rd(host), Rw(host)),
            _ => {}
        }
        self.put_back(destination);
        self.set_logical_flags(size, Value::Host(host));
    }

    pub(super) fn sum(&mut self) {
        let Instruction { operation, size, .. } = self.step.instruction;
        let source = self.source();
        let destination = self.destination();
        let host = destination.host;
        match operation {
            Add => sized!(self.code, size; add host, source),
            Sub => sized!(self.code, size; sub host, source),
            Neg => sized!(self.code, size; neg host),
            _ => return self.compare(size, host, source),
        }
        self.put_back(destination);
        self.set_extend();
        self.set_sum_flags(size, host);
    }

    fn compare(&mut self, size: Size, host: u8, source: Value) {
        self.copy(RAX, Value::Host(host));
        sized!(self.code, size; sub RAX, source);
        self.set_sum_flags(size, RAX);
    }

    fn set_sum_flags(&mut self, size: Size, result: u8) {
        self.set_carry(true);
        self.set_result(size, Value::Host(result));
        self.known.in_host_flags = true;
    }

    /// One part of a longer sum, so Z can only be cleared.
    pub(super) fn extended_sum(&mut self) {
        let Instruction { operation, size, .. } = self.step.instruction;
        let source = self.source();
        let destination = self.destination();
        self.carry_from_extend();
        match operation {
            Addx => sized!(self.code, size; adc destination.host, source),
            _ => sized!(self.code, size; sbb destination.host, source),
        }
        self.put_back(destination);
        self.set_extend();
        self.set_carry(true);
        if self.is_live(NZ) {
            x64!(self.code; mov eax, r13d);
            self.set_result(size, Value::Host(destination.host));
            x64!(self.code; or r13, rax);
        }
        self.forget_result();
    }

    pub(super) fn address_sum(&mut self) {
        let Instruction { operation, destination: register, .. } = self.step.instruction;
        let source = self.widened_source();
        if let (Adda | Suba, Value::Constant(amount)) = (operation, source) {
            let amount = if operation == Adda { amount } else { amount.wrapping_neg() };
            return self.add_to(register_of(register), amount);
        }
        let destination = self.destination();
        match operation {
            Adda => sized!(self.code, Size::Long; add destination.host, source),
            Suba => sized!(self.code, Size::Long; sub destination.host, source),
            _ => self.compare(Size::Long, destination.host, source),
        }
        self.put_back(destination);
    }

    /// The multiplier takes two cycles for each 1 in the source or, if signed, each change of bit.
    pub(super) fn multiply(&mut self) {
        self.source_in_rcx();
        let destination = self.destination();
        let host = destination.host;
        if self.step.instruction.operation == Mulu {
            x64!(self.code; movzx ecx, cx; movzx Rd(host), Rw(host); popcnt eax, ecx);
        } else {
            x64!(self.code
                ; movsx ecx, cx
                ; movsx Rd(host), Rw(host)
                ; lea eax, [rcx + rcx]
                ; xor eax, ecx
                ; movzx eax, ax
                ; popcnt eax, eax
            );
        }
        x64!(self.code; imul Rd(host), ecx; sub r14d, eax; sub r14d, eax);
        self.put_back(destination);
        self.set_logical_flags(Size::Long, Value::Host(host));
    }

    pub(super) fn bit(&mut self) {
        let Instruction { operation, size, .. } = self.step.instruction;
        let last_bit = 8 * size as i32 - 1;
        let number = self.source();
        let destination = self.destination();
        let host = destination.host;
        let mask = match number {
            Value::Constant(number) => Value::Constant(1 << (number & last_bit)),
            Value::Host(_) => {
                self.copy(RCX, number);
                x64!(self.code; and ecx, last_bit);
                if operation != Btst && size == Size::Long {
                    // A bit of the upper word takes two cycles more.
                    x64!(self.code; mov eax, ecx; shr eax, 4; sub r14d, eax; sub r14d, eax);
                }
                x64!(self.code; push rax; xor eax, eax; bts eax, ecx; mov ecx, eax; pop rax);
                Value::Host(RCX)
            }
        };
        if self.is_live(NZ) {
            // Z is the lower half of the result, and N must stay.
            x64!(self.code; and r13, [BYTE rbx + SIGN_BIT]);
            if operation == Btst {
                self.copy(RAX, mask);
                x64!(self.code; and eax, Rd(host); or r13, rax);
            } else {
                sized!(self.code, Size::Long; test host, mask);
                x64!(self.code; setnz r13b);
            }
        }
        self.forget_result();
        match operation {
            Bchg => sized!(self.code, Size::Long; xor host, mask),
            Bset => sized!(self.code, Size::Long; or host, mask),
            Bclr => {
                sized!(self.code, Size::Long; or host, mask);
                sized!(self.code, Size::Long; xor host, mask);
            }
            _ => {}
        }
        self.put_back(destination);
    }
}
