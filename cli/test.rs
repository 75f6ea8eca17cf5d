//! `mdspiral test`: runs scenario files, and reports as `cargo test` does.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::ensure;
use mdspiral_report::{junit, test_page};
use mdspiral_roms_test::scenario::{Status, TestResult};
use mdspiral_roms_test::suite::{ShardResults, Suite, TestOptions};
use mdspiral_roms_test::{Shard, Workers};

use crate::destinations::Format;
use crate::{Verdict, destinations, output};

/// The rest of a passing scenario's KDebug lines are in the JUnit file and the report.
const MESSAGES_SHOWN: usize = 20;

/// Run scenario files, and check their expectations, golden traces and screenshots
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Scenario files, or folders to search for them
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,

    /// Write the golden traces and screenshots that are missing or differ
    #[arg(long)]
    update: bool,

    /// Write the results as JUnit XML
    #[arg(long, value_name = "F.xml")]
    junit: Option<PathBuf>,

    /// Write a page with the plots of each scenario
    #[arg(long, value_name = "F.html")]
    report: Option<PathBuf>,

    /// Run only the I-th of N parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Write the results for --merge
    #[arg(long, value_name = "F.json")]
    results: Option<PathBuf>,

    /// Run nothing, but join the --results of all shards
    #[arg(long, value_name = "F.json", num_args = 1.., conflicts_with_all = ["paths", "update", "shard"])]
    merge: Vec<PathBuf>,

    /// How many scenarios to run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<Verdict> {
        let started = Instant::now();
        let (all, has_checked) =
            if self.merge.is_empty() { self.run_suite()? } else { self.merge_shards()? };
        let results = all.scenarios();
        output::print(failures(results) + &summary(results, has_checked, started))?;
        if let Some(path) = &self.results {
            output::stream(Some(path), |file| Ok(all.write(file)?))?;
        }
        if let Some(path) = &self.junit {
            output::write_whole(path, junit(results).as_bytes())?;
        }
        if let Some(path) = &self.report {
            output::write_whole(path, test_page(results).as_bytes())?;
        }
        ensure!(has_checked, "nothing was checked: every scenario was skipped");
        Ok(Verdict::of(count(results, Status::Failed) == 0))
    }

    fn outputs(&self) -> Vec<(&Path, Format)> {
        destinations::given([
            (&self.results, Format::JSON),
            (&self.junit, Format::XML),
            (&self.report, Format::HTML),
        ])
    }

    /// Also returns whether anything was checked, here or by another shard.
    fn run_suite(&self) -> anyhow::Result<(ShardResults, bool)> {
        let (workers, shard) = (Workers::new(self.jobs)?, self.shard.unwrap_or_default());
        let mut options = TestOptions::default();
        options.update = self.update;
        options.record = self.report.is_some() || self.results.is_some();
        options.shard = shard;
        let suite = Suite::load(&self.paths, options, &workers)?;
        self.check_destinations(&suite)?;
        output::print(heading(suite.count()))?;
        let mut results = Vec::new();
        suite
            .run(&workers, |result| output::print(line(&result)).map(|()| results.push(result)))?;
        let has_checked = any_ran(&results) || suite.others_can_run();
        let suite = self.results.as_ref().map(|_| &suite);
        Ok((ShardResults::new(shard, suite, results), has_checked))
    }

    fn check_destinations(&self, suite: &Suite) -> anyhow::Result<()> {
        if self.update {
            for (paths, format) in
                [(suite.goldens(), Format::CSV), (suite.screenshots(), Format::PNG)]
            {
                let mut new = paths.iter().filter(|path| !path.exists());
                new.try_for_each(|path| destinations::check_extension(path, format))?;
            }
        }
        let outputs = self.outputs();
        if outputs.is_empty() { Ok(()) } else { destinations::check(&outputs, &suite.files()) }
    }

    fn merge_shards(&self) -> anyhow::Result<(ShardResults, bool)> {
        destinations::check(&self.outputs(), &self.merge)?;
        let merged = ShardResults::merge(&self.merge)?;
        let lines: String = merged.scenarios().iter().map(line).collect();
        output::print(heading(merged.scenarios().len()) + &lines)?;
        let has_checked = any_ran(merged.scenarios());
        Ok((merged, has_checked))
    }
}

fn any_ran(results: &[TestResult]) -> bool {
    count(results, Status::Skipped) < results.len()
}

fn heading(count: usize) -> String {
    format!("running {count} scenario{}\n", if count == 1 { "" } else { "s" })
}

fn line(result: &TestResult) -> String {
    let (verdict, messages) = match (result.status(), &result.skipped) {
        (Status::Failed, _) => ("FAILED".into(), &[][..]),
        (_, Some(reason)) => (format!("skipped, {reason}"), &[][..]),
        _ => ("ok".into(), &result.messages[..]),
    };
    let more = (messages.len() > MESSAGES_SHOWN).then(|| "...".to_owned());
    let extra = result.notes.iter().chain(messages.iter().take(MESSAGES_SHOWN)).chain(&more);
    let extra: String =
        extra.flat_map(|text| text.lines()).map(|line| format!("    {line}\n")).collect();
    format!("test {} ... {verdict}\n{extra}", result.name)
}

fn failures(results: &[TestResult]) -> String {
    let (mut reports, mut names) = (String::new(), String::new());
    for result in results.iter().filter(|result| result.status() == Status::Failed) {
        reports += &format!("---- {} ----\n", result.name);
        reports.extend(result.messages.iter().map(|message| format!("{message}\n")));
        reports.extend(result.failures.iter().map(|failure| format!("{failure}\n")));
        names += &format!("    {}\n", result.name);
    }
    if names.is_empty() { names } else { format!("\nfailures:\n\n{reports}failures:\n{names}") }
}

fn summary(results: &[TestResult], has_checked: bool, started: Instant) -> String {
    let [passed, failed, skipped] =
        [Status::Passed, Status::Failed, Status::Skipped].map(|status| count(results, status));
    format!(
        "\ntest result: {}. {passed} passed; {failed} failed; {skipped} skipped; finished in {:.2}s\n",
        if failed == 0 && has_checked { "ok" } else { "FAILED" },
        started.elapsed().as_secs_f64(),
    )
}

fn count(results: &[TestResult], status: Status) -> usize {
    results.iter().filter(|result| result.status() == status).count()
}
