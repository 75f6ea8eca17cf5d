//! The explorer's part of `mdspiral demo`: it finds a bug that a mod has planted in `arena`.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use mdspiral_cartridges::Cartridge;
use mdspiral_formats::Rom;
use mdspiral_game::Game;
use mdspiral_patcher::{Mod, link};
use mdspiral_report::Hunt;
use mdspiral_roms_test::{Shard, Workers};
use mdspiral_run::{Clock, Setting, Setup};

use crate::{Campaign, Error, Outcome, Quest, Results, Sources};

const FOLDER: &str = "explored";
const ROM_FILE: &str = "bonus.bin";
const MOD_FILE: &str = "bonus.asm";
const BUDGET_FRAMES: u64 = 50_000;

/// The act of `arena` with a faulty mod, and what the explorer has made of it.
pub struct DemoHunt {
    source: String,
    rom: Rom,
    campaign: Campaign,
    outcome: Outcome,
}

impl DemoHunt {
    /// Patches and explores.
    pub fn run() -> Result<Self, Error> {
        let place = format!("DefeatEnemy\tequ\t${:X}\n", Cartridge::ARENA.symbol("DefeatEnemy"));
        let source = format!("{}\n{place}", include_str!("demo/bonus.asm"));
        let faulty = Mod::from_source("bonus", &source).expect("the demo's mod is well formed");
        let arena = Game::identify(&Cartridge::ARENA.rom(), None, None);
        let rom = link(&arena, &[faulty]).expect("the demo's mod fits arena").into_rom();
        let quest = Quest {
            setup: Setup::new(Game::identify(&rom, None, None), Clock::Ticks)
                .with(Setting::Level, "act"),
            goal: Some("finished".into()),
            never: Vec::new(),
            against: None,
            budget_frames: BUDGET_FRAMES,
            seed: 1,
            stops_at_goal: false,
        };
        // Scenarios are replayed from files.
        let in_temp = Error::of_file(Path::new("a temporary folder"));
        let folder = tempfile::tempdir().map_err(&in_temp)?;
        fs::write(folder.path().join(ROM_FILE), rom.bytes()).map_err(&in_temp)?;
        let workers = Workers::new(None).map_err(Error::Threads)?;
        let outcome =
            quest.explore(&sources(folder.path()), &workers, |_| ControlFlow::Continue(()))?;
        Ok(Self {
            source,
            rom,
            campaign: Campaign { quest, seeds: None, shard: Shard::default() },
            outcome,
        })
    }

    /// What the demo's page says of it.
    pub fn hunt(&self) -> Hunt {
        let finding = self.outcome.findings.first().map(|finding| &finding.run);
        Hunt {
            page: format!("{FOLDER}/index.html"),
            has_won: self.outcome.win.is_some(),
            finding: finding.map(|run| (run.summary.clone(), run.gif.clone())),
        }
    }

    /// The names and contents of the ROM and the mod.
    pub fn files(&self) -> [(String, Vec<u8>); 2] {
        [
            (ROM_FILE.into(), self.rom.bytes().to_vec()),
            (MOD_FILE.into(), self.source.clone().into()),
        ]
    }

    /// Writes the explorer's own folder into the demo's, which has [`Self::files`].
    pub fn write_results(self, folder: &Path) -> Result<(), Error> {
        let mut results = Results::new(&self.campaign, sources(folder));
        results.add(0, self.outcome);
        results.write(&folder.join(FOLDER))
    }
}

fn sources(folder: &Path) -> Sources {
    Sources { files: vec![("rom".into(), folder.join(ROM_FILE))], ..Sources::default() }
}
