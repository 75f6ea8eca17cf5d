//! `mdspiral trace`: plays a ROM without a screen and writes down what its variables did.

mod extras;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use mdspiral_debug::{Output, inspect};
use mdspiral_roms_test::TraceWriter;

use crate::destinations::Format;
use crate::rom_arguments::RomArguments;
use crate::run_arguments::{RunArguments, Start};
use crate::{Verdict, destinations, output};
use extras::ExtraArguments;

/// Run a ROM or a scenario headless, and write the watched values of each tick or frame as CSV
#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    rom: RomArguments,

    /// Write the trace here [default: -, for standard output]
    #[arg(short, long, value_name = "F.csv")]
    output: Option<PathBuf>,

    #[command(flatten)]
    run: RunArguments,

    #[command(flatten)]
    extras: ExtraArguments,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<Verdict> {
        let Start { mut session, pilot, inputs } = self.run.start(&self.rom)?;
        let cannot_run = || format!("cannot run {}", output::shown(&self.rom.path));
        let probes = self.extras.probes(&mut session, &pilot).with_context(cannot_run)?;
        let csv_path = self.output.as_deref().filter(|&path| path != "-");
        self.check_destinations(csv_path, &inputs)?;
        let mut extras = self.extras.open(&mut session, &inputs).with_context(cannot_run)?;
        if session.columns().len() == 1 {
            output::message("note: no profile names this game's variables; add some with --watch");
        }
        let record = |destination: &mut dyn Write| {
            let mut csv = TraceWriter::new(destination, &session.column_names())?;
            let ending = inspect(session, pilot, &probes, |item| match item {
                Output::Row(row) => {
                    csv.write_row(row.values())?;
                    extras.take(item)
                }
                other => extras.take(other),
            })?;
            csv.finish()?;
            Ok(ending)
        };
        let ending = output::stream(csv_path, record)?;
        ending
            .stop
            .iter()
            .chain(&ending.failure)
            .for_each(|it| output::message(it.to_string().trim_end()));
        extras.finish(&ending)?;
        Ok(Verdict::of(ending.failure.is_none()))
    }

    fn check_destinations(
        &self,
        csv_path: Option<&Path>,
        inputs: &[PathBuf],
    ) -> anyhow::Result<()> {
        let outputs = csv_path.map(|path| (path, Format::CSV)).into_iter();
        let outputs: Vec<_> = outputs.chain(self.extras.files()).collect();
        destinations::check(&outputs, inputs)
    }
}
