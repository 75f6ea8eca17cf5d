//! Registers and memory. Every check that keeps compiled code inside the machine's memory is here.

use dynasmrt::DynamicLabel;

use super::{Emitter, Stub};
use crate::m68k::frame::{ROM, WATCHED};
use crate::m68k::plan::{ADDRESS_MASK, Fixed, RAM_START};
use crate::m68k::{Address, Operand, RAM_BYTES, Register, Size};
use crate::x64::{RAX, RCX, RDX, x64};

/// The 68000's registers that live in host registers.
pub(super) const PINNED: [(Register, u8); 7] = [
    (Register::new(0), 6),
    (Register::new(1), 7),
    (Register::new(2), 8),
    (Register::new(3), 9),
    (Register::address(0), 10),
    (Register::address(1), 11),
    (Register::STACK_POINTER, 12),
];

/// Added to an address, this carries out of the three bits that select RAM, so one `test` finds RAM.
pub(super) const RAM_BIAS: u32 = ADDRESS_MASK + 1 - RAM_START;

/// A source, ready for a host instruction. Bits above its size are rubbish.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Value {
    Host(u8),
    Constant(i32),
}

/// A place in RAM that has passed its checks.
#[derive(Clone, Copy)]
pub(super) enum Ram {
    At(i32),
    /// This far beyond the offset in `rax`.
    AfterRax(i32),
}

/// A destination, and the host register that holds its value.
#[derive(Clone, Copy)]
pub(super) struct Destination {
    pub(super) host: u8,
    home: Home,
}

#[derive(Clone, Copy)]
enum Home {
    Register(Register),
    Ram(Ram),
    /// It is only tested.
    None,
}

/// Emits `$operation register, value` in one of the 68000's sizes.
macro_rules! sized {
    ($code:expr, $size:expr; $operation:ident $register:expr, $value:expr) => {{
        use $crate::m68k::Size::*;
        use $crate::m68k::emit::operands::Value::*;
        let register: u8 = $register;
        match ($size, $value) {
            (Byte, Host(other)) => x64!($code; $operation Rb(register), Rb(other)),
            (Word, Host(other)) => x64!($code; $operation Rw(register), Rw(other)),
            (Long, Host(other)) => x64!($code; $operation Rd(register), Rd(other)),
            (Byte, Constant(value)) => x64!($code; $operation Rb(register), value as i8),
            (Word, Constant(value)) => x64!($code; $operation Rw(register), value as i16),
            (Long, Constant(value)) => x64!($code; $operation Rd(register), value),
        }
    }};
    ($code:expr, $size:expr; $operation:ident $register:expr $(; $($count:tt)+)?) => {{
        use $crate::m68k::Size::*;
        let register: u8 = $register;
        match $size {
            Byte => x64!($code; $operation Rb(register) $(, $($count)+)?),
            Word => x64!($code; $operation Rw(register) $(, $($count)+)?),
            Long => x64!($code; $operation Rd(register) $(, $($count)+)?),
        }
    }};
}
pub(super) use sized;

/// Emits a load of a big-endian value, which leaves the upper bits of the register.
macro_rules! load {
    ($code:expr, $size:expr, $register:expr, $($address:tt)+) => {
        match $size {
            Size::Byte if $register <= RDX => x64!($code; movzx Rd($register), BYTE [$($address)+]),
            Size::Byte => x64!($code; mov Rb($register), [$($address)+]),
            Size::Word => x64!($code; movbe Rw($register), [$($address)+]),
            Size::Long => x64!($code; movbe Rd($register), [$($address)+]),
        }
    };
}

macro_rules! store {
    ($code:expr, $size:expr, $value:expr, $($address:tt)+) => {
        match ($size, $value) {
            (Size::Byte, Value::Host(host)) => x64!($code; mov [$($address)+], Rb(host)),
            (Size::Word, Value::Host(host)) => x64!($code; movbe [$($address)+], Rw(host)),
            (Size::Long, Value::Host(host)) => x64!($code; movbe [$($address)+], Rd(host)),
            (Size::Byte, Value::Constant(value)) => x64!($code; mov BYTE [$($address)+], value as i8),
            (Size::Word, Value::Constant(value)) => x64!($code; mov WORD [$($address)+], (value as i16).swap_bytes()),
            (Size::Long, Value::Constant(value)) => x64!($code; mov DWORD [$($address)+], value.swap_bytes()),
        }
    };
}

pub(super) fn pinned(register: Register) -> Option<u8> {
    PINNED.iter().find(|(pinned, _)| *pinned == register).map(|&(_, host)| host)
}

/// Its offset from `rbp`.
pub(super) fn slot(register: Register) -> i8 {
    4 * register.number() as i8
}

pub(super) fn register_of(operand: Operand) -> Register {
    let Operand::Register(register) = operand else { unreachable!("{operand:?} is no register") };
    register
}

impl Emitter<'_> {
    /// The host register that holds `register`, which is `scratch` unless it is pinned.
    pub(super) fn get(&mut self, register: Register, scratch: u8) -> u8 {
        pinned(register).unwrap_or_else(|| {
            x64!(self.code; mov Rd(scratch), [BYTE rbp + slot(register)]);
            scratch
        })
    }

    /// Sets all of a register. Narrower stores would make the host wait at the next wide load.
    pub(super) fn set(&mut self, register: Register, value: Value) {
        match (pinned(register), value) {
            (Some(host), _) => self.copy(host, value),
            (None, Value::Host(host)) => x64!(self.code; mov [BYTE rbp + slot(register)], Rd(host)),
            (None, Value::Constant(value)) => {
                x64!(self.code; mov DWORD [BYTE rbp + slot(register)], value)
            }
        }
    }

    pub(super) fn copy(&mut self, host: u8, value: Value) {
        if value != Value::Host(host) {
            sized!(self.code, Size::Long; mov host, value);
        }
    }

    pub(super) fn sign_extend(&mut self, size: Size, into: u8, from: u8) {
        match size {
            Size::Byte => x64!(self.code; movsx Rq(into), Rb(from)),
            Size::Word => x64!(self.code; movsx Rq(into), Rw(from)),
            Size::Long => x64!(self.code; movsxd Rq(into), Rd(from)),
        }
    }

    pub(super) fn add_to(&mut self, register: Register, amount: i32) {
        match (pinned(register), i8::try_from(amount)) {
            (Some(host), Ok(amount)) => x64!(self.code; add Rd(host), BYTE amount),
            (Some(host), Err(_)) => x64!(self.code; add Rd(host), amount),
            (None, _) => x64!(self.code; add DWORD [BYTE rbp + slot(register)], amount),
        }
    }

    /// Steps the registers of `(An)+` and `-(An)`. No check may follow.
    pub(super) fn step_registers(&mut self) {
        let instruction = &self.step.instruction;
        for operand in [&instruction.source, &instruction.destination] {
            if let Some(&Address { base: Some(base), step, .. }) = operand.in_memory()
                && step != 0
            {
                self.add_to(base, step.into());
            }
        }
    }

    /// Puts an address and `bias` together in `into`. May change `rdx`.
    pub(super) fn locate(&mut self, into: u8, address: &Address, bias: u32) {
        let offset = address.offset.wrapping_add(bias) as i32;
        let index = address.index.map(|index| {
            let host = self.get(index.register, RDX);
            if index.is_long {
                return host;
            }
            self.sign_extend(Size::Word, RDX, host);
            RDX
        });
        match (address.base.map(|base| self.get(base, into)), index) {
            (Some(base), Some(index)) => {
                x64!(self.code; lea Rd(into), [Rq(base) + Rq(index) + offset])
            }
            (Some(only), None) | (None, Some(only)) => {
                x64!(self.code; lea Rd(into), [Rq(only) + offset])
            }
            (None, None) => x64!(self.code; mov Rd(into), offset),
        }
    }

    /// Checks that `bytes` at an address lie together in RAM, aligned and not watched. Goes to
    /// `elsewhere` if the address is odd or not in RAM at all. May change `rdx`.
    pub(super) fn check_ram(
        &mut self,
        address: &Address,
        bytes: u32,
        mask: u8,
        elsewhere: DynamicLabel,
    ) -> Ram {
        self.locate(RAX, address, RAM_BIAS);
        x64!(self.code
            ; test eax, (RAM_START | u32::from(bytes > 1)) as i32
            ; jnz =>elsewhere
            ; movzx eax, ax
        );
        if bytes > 2 {
            let interpreter = self.interpreter();
            x64!(self.code; cmp eax, RAM_BYTES as i32 - bytes as i32; ja =>interpreter);
        }
        self.check_watch(Ram::AfterRax(0), mask)
    }

    /// Checks the long at a place against the watched addresses. May change `rdx`.
    pub(super) fn check_watch(&mut self, place: Ram, mask: u8) -> Ram {
        if mask != 0 {
            let interpreter = self.interpreter();
            x64!(self.code; mov rdx, [BYTE rbx + WATCHED]);
            match place {
                Ram::At(offset) => x64!(self.code; test BYTE [rdx + offset], mask as i8),
                Ram::AfterRax(0) => x64!(self.code; test BYTE [rdx + rax], mask as i8),
                Ram::AfterRax(offset) => {
                    x64!(self.code; test BYTE [rdx + rax + offset], mask as i8)
                }
            }
            x64!(self.code; jnz =>interpreter);
        }
        place
    }

    pub(super) fn watch_mask(&self, address: &Address, is_read: bool, is_written: bool) -> u8 {
        self.target.assumptions.watch_masks.of(address, is_read, is_written)
    }

    /// The start of `bytes` in RAM, as an offset in `rax`. Anything else is interpreted.
    pub(super) fn ram_range(&mut self, address: &Address, bytes: u32, mask: u8) -> Ram {
        let interpreter = self.interpreter();
        self.check_ram(address, bytes, mask, interpreter)
    }

    /// The instruction's destination in memory, which is to be written.
    pub(super) fn writable(&mut self, is_read: bool) -> Ram {
        let (address, size) = (self.destination_address(), self.step.instruction.size);
        let mask = self.watch_mask(&address, is_read, true);
        match self.target.fixed(&address, size, true) {
            Some(Fixed::Ram { offset }) => self.check_watch(Ram::At(offset), mask),
            _ => self.ram_range(&address, size as u32, mask),
        }
    }

    /// As it will be once the source has stepped its register.
    pub(super) fn destination_address(&self) -> Address {
        let instruction = &self.step.instruction;
        let address = *instruction.destination.in_memory().expect("the caller has checked");
        let source = instruction.source.in_memory().filter(|source| source.base == address.base);
        let step = source.map_or(0, |source| source.step);
        Address { offset: address.offset.wrapping_add_signed(step.into()), ..address }
    }

    /// Reads RAM or ROM, into `into` unless the value is a constant. May change `rax` and `rdx`.
    pub(super) fn read(&mut self, address: &Address, into: u8) -> Value {
        let (size, mask) = (self.step.instruction.size, self.watch_mask(address, true, false));
        match self.target.fixed(address, size, false) {
            Some(Fixed::Rom { value }) => return Value::Constant(value as i32),
            Some(Fixed::Ram { offset }) => {
                let place = self.check_watch(Ram::At(offset), mask);
                self.load(size, into, place);
            }
            // A table beside the code.
            None if address.base.is_none() => {
                let interpreter = self.interpreter();
                self.locate(RAX, address, 0);
                self.read_rom(into, size, interpreter);
            }
            None => {
                let (interpreter, next) = (self.interpreter(), self.code.new_dynamic_label());
                let rom = self.stub(Stub::ReadRom { into, size, next, interpreter });
                let place = self.check_ram(address, size as u32, mask, rom);
                self.load(size, into, place);
                x64!(self.code; =>next);
            }
        }
        Value::Host(into)
    }

    /// Follows a failed [`Emitter::check_ram`].
    pub(super) fn read_rom_instead(&mut self, into: u8, size: Size, interpreter: DynamicLabel) {
        x64!(self.code; sub eax, RAM_BIAS as i32);
        self.read_rom(into, size, interpreter);
    }

    /// From the address in `eax`.
    fn read_rom(&mut self, into: u8, size: Size, interpreter: DynamicLabel) {
        let start_count = (self.target.readable_rom_end() + 1).saturating_sub(size as u32);
        x64!(self.code; and eax, ADDRESS_MASK as i32; cmp eax, start_count as i32; jae =>interpreter);
        if size != Size::Byte {
            x64!(self.code; test al, 1; jnz =>interpreter);
        }
        x64!(self.code; add rax, [BYTE rbx + ROM]);
        load!(self.code, size, into, rax);
    }

    pub(super) fn load(&mut self, size: Size, into: u8, place: Ram) {
        match place {
            Ram::At(offset) => load!(self.code, size, into, r15 + offset),
            Ram::AfterRax(0) => load!(self.code, size, into, r15 + rax),
            Ram::AfterRax(offset) => load!(self.code, size, into, r15 + rax + offset),
        }
    }

    /// Keeps the host's flags.
    pub(super) fn store(&mut self, size: Size, place: Ram, value: Value) {
        match place {
            Ram::At(offset) => store!(self.code, size, value, r15 + offset),
            Ram::AfterRax(0) => store!(self.code, size, value, r15 + rax),
            Ram::AfterRax(offset) => store!(self.code, size, value, r15 + rax + offset),
        }
    }

    /// The instruction's source, in `rcx` unless it is at hand and safe from [`Emitter::step_registers`].
    pub(super) fn source(&mut self) -> Value {
        let instruction = &self.step.instruction;
        match &instruction.source {
            Operand::Immediate(value) => Value::Constant(*value as i32),
            Operand::Memory(address) => self.read(address, RCX),
            Operand::Address(address) => {
                self.locate(RCX, address, 0);
                Value::Host(RCX)
            }
            &Operand::Register(register) => {
                let value = Value::Host(self.get(register, RCX));
                if instruction.destination.in_memory().is_some_and(|to| to.base == Some(register)) {
                    self.copy(RCX, value);
                    return Value::Host(RCX);
                }
                value
            }
        }
    }

    pub(super) fn source_in_rcx(&mut self) {
        let value = self.source();
        self.copy(RCX, value);
    }

    /// Fetches the instruction's destination, and steps the registers.
    pub(super) fn destination(&mut self) -> Destination {
        let instruction = &self.step.instruction;
        let stores = instruction.operation.stores();
        let home = match instruction.destination {
            Operand::Memory(_) if stores => {
                let place = self.writable(true);
                self.load(instruction.size, RDX, place);
                Home::Ram(place)
            }
            Operand::Memory(_) => {
                let value = self.read(&self.destination_address(), RDX);
                self.copy(RDX, value);
                Home::None
            }
            operand => {
                let register = register_of(operand);
                self.step_registers();
                let home = if stores { Home::Register(register) } else { Home::None };
                return Destination { host: self.get(register, RDX), home };
            }
        };
        self.step_registers();
        Destination { host: RDX, home }
    }

    /// Puts a changed destination back. Keeps the host's flags.
    pub(super) fn put_back(&mut self, Destination { host, home }: Destination) {
        match home {
            Home::Register(register) => self.set(register, Value::Host(host)),
            Home::Ram(place) => self.store(self.step.instruction.size, place, Value::Host(host)),
            Home::None => {}
        }
    }

    /// Replaces the instruction's destination with a value that is not in `rax` or `rdx`, and steps the registers.
    pub(super) fn overwrite(&mut self, value: Value) {
        let instruction = &self.step.instruction;
        let size = instruction.size;
        if instruction.destination.in_memory().is_some() {
            let place = self.writable(instruction.operation.reads_destination());
            self.store(size, place, value);
            return self.step_registers();
        }
        self.step_registers();
        let register = register_of(instruction.destination);
        if size == Size::Long {
            return self.set(register, value);
        }
        let host = self.get(register, RDX);
        if value != Value::Host(host) {
            sized!(self.code, size; mov host, value);
        }
        self.set(register, Value::Host(host));
    }
}
