//! The instructions that move data.

use dynasmrt::DynamicLabel;

use super::operands::{RAM_BIAS, Ram, Value, pinned, register_of};
use super::{Emitter, Stub};
use crate::m68k::frame::Site;
use crate::m68k::plan::Step;
use crate::m68k::{Address, Operand, Register, Size};
use crate::x64::{RAX, RCX, RDX, x64};

/// A `move` whose destination has turned out not to be RAM. Its address and [`RAM_BIAS`] are in `eax`.
pub(super) struct PortWrite<'a> {
    step: &'a Step,
    value: Value,
    site: usize,
    interpreter: DynamicLabel,
    written: DynamicLabel,
}

impl<'a> Emitter<'a> {
    pub(super) fn move_(&mut self) {
        let instruction = &self.step.instruction;
        let value = match (&instruction.source, instruction.destination) {
            (Operand::Memory(address), Operand::Register(register)) => {
                self.read(address, pinned(register).unwrap_or(RCX))
            }
            _ => self.source(),
        };
        match instruction.destination.in_memory() {
            Some(address) if self.target.fixed(address, instruction.size, true).is_none() => {
                self.move_to_ram_or_port(value)
            }
            _ => self.overwrite(value),
        }
        self.set_logical_flags(instruction.size, value);
    }

    fn move_to_ram_or_port(&mut self, value: Value) {
        let (step, address) = (self.step, self.destination_address());
        let (site, interpreter, written) =
            (self.sites.len(), self.interpreter(), self.code.new_dynamic_label());
        let port =
            self.stub(Stub::WritePort(PortWrite { step, value, site, interpreter, written }));
        if address.constant().is_some() {
            self.locate(RAX, &address, RAM_BIAS);
            x64!(self.code; jmp =>port);
        } else {
            let (size, mask) = (step.instruction.size, self.watch_mask(&address, false, true));
            let place = self.check_ram(&address, size as u32, mask, port);
            self.store(size, place, value);
        }
        x64!(self.code; =>written);
        self.step_registers();
    }

    pub(super) fn write_port(
        &mut self,
        PortWrite { step, value, site, interpreter, written }: PortWrite<'a>,
    ) {
        self.copy(RCX, value);
        x64!(self.code
            ; sub eax, RAM_BIAS as i32
            ; mov edx, (site * size_of::<Site>()) as i32
            ; call =>self.routines.write_port
            ; jg =>written
            ; js =>interpreter
        );
        self.step = step;
        self.step_registers();
        self.set_all_logical_flags(step.instruction.size, RCX);
        x64!(self.code; mov ecx, step.instruction.next_pc as i32; jmp =>self.routines.uncompiled);
    }

    /// The source as all 32 bits, in `rcx` if that takes any work.
    pub(super) fn widened_source(&mut self) -> Value {
        match (self.step.instruction.size, self.source()) {
            (Size::Long, value) => value,
            (_, Value::Constant(value)) => Value::Constant((value as i16).into()),
            (size, Value::Host(host)) => {
                self.sign_extend(size, RCX, host);
                Value::Host(RCX)
            }
        }
    }

    pub(super) fn move_address(&mut self) {
        let value = self.widened_source();
        self.step_registers();
        self.set(register_of(self.step.instruction.destination), value);
    }

    pub(super) fn push_address(&mut self) {
        let value = self.source();
        self.overwrite(value);
    }

    pub(super) fn exchange(&mut self) {
        let instruction = &self.step.instruction;
        let [first, second] = [instruction.source, instruction.destination].map(register_of);
        self.source_in_rcx();
        let host = self.get(second, RDX);
        self.set(first, Value::Host(host));
        self.set(second, Value::Host(RCX));
    }

    pub(super) fn link(&mut self, frame_offset: i16) {
        self.push_address();
        let frame = self.get(Register::STACK_POINTER, RCX);
        self.set(register_of(self.step.instruction.source), Value::Host(frame));
        self.add_to(Register::STACK_POINTER, frame_offset.into());
    }

    pub(super) fn unlink(&mut self) {
        let (saved, frame_pointer) =
            (self.source(), register_of(self.step.instruction.destination));
        let frame = self.get(frame_pointer, RDX);
        self.set(Register::STACK_POINTER, Value::Host(frame));
        self.add_to(Register::STACK_POINTER, 4);
        self.set(frame_pointer, saved);
    }

    /// The registers of a `movem` and their places, which are checked with `spare_bytes` beyond them.
    fn listed(
        &mut self,
        list: Operand,
        address: &Address,
        spare_bytes: u32,
    ) -> Vec<(Register, Ram)> {
        let Operand::Immediate(list) = list else { unreachable!("{list:?} is no list") };
        let bytes = self.step.instruction.size as u32;
        self.ram_range(address, list.count_ones() * bytes + spare_bytes, 0);
        let places = (0..).map(|index| Ram::AfterRax(index * bytes as i32));
        Register::listed(list).zip(places).collect()
    }

    pub(super) fn store_registers(&mut self) {
        let instruction = &self.step.instruction;
        let address = instruction.destination.in_memory().expect("`movem` stores in memory");
        for (register, place) in self.listed(instruction.source, address, 0) {
            let host = self.get(register, RCX);
            self.store(instruction.size, place, Value::Host(host));
        }
        self.step_registers();
    }

    pub(super) fn load_registers(&mut self) {
        let instruction = &self.step.instruction;
        let address = instruction.source.in_memory().expect("`movem` loads from memory");
        // The 68000 reads one word more than it needs.
        for (register, place) in self.listed(instruction.destination, address, 2) {
            if address.step == 0 || address.base != Some(register) {
                let host = pinned(register).unwrap_or(RCX);
                self.load(instruction.size, host, place);
                if instruction.size != Size::Long {
                    self.sign_extend(instruction.size, host, host);
                }
                self.set(register, Value::Host(host));
            }
        }
        self.step_registers();
    }
}
