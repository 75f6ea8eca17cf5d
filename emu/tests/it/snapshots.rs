//! Clones and saved snapshots continue exactly as the original does.

use mdspiral_emu::{Buttons, Machine, Options, PadKind, Picture, SnapshotError};
use rmpv::Value;

use crate::support::{busy_rom, options, run, run_rom};

fn six_button_machine() -> Machine {
    Machine::new(&busy_rom(), &options(|options| options.pads[0] = PadKind::SixButton)).unwrap()
}

fn play(machine: &mut Machine, style: usize) {
    let (_, held) = Buttons::NAMED[machine.frame() as usize * style % Buttons::NAMED.len()];
    machine.set_buttons([held, Buttons::NONE]);
    machine.run_frame();
}

#[test]
fn a_run_that_moves_to_a_fresh_machine_every_frame_equals_an_unbroken_one() {
    let (mut unbroken, mut moved) = (six_button_machine(), six_button_machine());
    let fresh = run_rom(&busy_rom(), &Options::default(), 0);
    for _ in 0..40 {
        play(&mut unbroken, 1);
        play(&mut moved, 1);
        let snapshot = moved.save_snapshot();
        assert!(snapshot == unbroken.save_snapshot());
        moved = fresh.clone();
        moved.load_snapshot(&snapshot).unwrap();
    }
}

#[test]
fn machines_share_nothing_across_turns_or_threads() {
    let start = six_button_machine();
    let solo = [1, 5].map(|style| {
        let mut machine = start.clone();
        std::thread::spawn(move || {
            (0..20).for_each(|_| play(&mut machine, style));
            machine.save_snapshot()
        })
    });
    let (mut first, mut second) = (start.clone(), start);
    for _ in 0..20 {
        play(&mut first, 1);
        play(&mut second, 5);
    }
    assert!(first.work_ram() != second.work_ram());
    assert!(
        solo.map(|thread| thread.join().unwrap())
            == [first.save_snapshot(), second.save_snapshot()]
    );
}

#[test]
fn a_damaged_or_foreign_snapshot_is_refused_and_changes_nothing() {
    let mut machine = run_rom(&busy_rom(), &Options::default(), 3);
    let good = machine.save_snapshot();
    let changed = |offset: usize| {
        let mut bytes = good.clone();
        bytes[offset] ^= 0x40;
        bytes
    };
    assert_eq!(machine.load_snapshot(b"PK"), Err(SnapshotError::NotASnapshot));
    assert_eq!(machine.load_snapshot(&changed(11)), Err(SnapshotError::UnknownVersion(0x42)));
    for damaged in [&changed(17), &changed(good.len() / 2), &good[..good.len() - 1], &good[..10]] {
        assert_eq!(machine.load_snapshot(damaged), Err(SnapshotError::Damaged));
    }
    assert!(matches!(
        machine.load_snapshot(&run("", 1).save_snapshot()),
        Err(SnapshotError::OtherRom { .. })
    ));
    assert!(machine.save_snapshot() == good);
}

const CHECKSUM: std::ops::Range<usize> = 12..16;
const BODY: usize = 24;

/// Gives `damaged` a right checksum, and returns whether it loads. If so, it must run.
fn loads_and_runs(original: &Machine, mut damaged: Vec<u8>) -> bool {
    let checksum = crc32fast::hash(&damaged[CHECKSUM.end..]);
    damaged[CHECKSUM].copy_from_slice(&checksum.to_be_bytes());
    let mut machine = original.clone();
    let loads = machine.load_snapshot(&damaged).is_ok();
    if loads {
        machine.run_frame_into(Some(&mut Picture::default()), Some(&mut Vec::new()));
        machine.run_frame();
    }
    loads
}

/// The plain values in a tree. Of a long array, two items are enough.
fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Map(fields) => fields.iter_mut().flat_map(|(_, value)| leaves(value)).collect(),
        Value::Array(items) => items.iter_mut().rev().take(2).flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

#[test]
fn any_value_in_any_field_is_refused_or_runs() {
    let mut original = run_rom(&busy_rom(), &Options::default(), 2);
    original.run_frame_into(None, Some(&mut Vec::new()));
    let good = original.save_snapshot();
    let mut tree = rmpv::decode::read_value(&mut &good[BODY..]).unwrap();
    let numbers = [0, 0x7F, 0xFF, 0xFFFF, u32::MAX.into(), 1 << 50, u64::MAX].map(Value::from);
    let others = [Value::Nil, true.into(), i16::MIN.into(), Value::Binary(vec![1; 3])];
    let mut accepted = 0;
    for index in 0..leaves(&mut tree).len() {
        for value in numbers.iter().chain(&others) {
            let (mut tree, mut damaged) = (tree.clone(), good[..BODY].to_vec());
            *leaves(&mut tree)[index] = value.clone();
            rmpv::encode::write_value(&mut damaged, &tree).unwrap();
            accepted += u32::from(loads_and_runs(&original, damaged));
        }
    }
    assert!(accepted > 400, "only {accepted} were run, which shows too little");
}

#[test]
fn damaged_bytes_of_either_version_are_refused_or_run() {
    let original = run_rom(&busy_rom(), &Options::default(), 3);
    let mut random = fastrand::Rng::with_seed(2);
    for good in [&include_bytes!("released/busy.snapshot")[..], &original.save_snapshot()] {
        // The large memories are mostly zeros, and any contents of theirs are valid.
        let places: Vec<_> = (BODY..good.len()).filter(|&place| good[place] != 0).collect();
        let damage = |_| {
            let (place, mut damaged) = (places[random.usize(..places.len())], good.to_vec());
            match random.u8(..4) {
                0 => damaged.truncate(place),
                1 => damaged[place..].iter_mut().take(4).for_each(|byte| *byte = 0xFF),
                _ => damaged[place] = random.u8(..),
            }
            loads_and_runs(&original, damaged)
        };
        let accepted = (0..300).map(damage).filter(|&loads| loads).count();
        assert!((10..290).contains(&accepted), "{accepted}");
    }
}
