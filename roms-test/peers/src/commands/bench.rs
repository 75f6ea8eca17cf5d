//! `mdspiral-peers bench`: every figure of docs/performance.md, as Markdown.

mod lint;
mod objects;
pub(crate) mod process;
mod scaling;
mod snapshot;
mod speed;
mod workload;

use std::path::PathBuf;

use clap::ValueEnum;
use mdspiral_run::PadScript;

use super::Peers;
use process::Mdspiral;
use workload::Workload;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Without any, the `arena` cartridge and Airstriker are played.
    roms: Vec<PathBuf>,
    #[command(flatten)]
    peers: Peers,
    /// How long each ROM runs.
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u64).range(1..))]
    frames: u64,
    /// A pad script for the given ROMs, counting frames. Without one, they show their attract mode.
    #[arg(long, value_name = "SCRIPT", default_value = "", requires = "roms")]
    input: PadScript,
    /// Measure only these.
    #[arg(long, value_delimiter = ',', value_name = "PART")]
    only: Vec<Part>,
    /// The `mdspiral` program to measure. Without this, Cargo builds it.
    #[arg(long, value_name = "FILE")]
    mdspiral: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    /// Frames a second without picture or sound.
    Headless,
    /// The same for the whole `mdspiral trace` process.
    Process,
    /// Frames a second with picture and sound.
    Picture,
    /// What looking at the objects on each frame costs.
    Objects,
    /// The time with hazards looked for, against that without.
    Lint,
    /// The size of a machine, and the time to restore one.
    Snapshot,
    /// The time from starting `mdspiral trace` to its end, for one frame.
    Start,
    /// Time and memory for ten times the frames.
    Growth,
    /// A sweep of the spiral's settings, and one ten times its size.
    Sweep,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        anyhow::ensure!(
            !cfg!(debug_assertions),
            "a benchmark needs an optimised build: add --release"
        );
        let mdspiral = Mdspiral::new(self.mdspiral.clone());
        let workloads = if self.roms.is_empty() {
            Workload::defaults(&self.peers.folder, self.frames)?
        } else {
            let read = |path: &PathBuf| Workload::read(path, self.input.clone(), self.frames);
            self.roms.iter().map(read).collect::<Result<_, _>>()?
        };
        workloads.iter().try_for_each(|workload| self.measure(workload, &mdspiral))
    }

    fn measure(&self, workload: &Workload, mdspiral: &Mdspiral) -> anyhow::Result<()> {
        let wanted = |part| self.only.is_empty() || self.only.contains(&part);
        println!("## {}, {} frames\n", workload.name, workload.frames);
        if [Part::Headless, Part::Process, Part::Picture].into_iter().any(wanted) {
            speed::report(workload, &self.peers.folder, mdspiral, wanted)?;
        }
        if wanted(Part::Objects) {
            objects::report(workload)?;
        }
        if wanted(Part::Lint) {
            lint::report(workload)?;
        }
        if wanted(Part::Snapshot) {
            snapshot::report(workload)?;
        }
        if wanted(Part::Start) {
            scaling::report_start(workload, mdspiral)?;
        }
        if wanted(Part::Growth) {
            scaling::report_growth(workload, mdspiral)?;
        }
        if wanted(Part::Sweep) {
            scaling::report_sweep(workload, mdspiral)?;
        }
        println!();
        Ok(())
    }
}
