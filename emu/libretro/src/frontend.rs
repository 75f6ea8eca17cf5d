//! The front end's callbacks, behind safe methods.
#![allow(unsafe_code, reason = "the front end is a C program")]

use std::ffi::{CStr, CString, c_char, c_int, c_uint};
use std::path::PathBuf;
use std::ptr;
use std::sync::LazyLock;

use mdspiral_emu::{Buttons, Picture};

use crate::abi::{self, environment as request, joypad};

/// Five seconds.
const MESSAGE_FRAMES: c_uint = 300;

/// Front ends may keep the pointers to these.
static BUTTON_NAMES: LazyLock<[(Buttons, CString); 12]> =
    LazyLock::new(|| Buttons::NAMED.map(|(name, button)| (button, c_text(name))));

/// What the front end has registered so far. Each must behave as `libretro.h` says.
#[derive(Clone, Copy)]
pub(crate) struct Frontend {
    pub(crate) environment: Option<abi::Environment>,
    pub(crate) video_refresh: Option<abi::VideoRefresh>,
    pub(crate) audio_sample_batch: Option<abi::AudioSampleBatch>,
    pub(crate) input_poll: Option<abi::InputPoll>,
    pub(crate) input_state: Option<abi::InputState>,
}

/// What the front end will use of the coming frame.
pub(crate) struct Wanted {
    pub(crate) picture: bool,
    pub(crate) sound: bool,
}

impl Frontend {
    pub(crate) const NONE: Self = Self {
        environment: None,
        video_refresh: None,
        audio_sample_batch: None,
        input_poll: None,
        input_state: None,
    };

    /// Makes a request, and returns what the front end left in `data` unless it declined.
    ///
    /// # Safety
    /// `T` must be the type that libretro prescribes for the request.
    unsafe fn ask<T>(&self, request: c_uint, mut data: T) -> Option<T> {
        // SAFETY: the caller's promise.
        unsafe { self.environment?(request, (&raw mut data).cast()) }.then_some(data)
    }

    /// Each option is a key and `Label; default|other|...`.
    pub(crate) fn declare_options(&self, [first, second]: [(&CStr, &CStr); 2]) {
        let variable = |(key, value): (&CStr, &CStr)| abi::Variable {
            key: key.as_ptr(),
            value: value.as_ptr(),
        };
        let end = abi::Variable { key: ptr::null(), value: ptr::null() };
        // SAFETY: the request takes variables up to a null one.
        unsafe { self.ask(request::SET_VARIABLES, [variable(first), variable(second), end]) };
    }

    pub(crate) fn declare_pads(&self) {
        const KINDS: &[abi::ControllerDescription] = &[
            abi::ControllerDescription {
                description: c"3-button pad".as_ptr(),
                id: abi::DEVICE_JOYPAD,
            },
            abi::ControllerDescription {
                description: c"6-button pad".as_ptr(),
                id: abi::DEVICE_SIX_BUTTON_PAD,
            },
        ];
        const PORT: abi::ControllerInfo =
            abi::ControllerInfo { types: KINDS.as_ptr(), count: KINDS.len() as c_uint };
        let end = abi::ControllerInfo { types: ptr::null(), count: 0 };
        // SAFETY: the request takes ports up to a null one.
        unsafe { self.ask(request::SET_CONTROLLER_INFO, [PORT, PORT, end]) };
    }

    pub(crate) fn name_buttons(&self) {
        const BUTTONS: usize = joypad::LAYOUT.len();
        let descriptors: [_; 2 * BUTTONS + 1] = std::array::from_fn(|index| {
            let (port, (id, button)) = (index / BUTTONS, joypad::LAYOUT[index % BUTTONS]);
            let name = BUTTON_NAMES.iter().find(|(named, _)| port < 2 && *named == button);
            let description = name.map_or(ptr::null(), |(_, name)| name.as_ptr());
            abi::InputDescriptor {
                port: port as c_uint,
                device: abi::DEVICE_JOYPAD,
                index: 0,
                id,
                description,
            }
        });
        // SAFETY: the request takes descriptors up to one without a description.
        unsafe { self.ask(request::SET_INPUT_DESCRIPTORS, descriptors) };
    }

    /// Returns whether the front end can show a [`Picture`]'s pixels.
    pub(crate) fn choose_pixel_format(&self) -> bool {
        // SAFETY: the request takes a C enum.
        unsafe { self.ask(request::SET_PIXEL_FORMAT, abi::PIXEL_FORMAT_XRGB8888) }.is_some()
    }

    pub(crate) fn option(&self, key: &CStr) -> Option<String> {
        let variable = abi::Variable { key: key.as_ptr(), value: ptr::null() };
        // SAFETY: the request takes a variable, and sets its value to a C string or null.
        unsafe { text(self.ask(request::GET_VARIABLE, variable)?.value) }
    }

    pub(crate) fn options_changed(&self) -> bool {
        // SAFETY: the request takes a bool.
        unsafe { self.ask(request::GET_VARIABLE_UPDATE, false) }.unwrap_or(false)
    }

    pub(crate) fn save_folder(&self) -> Option<PathBuf> {
        // SAFETY: the request takes a pointer, and sets it to a C string or null.
        let folder = unsafe { text(self.ask(request::GET_SAVE_DIRECTORY, ptr::null())?) };
        folder.filter(|folder| !folder.is_empty()).map(PathBuf::from)
    }

    fn output_flags(&self) -> c_int {
        // SAFETY: the request takes an int.
        unsafe { self.ask(request::GET_AUDIO_VIDEO_ENABLE, 0) }.unwrap_or(abi::ENABLE_VIDEO)
    }

    /// Whether the state being loaded is the front end's own, for run-ahead, and not the player's.
    pub(crate) fn is_running_ahead(&self) -> bool {
        self.output_flags() & abi::FAST_STATES != 0
    }

    pub(crate) fn wanted(&self) -> Wanted {
        let flags = self.output_flags();
        // Notes stand still while no sound is made, so a frame that is only muted still makes it.
        Wanted {
            picture: flags & abi::ENABLE_VIDEO != 0,
            sound: flags & abi::HARD_DISABLE_AUDIO == 0,
        }
    }

    /// Shows a line on screen, and logs it.
    pub(crate) fn tell(&self, line: &str) {
        self.log(line);
        let line = c_text(line);
        // SAFETY: the request takes a message, and copies its text.
        unsafe {
            self.ask(
                request::SET_MESSAGE,
                abi::Message { text: line.as_ptr(), frames: MESSAGE_FRAMES },
            )
        };
    }

    pub(crate) fn log(&self, line: &str) {
        // SAFETY: the request takes a struct of one function, which works like `printf`.
        unsafe {
            if let Some(Some(log)) = self.ask(request::GET_LOG_INTERFACE, None::<abi::Log>) {
                log(abi::LOG_INFO, c"%s\n".as_ptr(), c_text(line).as_ptr());
            }
        }
    }

    pub(crate) fn poll_buttons(&self) -> [Buttons; 2] {
        let (Some(poll), Some(state)) = (self.input_poll, self.input_state) else {
            return [Buttons::NONE; 2];
        };
        // SAFETY: it takes nothing.
        unsafe { poll() };
        [0, 1].map(|port| {
            // SAFETY: it takes only numbers.
            let is_held = |id| unsafe { state(port, abi::DEVICE_JOYPAD, 0, id) } != 0;
            let held = joypad::LAYOUT.into_iter().filter(|&(id, _)| is_held(id));
            held.fold(Buttons::NONE, |held, (_, button)| held | button)
        })
    }

    /// Without a new picture, the front end keeps the last.
    pub(crate) fn show(&self, picture: &Picture, is_new: bool) {
        let Some(video_refresh) = self.video_refresh else { return };
        let pixels = if is_new { picture.pixels().as_ptr() } else { ptr::null() };
        let (width, height) = (picture.width(), picture.height());
        // SAFETY: the picture has that many rows of that many pixels.
        unsafe {
            video_refresh(
                pixels.cast(),
                width as c_uint,
                height as c_uint,
                width * size_of::<u32>(),
            )
        };
    }

    pub(crate) fn play(&self, sound: &[[i16; 2]]) {
        if let Some(audio_sample_batch) = self.audio_sample_batch {
            // SAFETY: there are that many pairs of samples.
            unsafe { audio_sample_batch(sound.as_ptr().cast(), sound.len()) };
        }
    }
}

fn c_text(text: &str) -> CString {
    CString::new(mdspiral_formats::printable(text)).unwrap_or_default()
}

/// # Safety
/// `pointer` must be null or a C string.
unsafe fn text(pointer: *const c_char) -> Option<String> {
    // SAFETY: the caller's promise.
    (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned())
}
