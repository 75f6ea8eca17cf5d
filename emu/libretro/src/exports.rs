//! The functions that a front end calls. `libretro.h` says what each must do and may assume.
#![allow(unsafe_code, reason = "this is the core's C interface")]

use std::ffi::{CStr, c_char, c_uint, c_void};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{ptr, slice};

use mdspiral_emu::{PadKind, SAMPLE_RATE_HZ};

use crate::abi;
use crate::frontend::Frontend;
use crate::loaded_game::LoadedGame;
use crate::mirror::Mirror;
use crate::options;

const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "\0");

/// Every video mode fills the same television screen.
const GEOMETRY: abi::GameGeometry = abi::GameGeometry {
    base_width: 320,
    base_height: 224,
    max_width: 320,
    max_height: 480,
    aspect_ratio: 4.0 / 3.0,
};

// libretro's functions take no context, so there is one console for each copy of the library.
static FRONTEND: Mutex<Frontend> = Mutex::new(Frontend::NONE);
static PADS: Mutex<[PadKind; 2]> = Mutex::new([PadKind::ThreeButton; 2]);
static GAME: Mutex<Option<LoadedGame>> = Mutex::new(None);

fn lock<T>(global: &Mutex<T>) -> MutexGuard<'_, T> {
    global.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A front end that calls in from within a callback finds no game, instead of a deadlock.
fn with_game<T>(action: impl FnOnce(&mut LoadedGame) -> T) -> Option<T> {
    GAME.try_lock().ok()?.as_mut().map(action)
}

#[unsafe(no_mangle)]
extern "C" fn retro_api_version() -> c_uint {
    abi::API_VERSION
}

#[unsafe(no_mangle)]
unsafe extern "C" fn retro_get_system_info(info: *mut abi::SystemInfo) {
    let ours = abi::SystemInfo {
        library_name: c"mdspiral".as_ptr(),
        library_version: VERSION.as_ptr().cast(),
        valid_extensions: c"md|bin|gen|smd".as_ptr(),
        need_fullpath: false,
        block_extract: false,
    };
    // SAFETY: the front end passes room for one.
    unsafe { info.write(ours) };
}

#[unsafe(no_mangle)]
unsafe extern "C" fn retro_get_system_av_info(info: *mut abi::SystemAvInfo) {
    let fps = with_game(|game| game.region().frames_per_second()).unwrap_or_default();
    // SAFETY: the front end passes room for one.
    unsafe {
        info.write(abi::SystemAvInfo {
            geometry: GEOMETRY,
            fps,
            sample_rate: SAMPLE_RATE_HZ.into(),
        })
    };
}

#[unsafe(no_mangle)]
extern "C" fn retro_set_environment(callback: Option<abi::Environment>) {
    lock(&FRONTEND).environment = callback;
    let frontend = *lock(&FRONTEND);
    frontend.declare_options([options::RECORD, options::REGION]);
    frontend.declare_pads();
}

#[unsafe(no_mangle)]
extern "C" fn retro_set_video_refresh(callback: Option<abi::VideoRefresh>) {
    lock(&FRONTEND).video_refresh = callback;
}

/// Sound leaves in batches only.
#[unsafe(no_mangle)]
extern "C" fn retro_set_audio_sample(_: Option<abi::AudioSample>) {}

#[unsafe(no_mangle)]
extern "C" fn retro_set_audio_sample_batch(callback: Option<abi::AudioSampleBatch>) {
    lock(&FRONTEND).audio_sample_batch = callback;
}

#[unsafe(no_mangle)]
extern "C" fn retro_set_input_poll(callback: Option<abi::InputPoll>) {
    lock(&FRONTEND).input_poll = callback;
}

#[unsafe(no_mangle)]
extern "C" fn retro_set_input_state(callback: Option<abi::InputState>) {
    lock(&FRONTEND).input_state = callback;
}

/// Nothing exists before a game is loaded.
#[unsafe(no_mangle)]
extern "C" fn retro_init() {}

#[unsafe(no_mangle)]
extern "C" fn retro_deinit() {
    retro_unload_game();
    *lock(&PADS) = Default::default();
}

#[unsafe(no_mangle)]
extern "C" fn retro_set_controller_port_device(port: c_uint, device: c_uint) {
    if let Some(pad) = lock(&PADS).get_mut(port as usize) {
        *pad = match device {
            abi::DEVICE_NONE => PadKind::Unplugged,
            abi::DEVICE_SIX_BUTTON_PAD => PadKind::SixButton,
            _ => PadKind::ThreeButton,
        };
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn retro_load_game(game: Option<&abi::GameInfo>) -> bool {
    let Some(game) = game.filter(|game| !game.data.is_null()) else { return false };
    // SAFETY: the front end passes that many bytes, and a C string unless the game has no file.
    let (dump, path) = unsafe {
        let path = (!game.path.is_null()).then(|| CStr::from_ptr(game.path).to_string_lossy());
        (slice::from_raw_parts(game.data.cast(), game.size), path.unwrap_or("game".into()))
    };
    let frontend = *lock(&FRONTEND);
    let started = LoadedGame::start(dump, Path::new(&*path), &frontend);
    let started = started.inspect_err(|error| frontend.tell(&format!("{path}: {error}"))).ok();
    let loaded = started.is_some();
    *lock(&GAME) = started;
    loaded
}

/// No game takes more than one file.
#[unsafe(no_mangle)]
extern "C" fn retro_load_game_special(_: c_uint, _: *const abi::GameInfo, _: usize) -> bool {
    false
}

#[unsafe(no_mangle)]
extern "C" fn retro_unload_game() {
    let (game, frontend) = (lock(&GAME).take(), *lock(&FRONTEND));
    if let Some(game) = game {
        game.finish(&frontend);
    }
}

#[unsafe(no_mangle)]
extern "C" fn retro_get_region() -> c_uint {
    let is_pal = with_game(|game| game.region().is_pal()).unwrap_or(false);
    if is_pal { abi::REGION_PAL } else { abi::REGION_NTSC }
}

#[unsafe(no_mangle)]
extern "C" fn retro_reset() {
    with_game(LoadedGame::reset);
}

#[unsafe(no_mangle)]
extern "C" fn retro_run() {
    let (frontend, pads) = (*lock(&FRONTEND), *lock(&PADS));
    with_game(|game| game.run_frame(pads, &frontend));
}

#[unsafe(no_mangle)]
extern "C" fn retro_serialize_size() -> usize {
    with_game(|game| game.state_bytes()).unwrap_or(0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn retro_serialize(data: *mut c_void, size: usize) -> bool {
    let Some(state) = with_game(LoadedGame::save_state) else { return false };
    let Some(spare_bytes) = size.checked_sub(state.len()) else { return false };
    // SAFETY: the front end passes room for `size` bytes.
    unsafe {
        data.copy_from_nonoverlapping(state.as_ptr().cast(), state.len());
        data.add(state.len()).write_bytes(0, spare_bytes);
    }
    true
}

#[unsafe(no_mangle)]
unsafe extern "C" fn retro_unserialize(data: *const c_void, size: usize) -> bool {
    // SAFETY: the front end passes that many bytes.
    let state = unsafe { slice::from_raw_parts(data.cast(), size) };
    let frontend = *lock(&FRONTEND);
    let loaded = with_game(|game| game.load_state(state, &frontend));
    loaded.is_some_and(|game| game.inspect_err(|error| frontend.tell(&error.to_string())).is_ok())
}

#[unsafe(no_mangle)]
extern "C" fn retro_cheat_reset() {
    with_game(LoadedGame::clear_cheats);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn retro_cheat_set(index: c_uint, enabled: bool, codes: *const c_char) {
    // SAFETY: the front end passes a C string.
    let codes = (enabled && !codes.is_null()).then(|| unsafe { CStr::from_ptr(codes) });
    let (codes, frontend) = (codes.map(CStr::to_string_lossy), *lock(&FRONTEND));
    with_game(|game| game.set_cheat(index, codes.as_deref(), &frontend));
}

#[unsafe(no_mangle)]
extern "C" fn retro_get_memory_data(id: c_uint) -> *mut c_void {
    with_memory(id, Mirror::pointer).map_or(ptr::null_mut(), <*mut u8>::cast)
}

#[unsafe(no_mangle)]
extern "C" fn retro_get_memory_size(id: c_uint) -> usize {
    with_memory(id, Mirror::len).unwrap_or(0)
}

fn with_memory<T>(id: c_uint, action: impl FnOnce(&Mirror) -> T) -> Option<T> {
    with_game(|game| match id {
        abi::MEMORY_SYSTEM_RAM => Some(action(&game.mirrors().work_ram)),
        abi::MEMORY_SAVE_RAM => Some(action(&game.mirrors().save_ram)),
        _ => None,
    })?
}
