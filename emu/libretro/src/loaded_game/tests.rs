//! What takes two consoles. The tests of `peers` load the library itself, which holds one.
#![allow(unsafe_code, reason = "this plays the front end")]

use std::ffi::{c_int, c_uint, c_void};

use mdspiral_cartridges::Cartridge;

use super::*;
use crate::abi::{self, environment as request};

/// Has recording switched on, and loads states only to run ahead.
unsafe extern "C" fn running_ahead(request: c_uint, data: *mut c_void) -> bool {
    // SAFETY: each request comes with the type that libretro prescribes.
    unsafe {
        match request {
            request::SET_PIXEL_FORMAT => {}
            request::GET_VARIABLE => (*data.cast::<abi::Variable>()).value = c"enabled".as_ptr(),
            request::GET_AUDIO_VIDEO_ENABLE => *data.cast::<c_int>() = abi::FAST_STATES,
            _ => return false,
        }
    }
    true
}

#[test]
fn of_two_copies_that_run_ahead_only_the_one_that_is_played_saves_a_recording() {
    let frontend = Frontend { environment: Some(running_ahead), ..Frontend::NONE };
    let (rom, folder) = (Cartridge::ARENA.rom(), tempfile::tempdir().unwrap());
    let start =
        |name| LoadedGame::start(rom.bytes(), &folder.path().join(name), &frontend).unwrap();
    let (mut played, mut ahead) = (start("played.bin"), start("ahead.bin"));
    for _ in 0..2 {
        played.run_frame(Default::default(), &frontend);
        ahead.load_state(&played.save_state(), &frontend).unwrap();
        ahead.run_frame(Default::default(), &frontend);
    }
    ahead.finish(&frontend);
    played.finish(&frontend);
    let files = std::fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(Vec::from_iter(files), ["played-1.frames.txt"]);
}
