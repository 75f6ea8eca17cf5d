//! Our console and libretro cores behind one interface.

use mdspiral_emu::{Buttons, LoadError, Machine, Options, PadKind, Picture, SAMPLE_RATE_HZ};
use mdspiral_run::Console;

use crate::{Core, Output, Screen, abi};

/// Work RAM repeats from here to the end of the address space.
const WORK_RAM_MIRRORS: u32 = 0xE0_0000;

/// A running Genesis.
pub struct Emulator(Kind);

enum Kind {
    Ours { machine: Box<Machine>, output: Output, picture: Picture, sound: Vec<[i16; 2]> },
    Core { core: Core, frame: u64 },
}

impl Emulator {
    /// Our console, which starts headless.
    pub fn ours(rom: &[u8], six_buttons: bool) -> Result<Emulator, LoadError> {
        let mut machine = Box::new(Machine::new(rom, &Options::default())?);
        if six_buttons {
            machine.set_pads([PadKind::SixButton; 2]);
        }
        let (picture, sound) = Default::default();
        Ok(Emulator(Kind::Ours { machine, output: Output::Headless, picture, sound }))
    }

    /// Chooses what the following frames produce.
    pub fn set_output(&mut self, wanted: Output) {
        match &mut self.0 {
            Kind::Ours { output, .. } => *output = wanted,
            Kind::Core { core, .. } => core.set_output(wanted),
        }
    }

    /// The last picture made with [`Output::Kept`].
    pub fn screen(&self) -> Screen {
        match &self.0 {
            Kind::Ours { picture, .. } => picture.into(),
            Kind::Core { core, .. } => core.screen(),
        }
    }

    /// The sound made with [`Output::Kept`] since the last call.
    pub fn take_sound(&mut self) -> Vec<[i16; 2]> {
        match &mut self.0 {
            Kind::Ours { sound, .. } => std::mem::take(sound),
            Kind::Core { core, .. } => core.take_sound(),
        }
    }

    /// Stereo samples a second.
    pub fn sample_rate_hz(&self) -> u32 {
        match &self.0 {
            Kind::Ours { .. } => SAMPLE_RATE_HZ,
            Kind::Core { core, .. } => core.av_info().sample_rate as u32,
        }
    }

    /// The 64 KiB at $FF0000, in the console's byte order.
    pub fn work_ram(&self) -> Vec<u8> {
        match &self.0 {
            Kind::Ours { machine, .. } => machine.work_ram().to_vec(),
            Kind::Core { core, .. } => {
                let words = core.work_ram().as_chunks().0.iter();
                words.flat_map(|&word| u16::from_ne_bytes(word).to_be_bytes()).collect()
            }
        }
    }
}

impl From<Core> for Emulator {
    fn from(core: Core) -> Emulator {
        Emulator(Kind::Core { core, frame: 0 })
    }
}

/// A core shows only its work RAM: elsewhere it reads as 0 and ignores writes.
fn core_ram_index(address: u32) -> Option<usize> {
    (address >= WORK_RAM_MIRRORS).then_some(abi::host_offset(usize::from(address as u16)))
}

impl Console for Emulator {
    fn set_buttons(&mut self, buttons: [Buttons; 2]) {
        match &mut self.0 {
            Kind::Ours { machine, .. } => machine.set_buttons(buttons),
            Kind::Core { core, .. } => core.set_buttons(buttons),
        }
    }

    fn run_frame(&mut self) {
        match &mut self.0 {
            Kind::Ours { machine, output: Output::Headless, .. } => machine.run_frame(),
            Kind::Ours { machine, output, picture, sound } => {
                machine.run_frame_into(Some(picture), Some(sound));
                if *output == Output::Discarded {
                    sound.clear();
                }
            }
            Kind::Core { core, frame } => {
                core.run_frame();
                *frame += 1;
            }
        }
    }

    fn frame(&self) -> u64 {
        match &self.0 {
            Kind::Ours { machine, .. } => machine.frame(),
            Kind::Core { frame, .. } => *frame,
        }
    }

    fn is_memory(&self, address: u32) -> bool {
        match &self.0 {
            Kind::Ours { machine, .. } => machine.is_memory(address),
            Kind::Core { .. } => core_ram_index(address).is_some(),
        }
    }

    fn peek(&self, address: u32) -> u8 {
        match &self.0 {
            Kind::Ours { machine, .. } => machine.peek(address),
            Kind::Core { core, .. } => {
                core_ram_index(address).map_or(0, |index| core.work_ram()[index])
            }
        }
    }

    fn poke(&mut self, address: u32, value: u8) {
        match (&mut self.0, core_ram_index(address)) {
            (Kind::Ours { machine, .. }, _) => machine.poke(address, value),
            (Kind::Core { core, .. }, Some(index)) => core.work_ram_mut()[index] = value,
            (Kind::Core { .. }, None) => {}
        }
    }

    fn reset(&mut self) {
        match &mut self.0 {
            Kind::Ours { machine, .. } => machine.reset(),
            Kind::Core { core, .. } => core.reset(),
        }
    }
}
