//! `mdspiral sweep`: runs a scenario for every combination of its `[vary]` table.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use mdspiral_report::sweep_page;
use mdspiral_roms_test::sweep::{Sweep, SweepResults, Tally};
use mdspiral_roms_test::{Shard, Workers};

use crate::destinations::Format;
use crate::{Verdict, destinations, output};

const PROGRESS_BAR: &str = "{wide_bar} {pos}/{len} runs, {eta} left";

/// Run a scenario for every combination of the values that it varies
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The scenario file
    scenario: PathBuf,

    /// Write a row for each combination here; F.csv.partial lets an interrupted sweep go on
    #[arg(short, long, value_name = "F.csv")]
    output: PathBuf,

    /// Write a page with hit maps and a ranking of the settings
    #[arg(long, value_name = "F.html")]
    report: Option<PathBuf>,

    /// Run only the I-th of N parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Run nothing, but join the files of all shards
    #[arg(long, value_name = "PART.csv", num_args = 1.., conflicts_with = "shard")]
    merge: Vec<PathBuf>,

    /// How many threads to use [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<Verdict> {
        let (sweep, shard) = (Sweep::load(&self.scenario, &[])?, self.shard.unwrap_or_default());
        let mut outputs = destinations::given([(&self.report, Format::HTML)]);
        outputs.insert(0, (&self.output, Format::CSV));
        destinations::check(&outputs, &[&sweep.files()[..], &self.merge[..]].concat())?;
        let results = if self.merge.is_empty() {
            let (tally, results) = self.run_shard(&sweep, shard)?;
            report_tally(&tally);
            results
        } else {
            let results = sweep.merge(&self.merge, &self.output)?;
            report_tally(&results.tally());
            Some(results)
        };
        if let Some((path, results)) = self.report.as_ref().zip(results) {
            output::write_whole(path, sweep_page(&results).as_bytes())?;
        }
        Ok(Verdict::Success)
    }

    fn run_shard(
        &self,
        sweep: &Sweep,
        shard: Shard,
    ) -> anyhow::Result<(Tally, Option<SweepResults>)> {
        let share = sweep.share(shard);
        let bar = ProgressBar::new(share.end - share.start);
        bar.set_style(ProgressStyle::with_template(PROGRESS_BAR)?);
        let (workers, has_report) = (Workers::new(self.jobs)?, self.report.is_some());
        let finished = sweep.run(shard, &self.output, &workers, has_report, |tally| {
            bar.set_position(tally.rows);
            if tally.rows == tally.resumed {
                bar.reset_eta();
                bar.suspend(|| report_earlier_progress(tally));
            }
        });
        bar.finish_and_clear();
        Ok(finished?)
    }
}

fn report_tally(tally: &Tally) {
    if let Some(crash) = &tally.first_crash {
        output::message(format_args!(
            "{} crashed or stalled, the first with {crash}",
            tally.crashed
        ));
    }
    output::message(format_args!("{} of {} combinations passed", tally.passed, tally.rows));
}

fn report_earlier_progress(tally: &Tally) {
    if tally.discarded_progress {
        output::message(
            "starting afresh: the unfinished sweep was of another scenario, ROM, input or shard",
        );
    } else if tally.resumed > 0 {
        output::message(format_args!("resuming after {} combinations", tally.resumed));
    }
}
