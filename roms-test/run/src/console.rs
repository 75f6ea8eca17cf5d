//! What a session needs from an emulator.

use mdspiral_emu::{Buttons, Chip, Event, Machine, Registers};

/// A Genesis that a session can be played on: ours, or another for comparison.
pub trait Console {
    /// Sets what both pads hold from now on.
    fn set_buttons(&mut self, buttons: [Buttons; 2]);

    /// Runs until vertical blanking next starts, before its interrupt.
    fn run_frame(&mut self);

    /// How many frames have run since power-on.
    fn frame(&self) -> u64;

    /// Whether [`Console::peek`] finds ROM or RAM at a 68000 address.
    fn is_memory(&self, address: u32) -> bool;

    /// The byte at a 68000 address.
    fn peek(&self, address: u32) -> u8;

    /// Changes the byte at a 68000 address.
    fn poke(&mut self, address: u32, value: u8);

    /// Presses the reset button.
    fn reset(&mut self);

    /// The 68000's cycles since power-on, less those spent waiting. Few emulators know them.
    fn busy_cycles(&self) -> u64 {
        0
    }

    /// The game's faults and debug output since the last call. Few emulators tell them.
    fn take_events(&mut self) -> Vec<Event> {
        Vec::new()
    }

    /// The 68000's registers. Few emulators show them.
    fn registers(&self) -> Option<Registers> {
        None
    }

    /// A memory of the VDP or the Z80. Few emulators show them.
    fn chip_memory(&self, _: Chip) -> Option<&[u8]> {
        None
    }

    /// Our own console, which alone can be stopped inside a frame.
    fn machine(&mut self) -> Option<&mut Machine> {
        None
    }
}

impl Console for Machine {
    fn set_buttons(&mut self, buttons: [Buttons; 2]) {
        self.set_buttons(buttons);
    }

    fn run_frame(&mut self) {
        self.run_frame();
    }

    fn frame(&self) -> u64 {
        self.frame()
    }

    fn is_memory(&self, address: u32) -> bool {
        self.is_memory(address)
    }

    #[inline]
    fn peek(&self, address: u32) -> u8 {
        self.peek(address)
    }

    fn poke(&mut self, address: u32, value: u8) {
        self.poke(address, value);
    }

    fn reset(&mut self) {
        self.reset();
    }

    fn busy_cycles(&self) -> u64 {
        self.cpu_cycles().saturating_sub(self.idle_cycles())
    }

    fn take_events(&mut self) -> Vec<Event> {
        self.take_events()
    }

    fn registers(&self) -> Option<Registers> {
        Some(self.registers())
    }

    fn chip_memory(&self, chip: Chip) -> Option<&[u8]> {
        Some(self.chip_memory(chip))
    }

    fn machine(&mut self) -> Option<&mut Machine> {
        Some(self)
    }
}
