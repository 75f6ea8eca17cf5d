//! Holds mdspiral against other emulators, which are loaded as libretro cores.

mod agreement;
mod emulator;
mod host;
mod peer;
mod screen;
mod traced;

use mdspiral_libretro::abi;

pub use agreement::{Agreement, Checks, MemoryDifference, ScreenAgreement};
pub use emulator::Emulator;
pub use host::{Core, CoreError, Output, Settings};
pub use peer::Peer;
pub use screen::Screen;
pub use traced::TracedEmulator;
