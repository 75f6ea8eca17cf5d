//! Following which routines have been called and have not yet returned.

use mdspiral_emu::{Machine, Step, StepKind};

use mdspiral_game::address::on_bus;

/// Each is a mask and the opcode bits under it.
const BSR: (u16, u16) = (0xFF00, 0x6100);
const JSR: (u16, u16) = (0xFFC0, 0x4E80);
/// Endless recursion must not cost memory.
const MAX_DEPTH: usize = 64;

/// A call or an interrupt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    /// The instruction that made it.
    pub from: u32,
    /// The routine.
    pub to: u32,
    /// The level, if it was no call but an interrupt.
    pub interrupt: Option<u8>,
    stack_pointer: u32,
}

/// Goes by the stack pointer, not by `rts`, since the Sonic games often drop a return address.
#[derive(Clone, Debug, Default)]
pub struct CallStack {
    open: Vec<Call>,
}

impl CallStack {
    /// The open calls, the outermost first.
    pub fn open(&self) -> &[Call] {
        &self.open
    }

    /// Takes a step and the console after it. Returns the call, if the step was one.
    pub fn follow(&mut self, step: &Step, machine: &Machine) -> Option<Call> {
        let registers = machine.registers();
        let stack_pointer = on_bus(registers.a[7]);
        while self.open.pop_if(|call| call.stack_pointer < stack_pointer).is_some() {}
        let interrupt = match step.kind {
            StepKind::Interrupt(level) => Some(level),
            StepKind::Instruction if is_call(machine, step.pc) => None,
            _ => return None,
        };
        let call = Call { from: step.pc, to: on_bus(registers.pc), interrupt, stack_pointer };
        self.open.pop_if(|last| last.stack_pointer == stack_pointer);
        (self.open.len() < MAX_DEPTH).then(|| {
            self.open.push(call);
            call
        })
    }

    /// Forgets the calls whose return addresses went from the stack while nobody was looking.
    pub(crate) fn catch_up(&mut self, machine: &Machine) {
        const CALL_BYTES: std::ops::RangeInclusive<u32> = 2..=6;
        self.open.retain(|call| {
            let bytes = [0, 1, 2, 3].map(|offset| machine.peek(call.stack_pointer + offset));
            let return_address = on_bus(u32::from_be_bytes(bytes));
            call.interrupt.is_some() || CALL_BYTES.contains(&return_address.wrapping_sub(call.from))
        });
    }
}

fn is_call(machine: &Machine, address: u32) -> bool {
    let opcode = u16::from_be_bytes([machine.peek(address), machine.peek(address + 1)]);
    [BSR, JSR].iter().any(|&(mask, bits)| opcode & mask == bits)
}
