//! What compiled code and the console agree on.

use super::{Address, Flags, Instruction, Register};

/// The size of work RAM, which repeats from $E00000 up.
pub const RAM_BYTES: usize = 0x1_0000;

/// The console, while compiled code runs on it.
///
/// Time is a budget of cycles. An instruction may begin while that is not negative.
pub trait Host {
    /// Lends what compiled code works on.
    fn state(&mut self) -> State<'_>;

    /// Runs an instruction that compiled code cannot, such as one that reads a port. Returns whether
    /// the next one in memory is to follow.
    fn interpret(&mut self, instruction: &Instruction, budget: &mut i32) -> bool;

    /// As [`Host::interpret`], but only the write and the time of a `move`, which leaves the registers
    /// with compiled code. `None`, with nothing changed, has the whole instruction interpreted instead.
    fn write_port(
        &mut self,
        instruction: &Instruction,
        address: u32,
        value: u32,
        budget: &mut i32,
    ) -> Option<bool>;
}

/// The part of the console that compiled code reaches by itself.
pub struct State<'a> {
    /// d0 to d7, then a0 to a7.
    pub registers: &'a mut [u32; 16],
    /// The condition codes.
    pub flags: &'a mut Flags,
    /// The upper byte of the status register, in place.
    pub system: &'a mut u16,
    /// Work RAM.
    pub ram: &'a mut [u8; RAM_BYTES],
    /// For [`Assumptions::checks_coverage`]: a bit for each word of the ROM, the first lowest.
    pub coverage: &'a [u64],
    /// For [`Assumptions::watch_masks`]: a byte for each byte of RAM.
    pub watched: Option<&'a [u8; RAM_BYTES]>,
}

/// What is built into compiled code, so that it must not be run otherwise.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Assumptions {
    /// The addresses below this show the ROM's own bytes.
    pub rom_end: u32,
    /// The instructions at these addresses are interpreted. Sorted.
    pub stops: Vec<u32>,
    /// Instructions are interpreted until [`State::coverage`] has their bits.
    pub checks_coverage: bool,
    /// Accesses to RAM are interpreted if [`State::watched`] has one of these bits where they start.
    pub watch_masks: WatchMasks,
    /// Reads of the ROM are interpreted.
    pub watches_rom: bool,
}

/// Bits of [`State::watched`] for each kind of access: `[based on sp][is a write]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WatchMasks(pub [[u8; 2]; 2]);

impl WatchMasks {
    /// The bits for an operand that is read, written or both.
    #[inline]
    pub fn of(self, address: &Address, is_read: bool, is_written: bool) -> u8 {
        let [read, written] = self.0[usize::from(address.base == Some(Register::STACK_POINTER))];
        (read * u8::from(is_read)) | (written * u8::from(is_written))
    }
}

/// Why compiled code has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// It has gone to this address, which is not compiled.
    Uncompiled(u32),
    /// The instructions at this address are for the interpreter: the budget may end among them, or
    /// one is not covered yet.
    Declined(u32),
    /// [`Host::interpret`] ran the last instruction, or refused it.
    Interpreted,
}
