//! A libretro front end that does nothing for a frame unless it is asked to keep the result.
#![allow(unsafe_code, reason = "a libretro core is a C library")]

mod callbacks;
mod frontend;
mod functions;

use std::cell::RefCell;
use std::ffi::{CString, c_uint};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io, ptr};

use mdspiral_emu::Buttons;
use tempfile::TempDir;

use crate::{Screen, abi};
use frontend::Frontend;
use functions::Functions;

/// What a core is asked to produce.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Output {
    /// Nothing: the core is told, in every way that libretro has, to skip what it can.
    Headless,
    /// Picture and sound, which the host does not look at.
    #[default]
    Discarded,
    /// Picture and sound, kept for [`Core::screen`] and [`Core::take_sound`].
    Kept,
}

/// How to start a core.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Core options that differ from their defaults, as key and value.
    pub options: Vec<(String, String)>,
    /// Whether the pads have six buttons instead of three.
    pub six_buttons: bool,
}

/// Why a core did not start.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum CoreError {
    #[error("cannot read the core {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("{} is not a libretro core: {cause}", path.display())]
    NotACore { path: PathBuf, cause: libloading::Error },
    #[error("cannot prepare a temporary folder for the core: {0}")]
    Folder(#[from] io::Error),
    #[error("the core has no option {key} with a value {value}")]
    UnknownOption { key: String, value: String },
    #[error("the core refused the ROM{}", messages.iter().map(|text| format!(": {text}")).collect::<String>())]
    Refused { messages: Vec<String> },
}

/// A libretro core with a game loaded.
pub struct Core {
    functions: Functions,
    frontend: Rc<RefCell<Frontend>>,
    work_ram: *mut [u8],
    /// Declared last, since Windows cannot delete a library that is still loaded.
    folder: Rc<TempDir>,
}

impl Core {
    /// Loads the core in `library` and switches it on with `rom`.
    pub fn start(library: &Path, rom: &[u8], settings: &Settings) -> Result<Core, CoreError> {
        let folder = Rc::new(TempDir::new()?);
        let functions = Functions::load_private_copy(library, folder.path())?;
        let frontend = Rc::new(RefCell::new(Frontend::new(c_path(folder.path())?)));
        let mut core = Core { functions, frontend, work_ram: &mut [], folder };

        core.call(callbacks::register);
        for (key, value) in &settings.options {
            core.set_option(key, value)?;
        }
        // SAFETY: the callbacks are registered, which is all that libretro asks for first.
        core.call(|functions| unsafe { (functions.init)() });
        core.load_game(rom)?;

        let device = if settings.six_buttons {
            abi::DEVICE_SIX_BUTTON_PAD
        } else {
            abi::DEVICE_THREE_BUTTON_PAD
        };
        for port in 0..2 {
            // SAFETY: a game is loaded, and cores must tolerate devices that they do not know.
            core.call(|functions| unsafe { (functions.set_controller_port_device)(port, device) });
        }
        core.work_ram = core.memory(abi::MEMORY_SYSTEM_RAM);
        Ok(core)
    }

    fn load_game(&mut self, rom: &[u8]) -> Result<(), CoreError> {
        // Genesis Plus GX reads the file itself, and takes the system from its extension.
        let file = self.folder.path().join("game.md");
        fs::write(&file, rom)?;
        let path = c_path(&file)?;
        let game = abi::GameInfo {
            path: path.as_ptr(),
            data: rom.as_ptr().cast(),
            size: rom.len(),
            meta: ptr::null(),
        };
        // SAFETY: the core is initialised, and `game` is valid for the call.
        let loaded = self.call(|functions| unsafe { (functions.load_game)(&game) });
        if loaded { Ok(()) } else { Err(CoreError::Refused { messages: self.take_messages() }) }
    }

    /// Calls into the core, with its callbacks directed at this core's front end.
    fn call<T>(&self, action: impl FnOnce(&Functions) -> T) -> T {
        callbacks::direct_to(&self.frontend);
        action(&self.functions)
    }

    /// Changes a core option, as a player would in the menu.
    pub fn set_option(&mut self, key: &str, value: &str) -> Result<(), CoreError> {
        let known = self.frontend.borrow_mut().set_option(key, value);
        if known {
            Ok(())
        } else {
            Err(CoreError::UnknownOption { key: key.into(), value: value.into() })
        }
    }

    /// Chooses what the following frames produce.
    pub fn set_output(&mut self, output: Output) {
        self.frontend.borrow_mut().output = output;
    }

    /// Holds these buttons on both pads from now on.
    pub fn set_buttons(&mut self, buttons: [Buttons; 2]) {
        self.frontend.borrow_mut().joypads = buttons.map(|held| {
            let pressed = abi::joypad::LAYOUT.iter().filter(|(_, button)| held.contains(*button));
            pressed.fold(0, |bits, (id, _)| bits | 1 << id)
        });
    }

    /// Runs one frame.
    pub fn run_frame(&mut self) {
        let Frontend { output, audio_buffer_status, .. } = *self.frontend.borrow();
        // SAFETY: a game is loaded, and the status callback is the core's own.
        self.call(|functions| unsafe {
            // PicoDrive skips frames only while it fears that the sound will run out.
            if let Some(report) = audio_buffer_status {
                report(true, 0, output == Output::Headless);
            }
            (functions.run)();
        });
    }

    /// Presses the console's reset button.
    pub fn reset(&mut self) {
        // SAFETY: a game is loaded.
        self.call(|functions| unsafe { (functions.reset)() });
    }

    /// Replaces the list of cheat codes.
    pub fn set_cheats(&mut self, list: &[&str]) {
        // SAFETY: a game is loaded, and each text is valid for its call.
        self.call(|functions| unsafe {
            (functions.cheat_reset)();
            for (index, codes) in (0..).zip(list.iter().copied().flat_map(CString::new)) {
                (functions.cheat_set)(index, true, codes.as_ptr());
            }
        });
    }

    /// Switches off one entry of that list, and leaves the others.
    pub fn disable_cheat(&mut self, index: u32) {
        // SAFETY: a game is loaded, and the text is valid for the call.
        self.call(|functions| unsafe { (functions.cheat_set)(index, false, c"".as_ptr()) });
    }

    /// Closes the game, and keeps the folder of its saves.
    pub fn close(self) -> Rc<TempDir> {
        Rc::clone(&self.folder)
    }

    /// The last picture made with [`Output::Kept`].
    pub fn screen(&self) -> Screen {
        self.frontend.borrow().screen.clone()
    }

    /// The sound made with [`Output::Kept`] since the last call.
    pub fn take_sound(&mut self) -> Vec<[i16; 2]> {
        std::mem::take(&mut self.frontend.borrow_mut().sound)
    }

    /// What the core has asked to show on screen since the last call.
    pub fn take_messages(&mut self) -> Vec<String> {
        std::mem::take(&mut self.frontend.borrow_mut().messages)
    }

    /// The picture's size, and the rates of frames and samples.
    pub fn av_info(&self) -> abi::SystemAvInfo {
        let mut info = abi::SystemAvInfo::default();
        // SAFETY: a game is loaded, and `info` is valid for the call.
        self.call(|functions| unsafe { (functions.get_system_av_info)(&mut info) });
        info
    }

    /// The folder that the core is given for its saves. It is deleted with the core.
    pub fn save_folder(&self) -> &Path {
        self.folder.path()
    }

    /// Work RAM as the core exposes it: words in the host's byte order.
    pub fn work_ram(&self) -> &[u8] {
        // SAFETY: the memory lasts as long as the game, and changes only within `&mut self` methods.
        unsafe { &*self.work_ram }
    }

    /// Work RAM for writing, as a front end's cheats do.
    pub fn work_ram_mut(&mut self) -> &mut [u8] {
        // SAFETY: the memory lasts as long as the game, and the core cannot run during this borrow.
        unsafe { &mut *self.work_ram }
    }

    /// The cartridge's save memory, empty if it has none.
    pub fn save_ram_mut(&mut self) -> &mut [u8] {
        // SAFETY: as for work RAM.
        unsafe { &mut *self.memory(abi::MEMORY_SAVE_RAM) }
    }

    fn memory(&self, id: c_uint) -> *mut [u8] {
        // SAFETY: a game is loaded.
        let (data, size) = self.call(|functions| unsafe {
            ((functions.get_memory_data)(id), (functions.get_memory_size)(id))
        });
        if data.is_null() { &mut [] } else { ptr::slice_from_raw_parts_mut(data.cast(), size) }
    }

    /// The core's saved state, if it can make one.
    pub fn save_state(&mut self) -> Option<Vec<u8>> {
        // SAFETY: a game is loaded, and the buffer has the size that is passed with it.
        self.call(|functions| unsafe {
            let mut state = vec![0_u8; (functions.serialize_size)()];
            (functions.serialize)(state.as_mut_ptr().cast(), state.len()).then_some(state)
        })
    }

    /// Loads a saved state, and tells whether the core accepted it.
    #[must_use]
    pub fn load_state(&mut self, state: &[u8]) -> bool {
        // SAFETY: a game is loaded, and the buffer has the size that is passed with it.
        self.call(|functions| unsafe {
            (functions.unserialize)(state.as_ptr().cast(), state.len())
        })
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        // A core that never got as far as a game has no work RAM, and nothing to shut down.
        if !self.work_ram.is_empty() {
            // SAFETY: a game is loaded, and nothing calls the core afterwards.
            self.call(|functions| unsafe {
                (functions.unload_game)();
                (functions.deinit)();
            });
        }
    }
}

fn c_path(path: &Path) -> io::Result<CString> {
    Ok(CString::new(path.as_os_str().as_encoded_bytes())?)
}
