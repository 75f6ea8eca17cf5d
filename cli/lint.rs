//! `mdspiral lint`: plays a ROM, and reports what a console would not forgive.

use mdspiral_debug::table::counted;
use mdspiral_debug::{Finding, Lint, explain_halt, explain_step_failure};
use mdspiral_emu::HazardKind;
use mdspiral_run::{Playback, Setting};
use serde_json::json;

use crate::rom_arguments::RomArguments;
use crate::run_arguments::{RunArguments, Start};
use crate::{Verdict, output};

/// Run a ROM headless, and report what a console, a flash cartridge or another emulator would punish
#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    rom: RomArguments,

    /// Print the findings as JSON
    #[arg(long)]
    json: bool,

    /// Look for these hazards alone, as in dma-boundary,stack
    #[arg(long, value_name = "HAZARD", value_delimiter = ',', conflicts_with = "skip")]
    only: Vec<HazardKind>,

    /// Look for all hazards but these
    #[arg(long, value_name = "HAZARD", value_delimiter = ',')]
    skip: Vec<HazardKind>,

    /// Also list the hazards that the profile knows as the game's own
    #[arg(long)]
    quirks: bool,

    #[command(flatten)]
    run: RunArguments,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<Verdict> {
        let Start { session, pilot, .. } =
            self.run.start_with(&self.rom, Some((Setting::Lint, self.setting())))?;
        let lint = Lint::new(session.game().clone());
        let mut playback = Playback::new(session, pilot);
        while playback.next_row().is_some() {}
        let failure = match playback.halt() {
            Some(halt) => Some(explain_halt(playback.timeline(), halt)),
            None => {
                playback.step_failure().map(|it| explain_step_failure(playback.timeline(), &it))
            }
        };
        let (findings, quirks) =
            (lint.findings(playback.session()), lint.quirks(playback.session()));
        let listed = if self.quirks { &quirks[..] } else { &[] };
        if self.json {
            let failure = failure.as_ref().map(|failure| &failure.summary);
            let mut report = json!({ "findings": findings, "failure": failure });
            if self.quirks {
                report["quirks"] = listed.iter().map(with_reason).collect();
            }
            output::print(format_args!("{report:#}\n"))?;
        } else {
            let known =
                listed.iter().map(|(it, why)| format!("known: {}\n  {why}\n\n", it.summary()));
            let found = findings.iter().map(|finding| format!("{}\n", finding.failure(None)));
            output::print(known.chain(found).collect::<String>())?;
        }
        failure.iter().for_each(output::message);
        output::message(tally(findings.len(), quirks.len(), playback.session().frame()));
        Ok(Verdict::of(findings.is_empty() && failure.is_none()))
    }

    fn setting(&self) -> String {
        let only = self.only.iter().map(ToString::to_string);
        let names: Vec<_> = only.chain(self.skip.iter().map(|kind| format!("-{kind}"))).collect();
        if names.is_empty() { "true".into() } else { names.join(",") }
    }
}

fn with_reason((finding, why): &(Finding, &str)) -> serde_json::Value {
    let mut entry = json!(finding);
    entry["why"] = json!(why);
    entry
}

fn tally(findings: usize, quirks: usize, last_frame: u64) -> String {
    let known = match quirks {
        0 => String::new(),
        count => format!(", besides {} of the game", counted(count as u64, "known quirk")),
    };
    format!("{} up to frame {last_frame}{known}", counted(findings as u64, "finding"))
}
