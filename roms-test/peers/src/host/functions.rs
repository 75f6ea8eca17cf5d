//! The entry points of a core's library.

use std::env::consts::DLL_SUFFIX;
use std::ffi::{c_char, c_uint, c_void};
use std::fs;
use std::path::Path;

use libloading::Library;

use super::CoreError;
use crate::abi;

macro_rules! functions {
    ($($name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        /// The library's `retro_` functions, valid for as long as this value lives.
        pub(super) struct Functions {
            $(pub(super) $name: unsafe extern "C" fn($($parameter),*) $(-> $result)?,)*
            _library: Library,
        }

        impl Functions {
            fn load(path: &Path) -> Result<Functions, libloading::Error> {
                // SAFETY: the caller chose this library as a libretro core, and these are libretro's signatures.
                unsafe {
                    let library = Library::new(path)?;
                    Ok(Functions {
                        $($name: *library.get(concat!("retro_", stringify!($name)).as_bytes())?,)*
                        _library: library,
                    })
                }
            }
        }
    };
}

functions! {
    set_environment(abi::Environment);
    set_video_refresh(abi::VideoRefresh);
    set_audio_sample(abi::AudioSample);
    set_audio_sample_batch(abi::AudioSampleBatch);
    set_input_poll(abi::InputPoll);
    set_input_state(abi::InputState);
    init();
    deinit();
    load_game(*const abi::GameInfo) -> bool;
    unload_game();
    get_system_av_info(*mut abi::SystemAvInfo);
    set_controller_port_device(c_uint, c_uint);
    reset();
    run();
    serialize_size() -> usize;
    serialize(*mut c_void, usize) -> bool;
    unserialize(*const c_void, usize) -> bool;
    cheat_reset();
    cheat_set(c_uint, bool, *const c_char);
    get_memory_data(c_uint) -> *mut c_void;
    get_memory_size(c_uint) -> usize;
}

impl Functions {
    /// Loads a copy of the library made in `folder`. A core keeps its console in globals, so two
    /// consoles need two libraries.
    pub(super) fn load_private_copy(library: &Path, folder: &Path) -> Result<Functions, CoreError> {
        let copy = folder.join(format!("core{DLL_SUFFIX}"));
        fs::copy(library, &copy)
            .map_err(|cause| CoreError::Read { path: library.into(), cause })?;
        Functions::load(&copy).map_err(|cause| CoreError::NotACore { path: library.into(), cause })
    }
}
