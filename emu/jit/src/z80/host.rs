//! What compiled code and the sound board agree on.

/// The size of the Z80's RAM, which starts at address 0.
pub const RAM_BYTES: usize = 0x2000;

/// The sound board, while compiled code runs on it.
///
/// An access beyond RAM may take up to `spare_cycles` longer than usual, and returns how much. If it
/// returns `None`, it must have changed nothing, and its instruction is left to the interpreter.
pub trait Host {
    /// Lends the RAM.
    fn ram(&mut self) -> &mut [u8; RAM_BYTES];

    /// Returns the byte too.
    fn read(&mut self, address: u16, cycle: u64, spare_cycles: u64) -> Option<(u8, u64)>;

    /// Writes a byte.
    fn write(&mut self, address: u16, value: u8, cycle: u64, spare_cycles: u64) -> Option<u64>;
}

/// The part of the processor that compiled code uses, between two instructions.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct State {
    /// B, C, D, E, H, L, F and A, which is how opcodes number them.
    pub bytes: [u8; 8],
    /// The same of the other set.
    pub shadows: [u8; 8],
    /// IX and IY.
    pub indexes: [u16; 2],
    /// The stack pointer.
    pub sp: u16,
    /// The internal address latch.
    pub wz: u16,
    /// The program counter.
    pub pc: u16,
    /// IFF1 and IFF2.
    pub interrupts_enabled: [bool; 2],
    /// Counts opcode fetches.
    pub refresh: u8,
    /// What the last instruction was.
    pub previous: Previous,
    /// When the next instruction starts.
    pub cycle: u64,
}

/// What an instruction leaves behind for the next one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Previous {
    /// Nothing.
    Ordinary,
    /// It computed the flags.
    SetFlags,
    /// It was EI.
    EnabledInterrupts,
}

/// Why compiled code has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Exit {
    /// What is in RAM here has not been compiled.
    Uncompiled,
    /// The next instruction is one for the interpreter.
    Declined,
    /// The limit may fall among the next instructions.
    NearLimit,
    /// It is in a loop that may only be waiting, which the interpreter can skip.
    Waiting,
}
