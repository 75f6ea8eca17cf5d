//! The `mdspiral` command: arguments and printing, one file for each subcommand.

#![warn(clippy::print_stdout, reason = "it panics on a closed pipe; use `output::print`")]

mod apply;
mod asm;
mod cartridge;
mod checksum;
mod compare;
mod debug;
mod demo;
mod destinations;
mod diff;
mod disasm;
mod diverge;
mod explore;
mod info;
mod interrupt;
mod lint;
mod map;
mod mods;
mod output;
mod patch;
mod plot;
mod rom_arguments;
mod run_arguments;
mod scenario;
mod setup_arguments;
mod sweep;
mod test;
mod trace;
mod views;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Apply(apply::Arguments),
    Asm(asm::Arguments),
    Cartridge(cartridge::Arguments),
    Checksum(checksum::Arguments),
    Compare(compare::Arguments),
    Debug(Box<debug::Arguments>),
    Demo(demo::Arguments),
    Diff(diff::Arguments),
    Disasm(disasm::Arguments),
    Diverge(Box<diverge::Arguments>),
    Explore(Box<explore::Arguments>),
    Info(info::Arguments),
    Lint(Box<lint::Arguments>),
    Map(Box<map::Arguments>),
    Mods(mods::Arguments),
    Patch(patch::Arguments),
    Plot(plot::Arguments),
    Scenario(scenario::Arguments),
    Sweep(sweep::Arguments),
    Test(test::Arguments),
    Trace(Box<trace::Arguments>),
}

/// How a command ended that could do its work.
enum Verdict {
    Success,
    /// Traces differ, an expectation is false or the game crashed.
    CheckFailed,
}

impl Verdict {
    fn of(checks_held: bool) -> Self {
        if checks_held { Self::Success } else { Self::CheckFailed }
    }
}

impl Command {
    fn run(self, interrupt: &interrupt::Interrupt) -> anyhow::Result<Verdict> {
        match self {
            Self::Apply(command) => command.run(),
            Self::Asm(command) => command.run(),
            Self::Cartridge(command) => command.run(),
            Self::Checksum(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Debug(command) => command.run(),
            Self::Demo(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Disasm(command) => command.run(),
            Self::Diverge(command) => command.run(),
            Self::Explore(command) => command.run(interrupt),
            Self::Info(command) => command.run(),
            Self::Lint(command) => command.run(),
            Self::Map(command) => command.run(),
            Self::Mods(command) => command.run(),
            Self::Patch(command) => command.run(),
            Self::Plot(command) => command.run(),
            Self::Scenario(command) => command.run(),
            Self::Sweep(command) => command.run(),
            Self::Test(command) => command.run(),
            Self::Trace(command) => command.run(),
        }
    }
}

fn main() -> ExitCode {
    match run() {
        Ok(Verdict::Success) => ExitCode::SUCCESS,
        Ok(Verdict::CheckFailed) => ExitCode::from(1),
        Err(error) => {
            output::message(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}

fn run() -> anyhow::Result<Verdict> {
    // Windows' shells leave patterns such as `part-*.json` to the program.
    let command = Arguments::parse_from(wild::args_os()).command;
    let interrupt = interrupt::Interrupt::watch()?;
    let verdict = command.run(&interrupt);
    interrupt.obey();
    verdict
}
