//! Ctrl-C and SIGTERM, which remove the unfinished files before they end the program.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;
use std::{io, thread};

use mdspiral_formats::WholeFile;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// A signal handler can only set a flag, and Windows has no way to wait for a signal.
const POLLING_PERIOD: Duration = Duration::from_millis(20);

#[derive(Clone, Default)]
pub(crate) struct Interrupt {
    /// The number of the signal that has come, or 0.
    signal: Arc<AtomicUsize>,
    is_postponed: Arc<AtomicBool>,
}

impl Interrupt {
    pub(crate) fn watch() -> io::Result<Self> {
        let interrupt = Self::default();
        for signal in [SIGINT, SIGTERM] {
            flag::register_usize(signal, interrupt.signal.clone(), signal as usize)?;
        }
        let watched = interrupt.clone();
        thread::Builder::new().spawn(move || {
            loop {
                thread::sleep(POLLING_PERIOD);
                if !watched.is_postponed.load(Ordering::Relaxed) {
                    watched.obey();
                }
            }
        })?;
        Ok(interrupt)
    }

    /// From now on a signal waits for the command to end, which should ask whether one has come.
    pub(crate) fn postpone(&self) {
        self.is_postponed.store(true, Ordering::Relaxed);
    }

    pub(crate) fn has_come(&self) -> bool {
        self.signal.load(Ordering::Relaxed) != 0
    }

    /// If a signal has come, dies of it, so that a shell's loop stops too.
    pub(crate) fn obey(&self) {
        let signal = self.signal.load(Ordering::Relaxed) as i32;
        if signal != 0 {
            WholeFile::discard_all_then(|| drop(low_level::emulate_default_handler(signal)));
        }
    }
}
