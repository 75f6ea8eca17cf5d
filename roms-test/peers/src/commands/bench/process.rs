//! Measuring the `mdspiral` program from outside.

use std::cell::OnceCell;
use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use wait4::Wait4;

/// What a process used.
pub(super) struct Usage {
    pub(super) cpu: Duration,
    pub(super) wall: Duration,
    pub(super) peak_memory_bytes: u64,
}

/// The `mdspiral` program, built when it is first needed.
pub(super) struct Mdspiral {
    program: OnceCell<PathBuf>,
}

impl Mdspiral {
    pub(super) fn new(program: Option<PathBuf>) -> Mdspiral {
        Mdspiral { program: program.map(OnceCell::from).unwrap_or_default() }
    }

    /// Linux counts a parent's memory in its child's peak, so a fresh, small process is the parent.
    pub(super) fn measure(&self, arguments: &[OsString]) -> anyhow::Result<Usage> {
        let output = Command::new(env::current_exe()?)
            .arg("measure")
            .arg(self.program()?)
            .args(arguments)
            .output()?;
        ensure!(
            output.status.success(),
            "mdspiral failed:\n{}",
            String::from_utf8_lossy(&output.stderr)
        );
        let numbers = str::from_utf8(&output.stdout)?.split_whitespace().map(str::parse);
        let [cpu, wall, peak_memory_bytes] = numbers.collect::<Result<Vec<u64>, _>>()?[..] else {
            bail!("the measuring process did not print three numbers");
        };
        Ok(Usage {
            cpu: Duration::from_nanos(cpu),
            wall: Duration::from_nanos(wall),
            peak_memory_bytes,
        })
    }

    fn program(&self) -> anyhow::Result<&Path> {
        if let Some(program) = self.program.get() {
            return Ok(program);
        }
        let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("Cargo.toml");
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["build", "--quiet", "--release", "--package=mdspiral", "--manifest-path"])
            .arg(manifest);
        ensure!(cargo.status()?.success(), "cannot build mdspiral");
        let beside_us = env::current_exe()?.with_file_name(format!("mdspiral{EXE_SUFFIX}"));
        Ok(self.program.get_or_init(|| beside_us))
    }
}

#[derive(clap::Args)]
pub(crate) struct Arguments {
    program: PathBuf,
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl Arguments {
    /// Prints CPU time and wall time in nanoseconds, and peak memory in bytes.
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let started = Instant::now();
        let child = Command::new(&self.program).args(&self.arguments).stdout(Stdio::null()).spawn();
        let ended =
            child.with_context(|| format!("cannot start {}", self.program.display()))?.wait4()?;
        let (wall, cpu) = (started.elapsed(), ended.rusage.utime + ended.rusage.stime);
        ensure!(ended.status.success(), "{}", ended.status);
        println!("{} {} {}", cpu.as_nanos(), wall.as_nanos(), ended.rusage.maxrss);
        Ok(())
    }
}
