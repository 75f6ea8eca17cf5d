//! The `mdspiral-peers` command.

mod commands;

use std::process::ExitCode;

use clap::Parser;

use commands::{bench, compare, trace};

/// Holds mdspiral against the emulators in the PyPI package stable-retro.
#[derive(Parser)]
enum Command {
    /// Run a ROM on another emulator, and save its trace, picture, sound or memory.
    #[command(alias = "run")]
    Trace(trace::Arguments),
    /// Run a ROM on our console and on Genesis Plus GX, and compare traces, memory and pictures.
    Compare(compare::Arguments),
    /// Measure mdspiral, PicoDrive and Genesis Plus GX in one run.
    Bench(bench::Arguments),
    /// Run a program, and print what it used.
    #[command(hide = true)]
    Measure(bench::process::Arguments),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Trace(arguments) => arguments.run().map(|()| ExitCode::SUCCESS),
        Command::Compare(arguments) => arguments.run(),
        Command::Bench(arguments) => arguments.run().map(|()| ExitCode::SUCCESS),
        Command::Measure(arguments) => arguments.run().map(|()| ExitCode::SUCCESS),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}
