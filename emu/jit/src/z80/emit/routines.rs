//! The ways in and out, and to the devices.

use dynasmrt::{AssemblyOffset, DynamicLabel, DynasmApi};

use super::operands::HOSTS;
use crate::x64::{Assembler, x64};
use crate::z80::frame::*;
use crate::z80::plan::CYCLE;

#[derive(Clone, Copy)]
pub(super) struct Routines {
    /// Jumped to, with a [`Departure`] in `rcx`.
    pub(super) leave: DynamicLabel,
    /// Reads `ecx` from the address in `eax`, at a time that is `edx` before the budget's. Sets the
    /// sign flag if that is declined.
    pub(super) read: DynamicLabel,
    /// The same for writing `cl`.
    pub(super) write: DynamicLabel,
}

impl Routines {
    pub(super) fn new(code: &mut Assembler) -> Self {
        Self {
            leave: code.new_dynamic_label(),
            read: code.new_dynamic_label(),
            write: code.new_dynamic_label(),
        }
    }

    /// Returns the way in.
    pub(super) fn emit(self, code: &mut Assembler) -> AssemblyOffset {
        let enter = code.offset();
        x64!(code
            ; push rbx; push rbp; push r12; push r13; push r14; push r15
            ; mov rbx, rdi
            ; mov rax, rsi
            ; mov rbp, [BYTE rbx + BUDGET]
            ; mov r10, [BYTE rbx + RAM]
            ; mov r11, [BYTE rbx + FLAG_TABLES]
        );
        for (offset, host) in (BYTES..).zip(HOSTS) {
            x64!(code; movzx Rd(host), BYTE [BYTE rbx + offset]);
        }
        x64!(code; jmp rax; =>self.leave);
        for (offset, host) in (BYTES..).zip(HOSTS) {
            x64!(code; mov [BYTE rbx + offset], Rb(host));
        }
        x64!(code
            ; mov [BYTE rbx + BUDGET], rbp
            ; mov rax, rcx
            ; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx
            ; ret
        );
        for (label, function) in [(self.read, READ), (self.write, WRITE)] {
            // Ten registers and two return addresses leave the stack aligned for a call.
            x64!(code
                ; =>label
                ; push rsi; push rdi; push r8; push r9
                ; mov rdi, rbx
                ; movzx esi, ax
                ; lea rax, [rbp + rdx]
                ; movzx edx, cl
                ; mov rcx, rax
                ; mov r8, rbp
                ; call QWORD [BYTE rbx + function]
                ; pop r9; pop r8; pop rdi; pop rsi
                ; mov r10, [BYTE rbx + RAM]
                ; mov r11, [BYTE rbx + FLAG_TABLES]
                ; movzx ecx, al
                ; sar rax, 8
                ; js >declined
                ; shl rax, CYCLE.ilog2() as i8
                ; sub rbp, rax
                ; xor eax, eax
                ; declined:
                ; ret
            );
        }
        enter
    }
}
