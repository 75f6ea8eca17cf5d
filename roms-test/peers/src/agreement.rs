//! How far our console and Genesis Plus GX agree on one run.

mod screens;

use std::ops::RangeInclusive;

use mdspiral_run::{Console, Halt};

use crate::{Output, TracedEmulator};
use screens::Album;
pub use screens::ScreenAgreement;

/// What to compare besides the traces.
#[derive(Clone, Debug, Default)]
pub struct Checks {
    /// Ranges of work RAM that must be equal at every row.
    pub memory: Vec<RangeInclusive<u32>>,
    /// Whether to compare the pictures.
    pub screens: bool,
}

/// The first row at which checked memory differs.
#[derive(Debug, PartialEq, Eq)]
pub struct MemoryDifference {
    /// Its tick or frame.
    pub time: u64,
    /// Each differing byte's address, our value and the peer's.
    pub bytes: Vec<(u32, u8, u8)>,
}

/// The result of the [`Checks`]. The traces are in the runs.
#[derive(Debug, Default)]
pub struct Agreement {
    /// Where memory first differs, if it does.
    pub first_memory_difference: Option<MemoryDifference>,
    /// At how many rows it differs.
    pub rows_with_other_memory: usize,
    /// How the pictures compare, if that was asked for.
    pub screens: Option<ScreenAgreement>,
}

/// One emulator's side of the comparison.
struct Side<'a> {
    run: &'a mut TracedEmulator,
    album: Album,
    /// The checked memory after the latest frame.
    memory: Vec<u8>,
}

impl Agreement {
    /// Runs both for `rows` rows.
    pub fn of(
        ours: &mut TracedEmulator,
        peer: &mut TracedEmulator,
        rows: usize,
        checks: &Checks,
    ) -> Result<Self, Halt> {
        let mut ours = Side::new(ours, Album::of_ours(), checks);
        let mut peer = Side::new(peer, Album::of_genesis_plus_gx(), checks);
        let mut agreement = Self::default();
        for time in 1..=rows as u64 {
            let (Some(our_memory), Some(peer_memory)) =
                (ours.next_row(checks)?, peer.next_row(checks)?)
            else {
                continue;
            };
            if our_memory != peer_memory {
                let bytes = checks.addresses().zip(our_memory.into_iter().zip(peer_memory));
                let bytes =
                    bytes.filter(|(_, (a, b))| a != b).map(|(address, (a, b))| (address, a, b));
                agreement
                    .first_memory_difference
                    .get_or_insert_with(|| MemoryDifference { time, bytes: bytes.collect() });
                agreement.rows_with_other_memory += 1;
            }
        }
        agreement.screens = checks.screens.then(|| ScreenAgreement::of(&ours.album, &peer.album));
        Ok(agreement)
    }
}

impl Checks {
    fn addresses(&self) -> impl Iterator<Item = u32> {
        self.memory.iter().cloned().flatten()
    }
}

impl<'a> Side<'a> {
    fn new(run: &'a mut TracedEmulator, album: Album, checks: &Checks) -> Self {
        if checks.screens {
            run.emulator().set_output(Output::Kept);
        }
        Self { run, album, memory: Vec::new() }
    }

    /// Runs to the next row, and returns the checked memory as it was when that row was sampled.
    /// A row before a fade or a load is handed out too late for that, and gives `None`.
    fn next_row(&mut self, checks: &Checks) -> Result<Option<Vec<u8>>, Halt> {
        loop {
            let sampled_frame = self.run.frame()?.map(|row| *row.frames().end());
            let emulator = self.run.emulator();
            if checks.screens {
                self.album.add(emulator.screen());
                emulator.take_sound();
            }
            let latest = checks.addresses().map(|address| emulator.peek(address)).collect();
            let previous = std::mem::replace(&mut self.memory, latest);
            match sampled_frame.map(|frame| emulator.frame() - frame) {
                None => {}
                Some(0) => return Ok(Some(self.memory.clone())),
                Some(1) => return Ok(Some(previous)),
                Some(_) => return Ok(None),
            }
        }
    }
}
