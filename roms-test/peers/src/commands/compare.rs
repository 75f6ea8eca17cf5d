//! `mdspiral-peers compare`

use std::ops::RangeInclusive;
use std::process::ExitCode;

use anyhow::Context;
use mdspiral_peers::{Agreement, Checks, Core, Emulator, Peer, Settings, TracedEmulator};
use mdspiral_roms_test::Comparison;

use super::{Peers, Play};

const BYTES_SHOWN: usize = 16;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    play: Play,
    #[command(flatten)]
    peers: Peers,
    /// Also compare this part of work RAM at every row, such as FFD000-FFEFFF.
    #[arg(long, value_name = "FIRST-LAST", value_parser = work_ram_range)]
    memory: Vec<RangeInclusive<u32>>,
    /// Also compare the pictures. Only the still ones have to be equal.
    #[arg(long)]
    screens: bool,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        let (setup, controls) = (self.play.setup()?, self.play.controls());
        let (rom, six_buttons) = (setup.game.rom().bytes(), self.play.six_buttons());
        let library = Peer::GenesisPlusGx.library(&self.peers.folder);
        let core = Core::start(&library, rom, &Settings { six_buttons, ..Settings::default() })?;
        let mut ours = TracedEmulator::new(Emulator::ours(rom, six_buttons)?, &setup, &controls)?;
        let mut peer = TracedEmulator::new(core.into(), &setup, &controls)?;

        let checks = Checks { memory: self.memory, screens: self.screens };
        let agreement = Agreement::of(&mut ours, &mut peer, self.play.rows(), &checks)?;
        let mut agree = agreement.first_memory_difference.is_none();
        if peer.trace.columns().len() > 1 {
            let comparison = Comparison::of(&peer.trace, &ours.trace, &[])?;
            println!("{}", comparison.to_string().trim_end());
            agree &= comparison.is_equal();
        }
        if !checks.memory.is_empty() {
            print_memory(&agreement, &peer.trace.columns()[0], self.play.rows());
        }
        if let Some(screens) = &agreement.screens {
            print!("{screens}");
            agree &= screens.unmatched_stills.is_empty();
        }
        Ok(if agree { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn print_memory(agreement: &Agreement, clock: &str, rows: usize) {
    println!("memory: differs in {} of {rows} rows", agreement.rows_with_other_memory);
    if let Some(difference) = &agreement.first_memory_difference {
        println!("  first at {clock} {}, in {} bytes:", difference.time, difference.bytes.len());
        for (address, ours, peer) in difference.bytes.iter().take(BYTES_SHOWN) {
            println!("  ${address:06X}: ours ${ours:02X}, the peer's ${peer:02X}");
        }
    }
}

fn work_ram_range(text: &str) -> anyhow::Result<RangeInclusive<u32>> {
    let address =
        |text| u32::from_str_radix(text, 16).ok().filter(|it| (0xFF_0000..=0xFF_FFFF).contains(it));
    let range =
        text.split_once('-').and_then(|(first, last)| Some(address(first)?..=address(last)?));
    range.filter(|range| !range.is_empty()).context("expected a range within FF0000-FFFFFF")
}
