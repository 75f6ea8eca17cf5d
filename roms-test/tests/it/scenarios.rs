//! Runs everything in `scenarios`, as `mdspiral test` does.

use std::convert::Infallible;
use std::path::Path;

use mdspiral_roms_test::Workers;
use mdspiral_roms_test::scenario::Status;
use mdspiral_roms_test::suite::{Suite, TestOptions};

/// The variables by which scenarios name commercial ROMs, and the CRC-32 of each.
const REAL_ROMS: [(&str, u32); 3] =
    [("SONIC1", 0xAFE0_5EEE), ("SONIC2", 0x7B90_5383), ("SONIC3", 0x9BC1_92CE)];

#[test]
fn our_own_scenarios_pass() {
    let mut options = TestOptions::default();
    for (name, crc32) in REAL_ROMS {
        // An empty value is none, whatever the environment has under that name.
        let path = mdspiral_needs::rom(crc32).unwrap_or_default();
        options.variables.push((name.into(), path.to_str().unwrap().into()));
    }
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios");
    let workers = Workers::new(None).unwrap();
    let suite = Suite::load(&[folder], options, &workers).unwrap_or_else(|error| panic!("{error}"));

    let (mut passed, mut failures) = (0, String::new());
    let Ok(()) = suite.run(&workers, |result| {
        passed += usize::from(result.status() == Status::Passed);
        failures
            .extend(result.failures.iter().map(|failure| format!("{}: {failure}\n", result.name)));
        Ok::<_, Infallible>(())
    });
    assert!(failures.is_empty(), "{failures}");
    assert!(passed > 0, "every scenario was skipped");
}
