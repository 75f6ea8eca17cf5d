//! The names in released snapshots against today's structs. Nothing here runs the console.

use rmpv::Value;

use super::{Sections, version_1};

const HEADER_BYTES: usize = 24;
/// Paths of fields that released snapshots hold and that are no longer needed.
const RETIRED: [&str; 1] = ["/interrupt_just_enabled"];

macro_rules! released {
    ($name:literal) => {
        &include_bytes!(concat!("../../../tests/it/released/", $name, ".snapshot"))[HEADER_BYTES..]
    };
}

/// Every plain value in a body, by its path.
fn fields(mut body: &[u8]) -> Vec<(String, Value)> {
    let mut pending = vec![(String::new(), rmpv::decode::read_value(&mut body).unwrap())];
    let mut fields = Vec::new();
    while let Some((path, value)) = pending.pop() {
        match value {
            Value::Map(entries) => pending.extend(
                entries
                    .into_iter()
                    .map(|(name, value)| (format!("{path}/{}", name.as_str().unwrap()), value)),
            ),
            Value::Array(items) => pending
                .extend((0..).zip(items).map(|(index, value)| (format!("{path}/{index}"), value))),
            value => fields.push((path, value)),
        }
    }
    fields
}

#[test]
fn every_field_of_a_released_snapshot_is_kept() {
    let bodies = [
        released!("busy"),
        released!("cartridge"),
        released!("copy"),
        released!("fifo"),
        released!("fill"),
        released!("sound"),
        released!("transfer"),
    ];
    for body in bodies {
        let (migrated, mut saved_again) = (version_1::migrate(body).unwrap(), Vec::new());
        Sections::read(&migrated).unwrap().write(&mut saved_again);
        let kept = fields(&saved_again);
        for field in fields(&migrated) {
            assert!(kept.contains(&field) != RETIRED.contains(&&*field.0), "{}", field.0);
        }
    }
}

#[test]
fn the_released_snapshots_were_taken_in_the_middle_of_things() {
    let field = |body, path: &str| {
        let found = fields(&version_1::migrate(body).unwrap()).into_iter().find(|it| it.0 == path);
        found.unwrap_or_else(|| panic!("no {path}")).1
    };
    let number = |body, path| field(body, path).as_u64().unwrap();
    let (transfer, fifo) = (released!("transfer"), released!("fifo"));
    assert!(number(transfer, "/vdp/beam/vblank_count") > number(transfer, "/frames_finished"));
    assert!(number(fifo, "/vdp/fifo/exits_mclk/3") > number(fifo, "/vdp/beam/now_mclk"));
    assert_eq!(field(released!("fill"), "/vdp/dma").as_str(), Some("Filling"));
    assert!(field(released!("copy"), "/vdp/dma/Copying/has_read").is_bool());
    assert_ne!(number(released!("sound"), "/sound/devices/synthesizer/fm/lfo/step"), 0);
    assert_eq!(number(released!("cartridge"), "/io/ports/0/pad/pulses"), 3);
}

#[test]
fn unknown_fields_are_skipped_unless_they_nest_without_end() {
    let with_field = |depth| {
        let mut body = version_1::migrate(released!("fill")).unwrap();
        // The first byte counts the sections. The new one is named "x", and holds arrays of one item.
        body[0] += 1;
        body.extend([&[0xA1, b'x'][..], &vec![0x91; depth], &[0]].concat());
        Sections::read(&body).is_some()
    };
    assert!(with_field(3) && !with_field(1_000_000));
}
