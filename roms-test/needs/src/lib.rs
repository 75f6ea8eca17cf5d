//! What a test needs besides Rust. This is the one way to skip a test, and it always says so.
//!
//! Each function gives `None` after printing `skipped: TEST needs WHAT`. With `MDSPIRAL_NO_SKIPS`
//! set, as in `.ci/run`, only other people's files may be missing; anything else fails the test.

use std::env;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

const ROMS: &str = "MDSPIRAL_ROMS";
const PEERS: &str = "MDSPIRAL_PEERS";
const NO_SKIPS: &str = "MDSPIRAL_NO_SKIPS";
const FREE_GAME: &str = "data/stable/Airstriker-Genesis-v0/rom.md";

/// A program on the `PATH`.
pub fn program(name: &str) -> Option<Command> {
    one_of_programs(&[name])
}

/// The first of these programs that is on the `PATH`.
pub fn one_of_programs(names: &[&str]) -> Option<Command> {
    let path = env::var_os("PATH").unwrap_or_default();
    let files = names.iter().flat_map(|name| {
        let file = format!("{name}{}", env::consts::EXE_SUFFIX);
        env::split_paths(&path).map(move |folder| folder.join(&file))
    });
    let found = files.into_iter().find(|file| file.is_file());
    found.map(Command::new).or_else(|| lacks_installable(&format!("{} on the PATH", names[0])))
}

/// The folder of the `stable_retro` package, which holds the peer emulators.
pub fn peers() -> Option<PathBuf> {
    named_folder(PEERS).or_else(|| lacks_installable(&format!("stable-retro's folder in {PEERS}")))
}

/// Someone else's ROM or test program: the file with this CRC-32 below `MDSPIRAL_ROMS`.
pub fn rom(crc32: u32) -> Option<PathBuf> {
    let found = OUTSIDE_FILES.iter().find(|(_, other)| *other == crc32);
    found
        .map(|(path, _)| path.clone())
        .or_else(|| skip(&format!("the file with CRC-32 {crc32:08X} below {ROMS}")))
}

/// Whole games by other people: the peers' free one, and each `.bin` directly in `MDSPIRAL_ROMS`.
pub fn games() -> Vec<PathBuf> {
    let entries = outside_folder(ROMS).into_iter().flat_map(std::fs::read_dir).flatten().flatten();
    let is_rom = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "bin");
    let free_game = peers().map(|folder| folder.join(FREE_GAME));
    entries.map(|entry| entry.path()).filter(is_rom).chain(free_game).collect()
}

/// A folder of other people's files, named by this environment variable.
pub fn outside_folder(variable: &str) -> Option<PathBuf> {
    named_folder(variable).or_else(|| skip(&format!("a folder in {variable}")))
}

static OUTSIDE_FILES: LazyLock<Vec<(PathBuf, u32)>> = LazyLock::new(|| {
    let entries = named_folder(ROMS).into_iter().flat_map(walkdir::WalkDir::new).flatten();
    let with_crc32 = |path: PathBuf| {
        let crc32 = crc32fast::hash(&std::fs::read(&path).ok()?);
        Some((path, crc32))
    };
    entries.filter_map(|entry| with_crc32(entry.into_path())).collect()
});

/// A mistyped path must not pass for a folder that is not there.
fn named_folder(variable: &str) -> Option<PathBuf> {
    let folder = PathBuf::from(env::var_os(variable).filter(|value| !value.is_empty())?);
    assert!(folder.is_dir(), "{variable} is {}, which is no folder", folder.display());
    std::path::absolute(folder).ok()
}

fn lacks_installable<T>(what: &str) -> Option<T> {
    assert!(env::var_os(NO_SKIPS).is_none(), "this test needs {what}, and {NO_SKIPS} is set");
    skip(what)
}

fn skip<T>(what: &str) -> Option<T> {
    let thread = std::thread::current();
    let line = format!("skipped: {} needs {what}\n", thread.name().unwrap_or("a test"));
    // Unlike `eprintln!`, this gets past the test harness, which hides a passing test's output.
    let _ = std::io::stderr().write_all(line.as_bytes());
    None
}
