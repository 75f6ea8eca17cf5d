//! Inputs for tests, and other people's programs.

use std::io::{Cursor, Write};
use std::path::Path;

/// Bytes that do not compress, the same for the same seed.
pub(crate) fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut bytes = vec![0; length];
    random.fill(&mut bytes);
    bytes
}

/// Noise with a stack, an entry point and "SEGA".
pub(crate) fn image(length: usize) -> Vec<u8> {
    let mut bytes = noise(1, length);
    bytes[..0x200].fill(0);
    bytes[..8].copy_from_slice(&[0, 0xFF, 0xFE, 0, 0, 0, 2, 0]);
    bytes[0x100..0x104].copy_from_slice(b"SEGA");
    bytes
}

pub(crate) fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Runs a command line in `folder`. Without the program, says that the test is skipped.
pub(crate) fn tool(folder: &Path, line: &str) -> Option<Vec<u8>> {
    let mut words = line.split_whitespace();
    let mut program = mdspiral_needs::program(words.next().unwrap())?;
    let output = program.args(words).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    Some(output.stdout)
}
