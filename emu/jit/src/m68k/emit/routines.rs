//! The code that instructions share, and the ways in and out.

use std::mem::offset_of;

use dynasmrt::{AssemblyOffset, DynamicLabel, DynasmApi};

use super::operands::{PINNED, slot};
use crate::m68k::Flags;
use crate::m68k::frame::*;
use crate::x64::{Assembler, x64};

const RESULT_IN_FLAGS: i8 = offset_of!(Flags, result) as i8;
/// Where V, C and X are in the frame and in [`Flags`].
const FLAG_BYTES: [(i8, i8); 3] = [
    (OVERFLOW, offset_of!(Flags, overflow) as i8),
    (CARRY, offset_of!(Flags, carry) as i8),
    (EXTEND, offset_of!(Flags, extend) as i8),
];

#[derive(Clone, Copy)]
pub(super) struct Routines {
    /// Jumped to, with the program counter in `ecx`.
    pub(super) uncompiled: DynamicLabel,
    pub(super) declined: DynamicLabel,
    /// Interprets the site at offset `ecx`. If it returns zero, `interpreted` must be jumped to.
    pub(super) interpret: DynamicLabel,
    pub(super) interpreted: DynamicLabel,
    /// Writes `ecx` to the port at `eax` for the site at offset `edx`, and keeps `ecx`. Returns with the
    /// sign set if that is refused, and zero if compiled code must stop after the instruction.
    pub(super) write_port: DynamicLabel,
    /// Gives the host the 68000's N, Z, V and C. Changes `rax` and `rdx`, as do the next two.
    pub(super) set_host_flags: DynamicLabel,
    /// Puts the condition codes in `edx`.
    pub(super) pack_flags: DynamicLabel,
    /// Takes them from `ecx`.
    pub(super) unpack_flags: DynamicLabel,
}

impl Routines {
    pub(super) fn new(code: &mut Assembler) -> Self {
        let mut label = || code.new_dynamic_label();
        Self {
            uncompiled: label(),
            declined: label(),
            interpret: label(),
            interpreted: label(),
            write_port: label(),
            set_host_flags: label(),
            pack_flags: label(),
            unpack_flags: label(),
        }
    }

    /// Returns the way in.
    pub(super) fn emit(self, code: &mut Assembler, sites: &[Site]) -> AssemblyOffset {
        // Code that runs off the end would be a fault of the compiler.
        x64!(code; ud2; .align 16);
        let enter = code.offset();
        x64!(code; push rbx; push rbp; push r12; push r13; push r14; push r15);
        x64!(code; mov rbx, rdi; mov rcx, rsi);
        load_state(code);
        x64!(code
            ; jmp rcx

            ; =>self.declined
            ; mov edx, EXIT_DECLINED as i32
            ; jmp >save
            ; =>self.uncompiled
            ; mov edx, EXIT_UNCOMPILED as i32
            ; save:
            ; mov [BYTE rbx + PC], ecx
        );
        save_state(code);
        x64!(code
            ; mov eax, edx
            ; leave:
            ; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx
            ; ret
            ; =>self.interpreted
            ; mov eax, EXIT_INTERPRETED as i32
            ; jmp <leave

            // Six registers and two return addresses leave the stack aligned for a call.
            ; =>self.interpret
        );
        save_state(code);
        x64!(code
            ; mov rdi, rbx
            ; mov rsi, QWORD sites.as_ptr().expose_provenance() as i64
            ; add rsi, rcx
            ; call QWORD [BYTE rbx + INTERPRET]
            ; test al, al
            ; jz >done
        );
        load_state(code);
        x64!(code
            ; done:
            ; ret

            ; =>self.write_port
            ; push rcx; push rcx; push rsi; push rdi; push r8; push r9; push r10; push r11
            ; mov [BYTE rbx + BUDGET], r14d
            ; mov rdi, rbx
            ; mov rsi, QWORD sites.as_ptr().expose_provenance() as i64
            ; add rsi, rdx
            ; mov edx, eax
            ; call QWORD [BYTE rbx + WRITE_PORT]
            ; pop r11; pop r10; pop r9; pop r8; pop rdi; pop rsi; pop rcx; pop rcx
            ; mov rbp, [BYTE rbx + REGISTERS]
            ; mov r15, [BYTE rbx + RAM]
            ; mov r14d, [BYTE rbx + BUDGET]
            ; test eax, eax
            ; ret
        );
        self.emit_flag_routines(code);
        enter
    }

    fn emit_flag_routines(self, code: &mut Assembler) {
        x64!(code
            ; =>self.set_host_flags
            ; mov rax, r13
            ; shr rax, 63
            ; test r13d, r13d
            ; setz dl
            ; lea eax, [rdx + rax * 2]
            ; shl al, 6
            ; or al, [BYTE rbx + CARRY]
            ; mov ah, al
            ; mov al, [BYTE rbx + OVERFLOW]
            ; add al, 0x7F
            ; sahf
            ; ret

            ; =>self.pack_flags
            ; movzx edx, BYTE [BYTE rbx + EXTEND]
            ; bt r13, 63
            ; adc edx, edx
            ; cmp r13d, 1
            ; adc edx, edx
            ; add edx, edx
            ; or dl, [BYTE rbx + OVERFLOW]
            ; add edx, edx
            ; or dl, [BYTE rbx + CARRY]
            ; ret

            ; =>self.unpack_flags
            ; test cl, 0x01
            ; setnz BYTE [BYTE rbx + CARRY]
            ; test cl, 0x02
            ; setnz BYTE [BYTE rbx + OVERFLOW]
            ; test cl, 0x10
            ; setnz BYTE [BYTE rbx + EXTEND]
            ; mov r13d, ecx
            ; shr r13d, 3
            ; shl r13, 63
            ; mov eax, ecx
            ; not eax
            ; and eax, 0x04
            ; or r13, rax
            ; ret
        );
    }
}

/// Keeps `rcx` and the host's flags.
fn load_state(code: &mut Assembler) {
    x64!(code
        ; mov rbp, [BYTE rbx + REGISTERS]
        ; mov r15, [BYTE rbx + RAM]
        ; mov r14d, [BYTE rbx + BUDGET]
        ; mov rdx, [BYTE rbx + FLAGS]
        ; mov r13, [BYTE rdx + RESULT_IN_FLAGS]
    );
    for (in_frame, in_flags) in FLAG_BYTES {
        x64!(code; movzx eax, BYTE [BYTE rdx + in_flags]; mov [BYTE rbx + in_frame], al);
    }
    for (register, host) in PINNED {
        x64!(code; mov Rd(host), [BYTE rbp + slot(register)]);
    }
}

/// Keeps `rcx` and `rdx`.
fn save_state(code: &mut Assembler) {
    for (register, host) in PINNED {
        x64!(code; mov [BYTE rbp + slot(register)], Rd(host));
    }
    x64!(code
        ; mov [BYTE rbx + BUDGET], r14d
        ; mov rsi, [BYTE rbx + FLAGS]
        ; mov [BYTE rsi + RESULT_IN_FLAGS], r13
    );
    for (in_frame, in_flags) in FLAG_BYTES {
        x64!(code; movzx eax, BYTE [BYTE rbx + in_frame]; mov [BYTE rsi + in_flags], al);
    }
}
