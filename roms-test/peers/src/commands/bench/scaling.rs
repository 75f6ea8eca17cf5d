//! The `mdspiral` program on the smallest job, and on jobs ten times the usual size.

use std::fs;
use std::thread::available_parallelism;

use mdspiral_game::Game;

use super::process::{Mdspiral, Usage};
use super::workload::Workload;

const FACTOR: u64 = 10;
const STARTS: usize = 21;

/// The 192 scripts of the sweep that finds the spiral's best `turn`.
const SWEEP: &str = r#"
mods = [{ name = "spiral", turn = "{turn}" }]
input = "68-{jump-1}:Right {jump}-{jump+3}:A {jump+delay}-400:A"
ticks = "{jump+delay+59}"
expect = [{ eventually = "score > 0" }]
"#;
const SWEEP_SCRIPTS: &str = "jump = \"230..253\"\ndelay = \"6..13\"";
/// Three values, and thirty.
const SWEEP_TURNS: [&str; 2] = ["[56, 60, 64]", "\"41..70\""];

pub(super) fn report_start(workload: &Workload, mdspiral: &Mdspiral) -> anyhow::Result<()> {
    let runs = (0..STARTS).map(|_| mdspiral.measure(&workload.trace_arguments(1)));
    let runs = runs.collect::<Result<Vec<_>, _>>()?;
    let median = |time: fn(&Usage) -> _| {
        *runs.iter().map(time).collect::<Vec<_>>().select_nth_unstable(STARTS / 2).1
    };
    let (wall, cpu) = (median(|run| run.wall), median(|run| run.cpu));
    println!(
        "- Start: a trace of one frame takes {wall:.1?}, with {cpu:.1?} of CPU time (median of {STARTS})."
    );
    Ok(())
}

pub(super) fn report_growth(workload: &Workload, mdspiral: &Mdspiral) -> anyhow::Result<()> {
    let trace = |frames| {
        let usage = mdspiral.measure(&workload.trace_arguments(frames))?;
        anyhow::Ok((format!("{frames} frames"), usage))
    };
    print_pair("Trace", trace(workload.frames)?, trace(FACTOR * workload.frames)?);
    Ok(())
}

pub(super) fn report_sweep(workload: &Workload, mdspiral: &Mdspiral) -> anyhow::Result<()> {
    if Game::identify(&workload.rom, None, None).profile().is_none() {
        println!("- Sweep: skipped, as no profile tells how to patch this game.");
        return Ok(());
    }
    let (scenario, results) = (workload.file("sweep.toml"), workload.file("sweep.csv"));
    let sweep = |turns| {
        let rom = Workload::ROM_FILE;
        fs::write(
            &scenario,
            format!("rom = \"{rom}\"{SWEEP}[vary]\nturn = {turns}\n{SWEEP_SCRIPTS}"),
        )?;
        let usage = mdspiral.measure(&[
            "sweep".into(),
            (&scenario).into(),
            "-o".into(),
            (&results).into(),
        ])?;
        let runs = fs::read_to_string(&results)?.lines().skip(1).count();
        anyhow::Ok((format!("{runs} runs"), usage))
    };
    let title = format!("Sweep on {} cores", available_parallelism()?);
    print_pair(&title, sweep(SWEEP_TURNS[0])?, sweep(SWEEP_TURNS[1])?);
    Ok(())
}

fn print_pair(title: &str, small: (String, Usage), large: (String, Usage)) {
    let describe = |(size, usage): &(String, Usage)| {
        let mebibytes = usage.peak_memory_bytes as f64 / f64::from(1 << 20);
        format!(
            "{size} take {:.2?} ({:.2?} of CPU time) and {mebibytes:.1} MiB",
            usage.wall, usage.cpu
        )
    };
    let growth = large.1.cpu.div_duration_f64(small.1.cpu);
    println!("- {title}: {}; {}: {growth:.1} × the CPU time.", describe(&small), describe(&large));
}
