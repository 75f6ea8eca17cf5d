//! The whole tool at work on our own cartridges, with no input.

mod attacks;
mod heights;
mod page;
mod walk;

use std::fmt;

use mdspiral_debug::table::aligned;
use mdspiral_emu::Machine;
use mdspiral_formats::Rom;
use mdspiral_game::Game;
use mdspiral_run::{Clock, PadScript, Playback, Setup};

use attacks::Attacks;
use heights::Heights;
use mdspiral_cartridges::Cartridge;
use mdspiral_roms_test::{Screenshot, Trace};
use walk::Walk;

/// Patches each homing attack into `arena`, walks in `field`, and holds what the emulated 68000
/// does against plain models. It displays as a table of the results.
pub struct Demo {
    attacks: Attacks,
    walk: Walk,
    heights: Heights,
    hunt: Hunt,
}

/// What the explorer has made of an act of `arena` in which a mod has planted a bug.
pub struct Hunt {
    /// The path of the explorer's own page, from the demo's.
    pub page: String,
    /// Whether it won the act.
    pub has_won: bool,
    /// The summary of its finding, and a GIF file of it.
    pub finding: Option<(String, Vec<u8>)>,
}

/// One line of the results.
struct Check {
    game: &'static str,
    subject: String,
    outcome: String,
    /// How it compares with the model.
    agreement: String,
    has_passed: bool,
}

impl Demo {
    /// The name of the page among [`Demo::files`].
    pub const PAGE: &str = "index.html";
    /// The heading of that page.
    pub const TITLE: &str = "Patch it, run it, check the trace";

    /// Builds, patches, runs and checks everything.
    pub fn run(hunt: Hunt) -> Self {
        Self { attacks: Attacks::run(), walk: Walk::run(), heights: Heights::measure(), hunt }
    }

    /// Whether every run agrees with its model.
    pub fn has_passed(&self) -> bool {
        self.checks().all(|check| check.has_passed)
    }

    /// The name and the contents of the page, each ROM and each trace.
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        let mut files = vec![(Self::PAGE.to_owned(), page::html(self).into_bytes())];
        for cartridge in Cartridge::all() {
            files.push((format!("{}.bin", cartridge.name()), cartridge.rom().into_bytes()));
        }
        for run in &self.attacks.runs {
            files.push((format!("{}.bin", run.file_stem), run.rom.bytes().to_vec()));
            files.push((format!("{}.csv", run.file_stem), csv(&run.trace)));
        }
        files.push(("field.csv".to_owned(), csv(&self.walk.trace)));
        files
    }

    fn checks(&self) -> impl Iterator<Item = Check> {
        let attacks = self.attacks.runs.iter().map(attacks::Run::check);
        attacks.chain([self.walk.check(), self.heights.check(), self.hunt.check()])
    }
}

impl Hunt {
    fn check(&self) -> Check {
        Check {
            game: "arena",
            subject: "explore".into(),
            outcome: if self.has_won { "won the act" } else { "did not win the act" }.into(),
            agreement: format!(
                "{} the planted bug",
                if self.finding.is_some() { "found" } else { "missed" }
            ),
            has_passed: self.has_won && self.finding.is_some(),
        }
    }
}

impl fmt::Display for Demo {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let titles = ["game", "run", "what happened", "against the model"].map(String::from);
        let rows = self.checks().map(|check| {
            let verdict = if check.has_passed { "ok" } else { "FAILED" };
            vec![check.game.into(), check.subject, check.outcome, check.agreement, verdict.into()]
        });
        let rows: Vec<_> = [titles.into()].into_iter().chain(rows).collect();
        formatter.write_str(&aligned(&rows, &[0, 1, 2, 3, 4]))
    }
}

fn csv(trace: &Trace) -> Vec<u8> {
    let mut bytes = Vec::new();
    trace.write_csv(&mut bytes).expect("memory takes any write");
    bytes
}

/// Does what `mdspiral trace ROM --ticks N --input SCRIPT` does, and keeps the console.
fn play(rom: &Rom, script: &str, ticks: usize) -> (Trace, Box<Machine>) {
    let mut playback = start(rom, script, ticks);
    (Trace::of(&mut playback), Box::new(playback.session().console().clone()))
}

/// The picture of the state after `tick`.
fn screenshot(rom: &Rom, script: &str, tick: usize) -> Screenshot {
    let mut playback = start(rom, script, tick);
    while playback.next_row().is_some() {}
    let row = playback.session().latest_row().expect("our cartridges tick");
    Screenshot::from(&playback.timeline().picture(playback.session().frame_showing(row)))
}

fn start(rom: &Rom, script: &str, ticks: usize) -> Playback {
    let setup = Setup::new(Game::identify(rom, None, None), Clock::Ticks);
    let script: PadScript = script.parse().expect("the demo's scripts are well formed");
    Playback::start(&setup, &script.into(), ticks as u32).expect("our cartridges have profiles")
}
