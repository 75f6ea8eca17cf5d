//! Setting and testing the condition codes. The host's N, Z, V and C mean what the 68000's do.

use dynasmrt::DynamicLabel;

use super::Emitter;
use super::operands::Value;
use crate::m68k::frame::{CARRY, EXTEND, OVERFLOW};
use crate::m68k::plan::{self, NZ, VC, X};
use crate::m68k::{Condition, Size};
use crate::x64::x64;

const R13: u8 = 13;

/// What the code so far says about the flags.
#[derive(Clone, Copy, Default)]
pub(super) struct Known {
    /// The frame holds zeros for V and C.
    vc_clear: bool,
    /// `r13` is a number whose own sign and zero are N and Z.
    result_is_number: bool,
    /// The host's flags are the 68000's.
    pub(super) in_host_flags: bool,
}

impl Emitter<'_> {
    pub(super) fn is_live(&self, flags: u8) -> bool {
        self.step.live_flags & flags != 0
    }

    /// Sets N and Z. Keeps the host's flags, as do the next four.
    pub(super) fn set_result(&mut self, size: Size, result: Value) {
        self.known.result_is_number = self.is_live(NZ);
        match result {
            _ if !self.is_live(NZ) => {}
            Value::Host(host) => self.sign_extend(size, R13, host),
            Value::Constant(value) => {
                let unused_bits = 32 - 8 * size as u32;
                x64!(self.code; mov r13, DWORD value << unused_bits >> unused_bits);
            }
        }
    }

    pub(super) fn set_logical_flags(&mut self, size: Size, result: Value) {
        self.set_result(size, result);
        if self.is_live(VC) && !std::mem::replace(&mut self.known.vc_clear, true) {
            x64!(self.code; mov WORD [BYTE rbx + OVERFLOW], 0);
        }
    }

    /// The same whether or not they are needed, for code that is about to return.
    pub(super) fn set_all_logical_flags(&mut self, size: Size, result: u8) {
        self.sign_extend(size, R13, result);
        x64!(self.code; mov WORD [BYTE rbx + OVERFLOW], 0);
    }

    /// Takes C from the host, and V too or else clears it.
    pub(super) fn set_carry(&mut self, has_overflow: bool) {
        if self.is_live(VC) {
            if has_overflow {
                x64!(self.code; seto BYTE [BYTE rbx + OVERFLOW]);
            } else if !self.known.vc_clear {
                x64!(self.code; mov BYTE [BYTE rbx + OVERFLOW], 0);
            }
            x64!(self.code; setc BYTE [BYTE rbx + CARRY]);
        }
        // The interpreter stores even flags that nothing needs.
        self.known.vc_clear &=
            !self.is_live(VC) && !plan::may_be_interpreted(self.step, self.target);
    }

    pub(super) fn set_extend(&mut self) {
        if self.is_live(X) {
            x64!(self.code; setc BYTE [BYTE rbx + EXTEND]);
        }
    }

    /// Follows code that has set Z apart from N.
    pub(super) fn forget_result(&mut self) {
        self.known.result_is_number = false;
    }

    pub(super) fn carry_from_extend(&mut self) {
        x64!(self.code; cmp BYTE [BYTE rbx + EXTEND], 1; cmc);
    }

    /// Makes the host's flags answer a condition, and returns the condition to ask them. May change
    /// `rax` and `rdx`.
    pub(super) fn test(&mut self, condition: Condition, in_host_flags: bool) -> Condition {
        const CLEAR: u8 = 6;
        let if_clear = Condition(CLEAR | condition.0 & 1 ^ 1);
        match condition.0 >> 1 {
            _ if in_host_flags => {}
            0 => {}
            3 => x64!(self.code; test r13d, r13d),
            5 => x64!(self.code; test r13, r13),
            _ if self.known.vc_clear && self.known.result_is_number => {
                x64!(self.code; test r13, r13)
            }
            2 => {
                x64!(self.code; cmp BYTE [BYTE rbx + CARRY], 0);
                return if_clear;
            }
            _ => x64!(self.code; call =>self.routines.set_host_flags),
        }
        condition
    }

    /// Follows [`Emitter::test`].
    pub(super) fn jump_if(&mut self, Condition(condition): Condition, label: DynamicLabel) {
        match condition {
            0 => x64!(self.code; jmp =>label),
            1 => {}
            2 => x64!(self.code; ja =>label),
            3 => x64!(self.code; jbe =>label),
            4 => x64!(self.code; jnc =>label),
            5 => x64!(self.code; jc =>label),
            6 => x64!(self.code; jnz =>label),
            7 => x64!(self.code; jz =>label),
            8 => x64!(self.code; jno =>label),
            9 => x64!(self.code; jo =>label),
            10 => x64!(self.code; jns =>label),
            11 => x64!(self.code; js =>label),
            12 => x64!(self.code; jge =>label),
            13 => x64!(self.code; jl =>label),
            14 => x64!(self.code; jg =>label),
            _ => x64!(self.code; jle =>label),
        }
    }
}
