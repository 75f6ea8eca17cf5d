//! What a 68000 leaves behind when it meets an odd address.
//!
//! It stops in mid-instruction, so the frame's program counter, the address registers and the flags
//! show how far its microcode had got. The `m68k` crate undoes the whole instruction instead, so
//! this works out the real result from the state before it.

#[cfg(test)]
mod conformance;

use crate::cpu::{Cpu, STACK_POINTER, SUPERVISOR};

/// From the refused access to the handler's first instruction.
const EXCEPTION_CYCLES: u64 = 58;
const WORD_CYCLES: u64 = 4;

// The low bits of the frame's first word. The opcode shows in the rest.
const DATA_WRITE: u16 = 0x01;
const DATA_READ: u16 = 0x11;
const PROGRAM_READ: u16 = 0x12;
const SUPERVISOR_SPACE: u16 = 0x04;
const ACCESS_BITS: u16 = 0x1F;

const N: u16 = 0x08;
const Z: u16 = 0x04;
const V_AND_C: u16 = 0x03;

/// An addressing mode.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Register,
    Indirect,
    PostIncrement,
    PreDecrement,
    Displaced,
    Indexed,
    AbsoluteWord,
    AbsoluteLong,
    PcDisplaced,
    PcIndexed,
    Immediate,
}

/// The six bits that name an operand.
#[derive(Clone, Copy)]
struct Operand {
    mode: Mode,
    /// An index into the registers.
    register: usize,
}

impl Operand {
    fn new(mode: u16, number: u16) -> Self {
        use Mode::*;
        let (mode, number) = (usize::from(mode & 7), usize::from(number & 7));
        let by_number = [AbsoluteWord, AbsoluteLong, PcDisplaced, PcIndexed].get(number);
        let modes = [Register, Register, Indirect, PostIncrement, PreDecrement, Displaced, Indexed];
        Self {
            mode: *modes.get(mode).or(by_number).unwrap_or(&Immediate),
            register: if mode == 0 { number } else { 8 + number },
        }
    }
}

/// An instruction, as far as it gets.
pub(super) struct Aborted {
    /// The registers. Its `pc` is the one that is stacked.
    pub(super) cpu: Cpu,
    /// The return address that a `bsr` has pushed.
    pub(super) pushed: Option<u32>,
    /// Up to the handler's first instruction.
    pub(super) cycles: u64,
    address: u32,
    access: u16,
    opcode: u16,
}

impl Aborted {
    /// `word` reads memory as it was before. `odd_address`, the low 24 bits of what the crate
    /// refused, is used only for an odd program counter or an odd user stack.
    pub(super) fn new(before: &Cpu, odd_address: u32, word: impl Fn(u32) -> u16) -> Self {
        let aborted = Self {
            cpu: before.clone(),
            pushed: None,
            cycles: EXCEPTION_CYCLES,
            address: odd_address,
            access: PROGRAM_READ,
            opcode: 0,
        };
        if before.pc & 1 != 0 {
            return aborted;
        }
        let mut replay =
            Replay { aborted, word, start: before.pc, next: before.pc.wrapping_add(2) };
        replay.aborted.opcode = (replay.word)(before.pc);
        replay.aborted.cpu.pc = replay.next;
        replay.instruction();
        replay.aborted
    }

    /// The seven words on the stack, from its top.
    pub(super) fn frame(&self) -> [u16; 7] {
        let (sr, halves) = (self.cpu.sr(), |long: u32| [(long >> 16) as u16, long as u16]);
        let space = if sr & SUPERVISOR != 0 { SUPERVISOR_SPACE } else { 0 };
        let ([address_high, address_low], [pc_high, pc_low]) =
            (halves(self.address), halves(self.cpu.pc));
        let access = self.opcode & !ACCESS_BITS | self.access | space;
        [access, address_high, address_low, self.opcode, sr, pc_high, pc_low]
    }
}

/// Goes through an instruction's accesses. Functions that give `None` have met the odd one.
struct Replay<W> {
    aborted: Aborted,
    word: W,
    start: u32,
    /// The address of the next extension word.
    next: u32,
}

impl<W: Fn(u32) -> u16> Replay<W> {
    fn instruction(&mut self) -> Option<()> {
        let opcode = self.aborted.opcode;
        let operand = Operand::new(opcode >> 3, opcode);
        let second = |mode| Operand::new(mode, opcode >> 9);
        let bytes = if opcode & 0xC0 == 0x80 { 4 } else { 2 };
        match opcode {
            0x0000..0x1000 => {
                self.immediate(bytes);
                self.read(operand, bytes)?;
            }
            0x2000..0x3000 => self.move_(operand, second(opcode >> 6), 4)?,
            0x3000..0x4000 => self.move_(operand, second(opcode >> 6), 2)?,
            0x4880..0x4900 => self.movem(operand, DATA_WRITE),
            0x4C80..0x4D00 => self.movem(operand, DATA_READ),
            // `pea` and `link`, on an odd user stack.
            0x4840..0x4880 | 0x4E50..0x4E58 => self.aborted.access = DATA_WRITE,
            // `unlk`.
            0x4E58..0x4E60 => {
                self.aborted.address = self.aborted.cpu.registers[operand.register];
                self.stop_ahead(DATA_READ);
            }
            0x4E73 | 0x4E75 | 0x4E77 => self.return_(),
            0x4E80..0x4F00 => self.jump(operand),
            0x6000..0x7000 => self.branch(),
            // `dbcc`.
            _ if opcode & 0xF0F8 == 0x50C8 => {
                self.aim(0);
                self.stop_ahead(PROGRAM_READ);
            }
            // `adda`, `suba` and `cmpa` of a long.
            _ if matches!(opcode & 0xF1C0, 0x91C0 | 0xB1C0 | 0xD1C0) => {
                _ = self.read(operand, 4)?
            }
            _ if opcode & 0xC0 == 0xC0 || opcode & 0xF1C0 == 0x4180 => _ = self.read(operand, 2)?,
            _ if opcode & 0xF138 == 0xB108 => self.cmpm([operand, second(1)], bytes),
            _ if opcode & 0xB138 == 0x9108 => self.extended([operand, second(1)], bytes),
            _ => _ = self.read(operand, bytes)?,
        }
        Some(())
    }

    /// Stops with the program counter a word past the next.
    fn stop_ahead(&mut self, access: u16) {
        (self.aborted.cpu.pc, self.aborted.access) = (self.next.wrapping_add(2), access);
    }

    fn extension(&mut self) -> u16 {
        self.aborted.cycles += WORD_CYCLES;
        self.next = self.next.wrapping_add(2);
        (self.word)(self.next.wrapping_sub(2))
    }

    fn immediate(&mut self, bytes: u32) -> u32 {
        (0..bytes / 2).fold(0, |value, _| value << 16 | u32::from(self.extension()))
    }

    fn step(&mut self, register: usize, bytes: i32) {
        let register = &mut self.aborted.cpu.registers[register];
        *register = register.wrapping_add_signed(bytes);
    }

    /// Takes the operand's extension words. No register is stepped.
    fn locate(&mut self, Operand { mode, register }: Operand) -> u32 {
        let registers = self.aborted.cpu.registers;
        let is_pc_relative = matches!(mode, Mode::PcDisplaced | Mode::PcIndexed);
        let base = if is_pc_relative { self.next } else { registers[register] };
        match mode {
            Mode::Displaced | Mode::PcDisplaced => {
                base.wrapping_add(self.extension() as i16 as u32)
            }
            Mode::Indexed | Mode::PcIndexed => {
                const LONG_INDEX: u8 = 0x08;
                self.aborted.cycles += 2;
                let [kind, displacement] = self.extension().to_be_bytes();
                let index = registers[usize::from(kind >> 4)];
                let index = if kind & LONG_INDEX != 0 { index } else { index as i16 as u32 };
                base.wrapping_add(index).wrapping_add(displacement as i8 as u32)
            }
            Mode::AbsoluteWord => self.extension() as i16 as u32,
            Mode::AbsoluteLong => self.immediate(4),
            _ => base,
        }
    }

    fn read(&mut self, operand: Operand, bytes: u32) -> Option<u32> {
        let Operand { mode, register } = operand;
        let first_extension = self.next;
        match mode {
            Mode::Register => return Some(self.aborted.cpu.registers[register]),
            Mode::Immediate => return Some(self.immediate(bytes)),
            Mode::PreDecrement => {
                self.aborted.cycles += 2;
                self.step(register, -(bytes as i32));
            }
            _ => {}
        }
        let address = self.locate(operand);
        let is_odd = address & 1 != 0;
        if mode == Mode::PostIncrement && (bytes == 2 || !is_odd) {
            self.step(register, bytes as i32);
        }
        if is_odd {
            self.aborted.cpu.pc = match mode {
                Mode::PreDecrement if bytes == 2 => first_extension.wrapping_add(2),
                Mode::AbsoluteWord | Mode::AbsoluteLong => self.next,
                _ => first_extension,
            };
            (self.aborted.address, self.aborted.access) = (address, read_access(mode));
            return None;
        }
        self.aborted.cycles += u64::from(bytes / 2) * WORD_CYCLES;
        let words = (0..bytes).step_by(2).map(|offset| (self.word)(address.wrapping_add(offset)));
        Some(words.fold(0, |value, word| value << 16 | u32::from(word)))
    }

    fn move_(&mut self, source: Operand, destination: Operand, bytes: u32) -> Option<()> {
        use Mode::*;
        let value = self.read(source, bytes)?;
        let from_memory = !matches!(source.mode, Register | Immediate);
        self.stop_ahead(DATA_WRITE);
        self.aborted.address = self.locate(destination);
        match destination.mode {
            PreDecrement => {
                self.aborted.address = self.aborted.address.wrapping_sub(2);
                self.aborted.cycles += WORD_CYCLES;
                if bytes == 2 {
                    // The next opcode has been fetched, and has taken this one's place.
                    self.aborted.opcode = (self.word)(self.next);
                    self.step(destination.register, -2);
                }
            }
            AbsoluteLong if from_memory => self.aborted.cycles -= WORD_CYCLES,
            AbsoluteLong => self.aborted.cpu.pc = self.next,
            _ => {}
        }
        // The flags of a long are set in two halves, one of which may come after the first write.
        let (tested, changed) = match (destination.mode, from_memory) {
            _ if bytes == 2 => (value << 16, N | Z | V_AND_C),
            (Indirect | PostIncrement | AbsoluteLong, true) => (value << 16, N | Z | V_AND_C),
            (Indirect | PostIncrement, false) => (value, 0),
            (Displaced | Indexed, false) => (value, N | Z),
            _ => (value, N | Z | V_AND_C),
        };
        let flags = if tested == 0 { Z } else { (tested >> 31) as u16 * N };
        self.aborted.cpu.set_sr(self.aborted.cpu.sr() & !changed | flags & changed);
        Some(())
    }

    fn movem(&mut self, operand: Operand, access: u16) {
        self.extension();
        let back = if operand.mode == Mode::PreDecrement { 2 } else { 0 };
        self.aborted.address = self.locate(operand).wrapping_sub(back);
        self.stop_ahead(if access == DATA_READ { read_access(operand.mode) } else { access });
    }

    fn cmpm(&mut self, operands: [Operand; 2], bytes: u32) {
        self.stop_ahead(DATA_READ);
        let [first, second] = operands.map(|operand| operand.register);
        self.aborted.address = self.aborted.cpu.registers[first];
        if self.aborted.address & 1 != 0 {
            self.step(first, 2);
        } else {
            self.step(first, bytes as i32);
            self.aborted.address = self.aborted.cpu.registers[second];
            self.aborted.cycles += u64::from(bytes / 2) * WORD_CYCLES;
        }
    }

    /// `addx` and `subx` in memory, which read the low word of a long first.
    fn extended(&mut self, operands: [Operand; 2], bytes: u32) {
        self.stop_ahead(DATA_READ);
        self.aborted.cycles += 2;
        for Operand { register, .. } in operands {
            let address = self.aborted.cpu.registers[register].wrapping_sub(2);
            if bytes == 2 || address & 1 == 0 {
                self.step(register, -(bytes as i32));
            }
            if address & 1 != 0 {
                self.aborted.address = address;
                return;
            }
            self.aborted.cycles += u64::from(bytes / 2) * WORD_CYCLES;
        }
    }

    /// `rte`, `rts` and `rtr`.
    fn return_(&mut self) {
        let (opcode, sr) = (self.aborted.opcode, self.aborted.cpu.sr());
        let top = Operand { mode: Mode::PostIncrement, register: STACK_POINTER };
        let status = if opcode == 0x4E75 { Some(sr.into()) } else { self.read(top, 2) };
        if let Some(status) = status
            && let Some(target) = self.read(top, 4)
        {
            self.aborted.address = target;
            let kept = if opcode == 0x4E73 { 0 } else { 0xFF00 };
            self.aborted.cpu.set_sr(sr & kept | status as u16 & !kept);
        }
    }

    /// `jsr` fetches at its target first, so it has pushed nothing.
    fn jump(&mut self, operand: Operand) {
        let is_call = self.aborted.opcode & 0x40 == 0;
        self.aborted.address = self.locate(operand);
        self.aborted.cycles = EXCEPTION_CYCLES
            + match operand.mode {
                Mode::Indirect => 0,
                Mode::AbsoluteLong => 4,
                Mode::Indexed | Mode::PcIndexed => 6,
                _ => 2,
            };
        if is_call {
            self.aborted.cpu.pc = self.next;
        }
    }

    /// Works out a branch's target. A displacement of 0 stands for the one in the next word.
    fn aim(&mut self, displacement: u8) {
        let distance = match displacement {
            0 => (self.word)(self.next) as i16 as u32,
            short => short as i8 as u32,
        };
        self.aborted.address = self.next.wrapping_add(distance);
        self.aborted.cycles += 2;
    }

    fn branch(&mut self) {
        let [condition, displacement] = self.aborted.opcode.to_be_bytes();
        self.aim(displacement);
        if condition == 0x61 && self.aborted.cpu.registers[STACK_POINTER] & 1 == 0 {
            self.aborted.pushed =
                Some(self.start.wrapping_add(if displacement == 0 { 4 } else { 2 }));
            self.aborted.cycles += 2 * WORD_CYCLES;
            self.aborted.cpu.pc = self.aborted.address;
            self.step(STACK_POINTER, -4);
        }
    }
}

fn read_access(mode: Mode) -> u16 {
    if matches!(mode, Mode::PcDisplaced | Mode::PcIndexed) { PROGRAM_READ } else { DATA_READ }
}
