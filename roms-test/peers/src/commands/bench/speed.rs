//! Frames a second. The emulators take short turns, so that a busy spell slows them all alike.

use std::path::Path;
use std::time::Duration;

use cpu_time::ThreadTime;
use mdspiral_peers::{Core, Emulator, Output, Peer};

use super::Part;
use super::process::Mdspiral;
use super::workload::Workload;

/// Long enough for refilling the processor's caches not to count.
pub(super) const TURN_FRAMES: u64 = 500;
/// The whole process cannot take turns, so it runs this often, spread over the others' run.
const PROCESS_RUNS: u64 = 10;

/// An emulator and the CPU time of its frames so far.
struct Lane {
    /// `None` for ours.
    peer: Option<Peer>,
    output: Output,
    emulator: Emulator,
    cpu: Duration,
}

impl Lane {
    fn new(peer: Option<Peer>, output: Output, rom: &[u8], peers: &Path) -> anyhow::Result<Lane> {
        let mut emulator = match peer {
            None => Emulator::ours(rom, false)?,
            Some(peer) => {
                Core::start(&peer.library(peers), rom, &peer.fastest_settings(output))?.into()
            }
        };
        emulator.set_output(output);
        Ok(Lane { peer, output, emulator, cpu: Duration::ZERO })
    }

    fn play(&mut self, workload: &Workload, frames: u64) {
        let started = ThreadTime::now();
        workload.play(&mut self.emulator, frames);
        self.cpu += started.elapsed();
    }
}

pub(super) fn report(
    workload: &Workload,
    peers: &Path,
    mdspiral: &Mdspiral,
    wanted: impl Fn(Part) -> bool,
) -> anyhow::Result<()> {
    let (headless, process, picture) =
        (wanted(Part::Headless), wanted(Part::Process), wanted(Part::Picture));
    // This Genesis Plus GX has no way to skip its picture or its sound.
    let entries = [
        (headless, None, Output::Headless),
        (headless || process, Some(Peer::PicoDrive), Output::Headless),
        (picture, None, Output::Discarded),
        (picture, Some(Peer::PicoDrive), Output::Discarded),
        (picture, Some(Peer::GenesisPlusGx), Output::Discarded),
    ];
    let entries = entries.into_iter().filter(|&(wanted, ..)| wanted);
    let lanes =
        entries.map(|(_, peer, output)| Lane::new(peer, output, workload.rom.bytes(), peers));
    let mut lanes = lanes.collect::<Result<Vec<_>, _>>()?;

    let mut process_times = Vec::new();
    for turn in 1..=workload.frames.div_ceil(TURN_FRAMES) {
        let frames = workload.frames.min(turn * TURN_FRAMES);
        lanes.iter_mut().for_each(|lane| lane.play(workload, frames));
        if process && process_times.len() as u64 * workload.frames < frames * PROCESS_RUNS {
            process_times.push(mdspiral.measure(&workload.trace_arguments(workload.frames))?.cpu);
        }
    }

    let table = Table { lanes: &lanes, frames: workload.frames };
    println!(
        "| {:27} | {:17} | CPU s | Frames/s | × PicoDrive | × Genesis Plus GX |",
        "Emulator", "Output"
    );
    println!("|{:-<29}|{:-<19}|------:|---------:|------------:|------------------:|", "", "");
    if process {
        let mean = process_times.iter().sum::<Duration>() / process_times.len() as u32;
        table.print_row("mdspiral trace, the process", Output::Headless, mean);
    }
    for lane in &lanes {
        table.print_row(lane.peer.map_or("mdspiral", Peer::name), lane.output, lane.cpu);
    }
    println!();
    Ok(())
}

struct Table<'a> {
    lanes: &'a [Lane],
    frames: u64,
}

impl Table<'_> {
    fn print_row(&self, name: &str, output: Output, cpu: Duration) {
        let ratio = |peer, output| {
            let lane =
                self.lanes.iter().find(|lane| lane.peer == Some(peer) && lane.output == output);
            lane.map_or_else(String::new, |lane| format!("{:.2}", lane.cpu.div_duration_f64(cpu)))
        };
        println!(
            "| {name:27} | {:17} | {:5.2} | {:8.0} | {:>11} | {:>17} |",
            if output == Output::Headless { "headless" } else { "picture and sound" },
            cpu.as_secs_f64(),
            self.frames as f64 / cpu.as_secs_f64(),
            ratio(Peer::PicoDrive, output),
            ratio(Peer::GenesisPlusGx, Output::Discarded),
        );
    }
}
