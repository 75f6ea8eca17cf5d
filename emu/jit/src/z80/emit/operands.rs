//! Registers and memory. Every check that keeps compiled code inside RAM is here.

use dynasmrt::DynamicLabel;

use super::{Emitter, Stub};
use crate::x64::{RAX, RCX, RDX, x64};
use crate::z80::RAM_BYTES;
use crate::z80::frame::{INDEXES, SP, WZ};
use crate::z80::instruction::{Address, Byte, HL, Number, Operation, Pair};
use crate::z80::plan::{CYCLE, Step, Time};

/// The host registers of B, C, D, E, H, L, F and A.
pub(super) const HOSTS: [u8; 8] = [6, 7, 8, 9, 14, 15, 13, 12];
const RAM_END: i32 = RAM_BYTES as i32;

pub(super) fn host(register: u8) -> u8 {
    HOSTS[usize::from(register)]
}

/// Where in the frame a pair is, unless it is in host registers.
pub(super) fn slot(pair: Pair) -> Result<i8, (u8, u8)> {
    match pair {
        Pair::Bytes(high, low) => Err((host(high), host(low))),
        Pair::Index(index) => Ok(INDEXES + 2 * index as i8),
        Pair::Sp => Ok(SP),
    }
}

fn half_slot(index: u8, half: u8) -> i8 {
    INDEXES + (2 * index + half) as i8
}

/// The address, if it is a constant one in RAM.
fn fixed_in_ram(address: Address) -> Option<i32> {
    let Address::Absolute(Number::Fixed(address)) = address else { return None };
    Some(address.into()).filter(|&address| address < RAM_END)
}

impl Emitter<'_> {
    pub(super) fn get_pair(&mut self, into: u8, pair: Pair) {
        match slot(pair) {
            Ok(slot) => x64!(self.code; movzx Rd(into), WORD [BYTE rbx + slot]),
            Err((high, low)) => {
                x64!(self.code; mov Rd(into), Rd(high); shl Rd(into), 8; or Rd(into), Rd(low))
            }
        }
    }

    /// From the low word of `ecx`.
    pub(super) fn set_pair(&mut self, pair: Pair) {
        match slot(pair) {
            Ok(slot) => x64!(self.code; mov [BYTE rbx + slot], cx),
            Err((high, low)) => {
                x64!(self.code; movzx Rd(low), cl; movzx edx, ch; mov Rd(high), edx)
            }
        }
    }

    pub(super) fn get_word(&mut self, into: u8, number: Number) {
        match number {
            Number::Fixed(value) => x64!(self.code; mov Rd(into), value.into()),
            Number::At(address) => x64!(self.code; movzx Rd(into), WORD [r10 + i32::from(address)]),
        }
    }

    /// Puts an address in `eax` or `edx`. May change the other.
    pub(super) fn locate(&mut self, into: u8, address: Address) {
        match address {
            Address::Pair(pair) => self.get_pair(into, pair),
            Address::Absolute(number) => self.get_word(into, number),
            Address::Indexed(pair, displacement) => {
                self.get_pair(into, pair);
                let other = if into == RAX { RDX } else { RAX };
                match displacement {
                    Number::Fixed(0) => return,
                    Number::Fixed(value) => x64!(self.code; add Rd(into), BYTE value as i8),
                    Number::At(address) => x64!(self.code
                        ; movsx Rd(other), BYTE [r10 + i32::from(address)]
                        ; add Rd(into), Rd(other)
                    ),
                }
                x64!(self.code; movzx Rd(into), Rw(into));
            }
        }
    }

    /// Declines the instruction unless `bytes` at the address in a register are in RAM.
    pub(super) fn check_ram(&mut self, address: u8, bytes: i32) {
        let decline = self.decline();
        x64!(self.code; cmp Rd(address), RAM_END - bytes; ja =>decline);
    }

    /// Goes to a device unless the address in `eax` is in RAM. Returns where that comes back to.
    fn divert(&mut self, routine: DynamicLabel, address: Address) -> DynamicLabel {
        let Step { instruction, time_to_end, .. } = *self.step;
        let cycles_before = match instruction.operation {
            Operation::Copy { .. } => 8,
            Operation::TestBit(..) => instruction.cycles - 4,
            _ => instruction.cycles - 3,
        };
        let time_to_end =
            time_to_end - Time::from(cycles_before) * CYCLE - Time::from(instruction.fetches);
        let (decline, next) = (self.decline(), self.code.new_dynamic_label());
        if let Address::Absolute(Number::Fixed(_)) = address {
            x64!(self.code; mov edx, time_to_end; call =>routine; js =>decline; jmp =>next);
        } else {
            let device = self.stub(Stub::Device { routine, time_to_end, decline, next });
            x64!(self.code; cmp eax, RAM_END; jae =>device);
        }
        next
    }

    /// Into `ecx`.
    pub(super) fn read(&mut self, address: Address) {
        if let Some(address) = fixed_in_ram(address) {
            self.latch(address as u16 + 1);
            return x64!(self.code; movzx ecx, BYTE [r10 + address]);
        }
        self.locate(RAX, address);
        self.latch_access(address, false);
        let next = self.divert(self.routines.read, address);
        x64!(self.code; movzx ecx, BYTE [r10 + rax]; =>next);
    }

    /// From `cl`.
    fn write(&mut self, address: Address) {
        self.locate(RAX, address);
        self.latch_access(address, true);
        if let Some(address) = fixed_in_ram(address) {
            return x64!(self.code; mov [r10 + address], cl);
        }
        let next = self.divert(self.routines.write, address);
        x64!(self.code; mov [r10 + rax], cl; =>next);
    }

    /// Leaves in the latch what an access to the address in `eax` does. It may still be declined, as
    /// the interpreter then does the same.
    fn latch_access(&mut self, address: Address, is_write: bool) {
        match address {
            Address::Pair(HL) => {}
            Address::Indexed(..) => x64!(self.code; mov [BYTE rbx + WZ], ax),
            // The forms that only A has.
            _ if is_write => {
                x64!(self.code; lea edx, [rax + 1]; mov dh, cl; mov [BYTE rbx + WZ], dx)
            }
            _ => x64!(self.code; lea edx, [rax + 1]; mov [BYTE rbx + WZ], dx),
        }
    }

    /// The host register that holds a byte, which is `ecx` unless it has its own.
    pub(super) fn get(&mut self, byte: Byte) -> u8 {
        match byte {
            Byte::Register(register) => return host(register),
            Byte::IndexHalf { index, half } => {
                x64!(self.code; movzx ecx, BYTE [BYTE rbx + half_slot(index, half)])
            }
            Byte::Immediate(Number::Fixed(value)) => x64!(self.code; mov ecx, value.into()),
            Byte::Immediate(Number::At(address)) => {
                x64!(self.code; movzx ecx, BYTE [r10 + i32::from(address)])
            }
            Byte::Memory(address) => {
                self.read(address);
            }
        }
        RCX
    }

    pub(super) fn set(&mut self, byte: Byte, value: u8) {
        match byte {
            Byte::Register(register) => x64!(self.code; mov Rd(host(register)), Rd(value)),
            Byte::IndexHalf { index, half } => {
                x64!(self.code; mov [BYTE rbx + half_slot(index, half)], Rb(value))
            }
            Byte::Immediate(_) => unreachable!("nothing is stored there"),
            Byte::Memory(address) => {
                if value != RCX {
                    x64!(self.code; mov ecx, Rd(value));
                }
                self.write(address);
            }
        }
    }

    /// Has `change` work on the host register that holds a byte. It must keep `eax`.
    pub(super) fn update(&mut self, byte: Byte, change: impl FnOnce(&mut Self, u8)) {
        let Byte::Memory(address) = byte else {
            let value = self.get(byte);
            change(self, value);
            return if value == RCX {
                self.set(byte, RCX)
            };
        };
        self.locate(RAX, address);
        self.check_ram(RAX, 1);
        self.latch_access(address, true);
        x64!(self.code; movzx ecx, BYTE [r10 + rax]);
        change(self, RCX);
        x64!(self.code; mov [r10 + rax], cl);
    }

    /// From `cx`.
    pub(super) fn push(&mut self) {
        x64!(self.code; movzx eax, WORD [BYTE rbx + SP]; sub eax, 2);
        self.check_ram(RAX, 2);
        x64!(self.code; mov [r10 + rax], cx; mov [BYTE rbx + SP], ax);
    }

    /// Into `ecx`.
    pub(super) fn pop(&mut self) {
        self.get_pair(RAX, Pair::Sp);
        self.check_ram(RAX, 2);
        x64!(self.code; movzx ecx, WORD [r10 + rax]; add eax, 2; mov [BYTE rbx + SP], ax);
    }

    /// Puts the address of a word in RAM in `eax`, and the one after it in the latch.
    pub(super) fn locate_word(&mut self, address: Number) {
        self.get_word(RAX, address);
        if !matches!(address, Number::Fixed(address) if i32::from(address) + 2 <= RAM_END) {
            self.check_ram(RAX, 2);
        }
        x64!(self.code; lea edx, [rax + 1]; mov [BYTE rbx + WZ], dx);
    }
}
