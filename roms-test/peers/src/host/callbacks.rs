//! The functions that a core calls. They have no context argument, so a thread-local supplies it.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::rc::Rc;
use std::{mem, ptr, slice};

use super::Output;
use super::frontend::{Frontend, PixelFormat};
use super::functions::Functions;
use crate::abi::{self, environment as request};

thread_local! {
    static CURRENT: RefCell<Option<Rc<RefCell<Frontend>>>> = const { RefCell::new(None) };
}

/// Makes `frontend` the one that answers this thread's callbacks.
pub(super) fn direct_to(frontend: &Rc<RefCell<Frontend>>) {
    CURRENT.set(Some(Rc::clone(frontend)));
}

fn with_frontend<T>(action: impl FnOnce(&mut Frontend) -> T) -> T {
    CURRENT.with_borrow(|current| {
        action(&mut current.as_ref().expect("cores call back only when called").borrow_mut())
    })
}

pub(super) fn register(functions: &Functions) {
    // SAFETY: these come first in a core's life, and the callbacks have libretro's signatures.
    unsafe {
        (functions.set_environment)(environment);
        (functions.set_video_refresh)(video_refresh);
        (functions.set_audio_sample)(audio_sample);
        (functions.set_audio_sample_batch)(audio_sample_batch);
        (functions.set_input_poll)(input_poll);
        (functions.set_input_state)(input_state);
    }
}

unsafe extern "C" fn environment(request: c_uint, data: *mut c_void) -> bool {
    // SAFETY: the core passes what libretro prescribes for the request.
    with_frontend(|frontend| unsafe { answer(frontend, request, data) })
}

/// # Safety
/// `data` must point to the type that libretro prescribes for `request`.
unsafe fn answer(frontend: &mut Frontend, request: c_uint, data: *mut c_void) -> bool {
    // SAFETY: each arm uses the type of its request.
    unsafe {
        match request {
            request::GET_INPUT_BITMASKS => {}
            request::GET_VARIABLE_UPDATE => *data.cast() = mem::take(&mut frontend.options_changed),
            request::GET_SAVE_DIRECTORY => *data.cast() = frontend.save_folder.as_ptr(),
            request::GET_LOG_INTERFACE => *data.cast() = ignore_log as extern "C" fn(_, _),
            request::GET_AUDIO_VIDEO_ENABLE => {
                *data.cast() = if frontend.output == Output::Headless {
                    abi::HARD_DISABLE_AUDIO
                } else {
                    abi::ENABLE_VIDEO | abi::ENABLE_AUDIO
                };
            }
            request::GET_VARIABLE => {
                let variable = &mut *data.cast::<abi::Variable>();
                variable.value =
                    frontend.option(&text(variable.key)).map_or(ptr::null(), CStr::as_ptr);
                return !variable.value.is_null();
            }
            request::SET_VARIABLES => {
                let variables = (0..).map(|index| &*data.cast::<abi::Variable>().add(index));
                for variable in variables.take_while(|variable| !variable.key.is_null()) {
                    frontend.declare_option(&text(variable.key), &text(variable.value));
                }
            }
            request::SET_MESSAGE => {
                frontend.messages.push(text((*data.cast::<abi::Message>()).text))
            }
            request::SET_AUDIO_BUFFER_STATUS_CALLBACK => {
                frontend.audio_buffer_status = data.cast::<Option<_>>().as_ref().copied().flatten();
            }
            request::SET_PIXEL_FORMAT => match *data.cast() {
                abi::PIXEL_FORMAT_RGB565 => frontend.pixel_format = PixelFormat::Rgb565,
                abi::PIXEL_FORMAT_XRGB8888 => frontend.pixel_format = PixelFormat::Xrgb8888,
                _ => return false,
            },
            _ => return false,
        }
    }
    true
}

/// # Safety
/// `pointer` must be a C string.
unsafe fn text(pointer: *const c_char) -> String {
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned()
}

/// Genesis Plus GX crashes without a log. The real signature is variadic, which stable Rust cannot
/// define; C's calling conventions let a function ignore the further arguments.
extern "C" fn ignore_log(_level: c_int, _format: *const c_char) {}

unsafe extern "C" fn video_refresh(
    pixels: *const c_void,
    width: c_uint,
    height: c_uint,
    pitch: usize,
) {
    with_frontend(|frontend| {
        if frontend.output == Output::Kept && !pixels.is_null() {
            let row_bytes = width as usize * frontend.pixel_format.bytes_per_pixel();
            // SAFETY: the core passes `height` rows of `width` pixels, `pitch` bytes apart.
            let row =
                |y| unsafe { slice::from_raw_parts(pixels.cast::<u8>().add(y * pitch), row_bytes) };
            frontend.keep_picture(width as usize, (0..height as usize).map(row));
        }
    });
}

extern "C" fn audio_sample(left: i16, right: i16) {
    keep_sound(&[[left, right]]);
}

unsafe extern "C" fn audio_sample_batch(samples: *const i16, frames: usize) -> usize {
    // SAFETY: the core passes `frames` pairs of samples.
    keep_sound(unsafe { slice::from_raw_parts(samples.cast(), frames) });
    frames
}

fn keep_sound(samples: &[[i16; 2]]) {
    with_frontend(|frontend| {
        if frontend.output == Output::Kept {
            frontend.sound.extend_from_slice(samples);
        }
    });
}

extern "C" fn input_poll() {}

extern "C" fn input_state(port: c_uint, _device: c_uint, _index: c_uint, id: c_uint) -> i16 {
    let held = with_frontend(|frontend| frontend.joypads.get(port as usize).copied().unwrap_or(0));
    (if id == abi::joypad::MASK { held } else { held.unbounded_shr(id) & 1 }) as i16
}
