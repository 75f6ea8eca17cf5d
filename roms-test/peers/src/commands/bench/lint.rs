//! What looking for hazards costs.

use std::time::Duration;

use cpu_time::ThreadTime;
use mdspiral_emu::{HazardKind, Machine, Options};

use super::speed::TURN_FRAMES;
use super::workload::Workload;

pub(super) fn report(workload: &Workload) -> anyhow::Result<()> {
    let mut cheap = HazardKind::ALL.to_vec();
    cheap.retain(|&kind| kind != HazardKind::Uninitialised);
    let mut lanes = Vec::new();
    for kinds in [&[][..], &cheap, &HazardKind::ALL] {
        let mut machine = Machine::new(workload.rom.bytes(), &Options::default())?;
        machine.check_hazards(kinds);
        lanes.push((machine, Duration::ZERO));
    }
    for turn in 1..=workload.frames.div_ceil(TURN_FRAMES) {
        for (machine, cpu) in &mut lanes {
            let started = ThreadTime::now();
            workload.play(machine, workload.frames.min(turn * TURN_FRAMES));
            *cpu += started.elapsed();
        }
    }
    let [cheap, all] = [1, 2].map(|lane| lanes[lane].1.div_duration_f64(lanes[0].1));
    println!(
        "- Lint: {all:.2} times as long as a plain run, and {cheap:.2} without `uninitialised`."
    );
    Ok(())
}
