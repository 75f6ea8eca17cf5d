//! `mdspiral compare`: holds one trace against another.

use std::path::PathBuf;

use anyhow::Context;
use mdspiral_roms_test::{CompareError, Comparison, Tolerance};

use crate::{Verdict, output};

/// Compare two traces, and show the first difference
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The trace that is known to be right
    expected: PathBuf,

    /// The trace to check
    actual: PathBuf,

    /// Compare only these columns [default: every column of the expected trace]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    columns: Vec<String>,

    /// Let a column be off by up to N raw units
    #[arg(long, value_name = "COLUMN=N")]
    tolerance: Vec<Tolerance>,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<Verdict> {
        let paths = [&self.expected, &self.actual].map(PathBuf::as_path);
        let comparison = match Comparison::of_files(paths, &self.columns, &self.tolerance) {
            Err(error @ CompareError::File(_)) => return Err(error.into()),
            result => result.with_context(|| {
                let [expected, actual] = paths.map(output::shown);
                format!("cannot compare {expected} with {actual}")
            })?,
        };
        output::print(&comparison)?;
        Ok(Verdict::of(comparison.is_equal()))
    }
}
