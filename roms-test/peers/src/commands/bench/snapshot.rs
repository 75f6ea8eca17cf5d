//! What a snapshot costs, in the middle of a game.

use std::alloc::System;
use std::hint::black_box;

use cpu_time::ThreadTime;
use mdspiral_emu::{Machine, Options};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

use super::workload::Workload;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Restoring from several keeps any one of them from staying in the fastest cache.
const SNAPSHOTS: u64 = 8;
const FRAMES_APART: u64 = 250;
const RESTORES: u32 = 20_000;

pub(super) fn report(workload: &Workload) -> anyhow::Result<()> {
    let mut machine = Machine::new(workload.rom.bytes(), &Options::default())?;
    let snapshots: Vec<_> = (1..=SNAPSHOTS)
        .map(|count| {
            workload.play(&mut machine, count * FRAMES_APART);
            machine.clone()
        })
        .collect();

    let started = ThreadTime::now();
    for snapshot in snapshots.iter().cycle().take(RESTORES as usize) {
        black_box(&mut machine).clone_from(snapshot);
    }
    let restore = started.elapsed() / RESTORES;

    let allocations = Region::new(ALLOCATOR);
    let _clone = black_box(Box::new(machine.clone()));
    let allocated = allocations.change();
    println!(
        "- Snapshot: restored in {restore:.1?}; a clone takes {} KiB, and {} KiB as a file.",
        (allocated.bytes_allocated - allocated.bytes_deallocated).div_ceil(1024),
        machine.save_snapshot().len().div_ceil(1024),
    );
    Ok(())
}
