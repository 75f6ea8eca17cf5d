//! Breakpoints and coverage see what single steps see, and change nothing.

#![expect(clippy::single_range_in_vec_init, reason = "lists of ranges")]

use std::collections::BTreeSet;
use std::ops::Range;

use mdspiral_emu::{Access, Breakpoints, Coverage, Hit, Machine, Options, Picture, StepKind};

use crate::support::{RESULTS, busy_rom, run, run_rom};

fn hits_in_frame(machine: &mut Machine) -> Vec<Hit> {
    std::iter::from_fn(|| machine.run_until_hit(None, None)).collect()
}

/// The hits of a frame, worked out from its steps. The ranges must not be in mirrors.
fn hits_by_steps(machine: &mut Machine, breakpoints: &Breakpoints) -> Vec<Hit> {
    let within = |accesses: &[Access], ranges: &[Range<u32>]| {
        let is_within = |access: &&Access| {
            let mut bytes = access.address..access.address + u32::from(access.bytes);
            bytes.any(|byte| ranges.iter().any(|range| range.contains(&byte)))
        };
        accesses.iter().filter(is_within).copied().collect::<Vec<_>>()
    };
    let mut hits = Vec::new();
    loop {
        let step = machine.step();
        let pc = step.pc;
        if step.kind == StepKind::Instruction && breakpoints.executed.contains(&pc) {
            hits.push(Hit::Execute { pc });
        }
        hits.extend(
            within(step.reads(), &breakpoints.read).iter().map(|&access| Hit::Read { pc, access }),
        );
        hits.extend(
            within(step.writes(), &breakpoints.written)
                .iter()
                .map(|&access| Hit::Write { pc, access }),
        );
        if step.frame_ended {
            return hits;
        }
    }
}

/// Breakpoints on a few of the things that the next frame does.
fn some_breakpoints(mut machine: Machine, random: &mut fastrand::Rng) -> Breakpoints {
    let steps: Vec<_> =
        std::iter::repeat_with(|| machine.step()).take_while(|step| !step.frame_ended).collect();
    let executed: BTreeSet<_> = steps.iter().map(|step| step.pc).collect();
    let executed = random.choose_multiple(executed, 2);
    let mut ranges = |accesses: Vec<&Access>| {
        let last_bytes: BTreeSet<_> =
            accesses.iter().map(|access| access.address + u32::from(access.bytes) - 1).collect();
        random.choose_multiple(last_bytes, 2).into_iter().map(|byte| byte..byte + 1).collect()
    };
    let read = ranges(steps.iter().flat_map(|step| step.reads()).collect());
    Breakpoints {
        executed,
        read,
        written: ranges(steps.iter().flat_map(|step| step.writes()).collect()),
        ..Breakpoints::default()
    }
}

fn check_against_steps(start: &Machine, rounds: u64, frames: u32) {
    let mut total = 0;
    for seed in 0..rounds {
        let breakpoints = some_breakpoints(start.clone(), &mut fastrand::Rng::with_seed(seed));
        let (mut watched, mut stepped) = (start.clone(), start.clone());
        watched.set_breakpoints(&breakpoints);
        for frame in 0..frames {
            let hits = hits_in_frame(&mut watched);
            let expected = hits_by_steps(&mut stepped, &breakpoints);
            let difference = hits.iter().zip(&expected).find(|(hit, expected)| hit != expected);
            assert!(hits == expected, "frame {frame}, {breakpoints:X?}: {difference:X?}");
            total += hits.len();
        }
        assert!(watched.save_snapshot() == stepped.save_snapshot(), "{breakpoints:X?}");
    }
    assert!(total > 100);
}

fn check_coverage(start: &Machine, frames: u64) {
    let (mut covered, mut stepped) = (start.clone(), start.clone());
    covered.set_coverage(Some(Coverage::default()));
    (0..frames).for_each(|_| covered.run_frame());
    let mut executed = BTreeSet::new();
    while stepped.frame() < covered.frame() {
        let step = stepped.step();
        executed
            .extend((step.kind == StepKind::Instruction && step.pc < RESULTS).then_some(step.pc));
    }
    assert!(
        covered.clone().coverage().is_none() && covered.save_snapshot() == stepped.save_snapshot()
    );
    let coverage = covered.take_coverage().unwrap();
    assert_eq!(coverage.addresses().collect::<BTreeSet<_>>(), executed);

    let mut known = Coverage::default();
    assert_eq!(coverage.difference(&known).count(), executed.len());
    assert_eq!([known.merge(&coverage), known.merge(&coverage)], [coverage.len(), 0]);
}

#[test]
fn hits_and_coverage_are_those_of_single_steps() {
    let start = run_rom(&busy_rom(), &Options::default(), 2);
    check_against_steps(&start, 12, 4);
    check_coverage(&start, 10);
}

#[test]
fn so_they_are_in_real_games() {
    for path in mdspiral_needs::games() {
        let start = run_rom(&std::fs::read(path).unwrap(), &Options::default(), 1300);
        check_against_steps(&start, 3, 40);
        check_coverage(&start, 100);
    }
}

#[test]
fn a_hit_names_the_instruction_and_its_access_in_any_mirror_and_a_fetch_is_none() {
    let mut machine =
        run(" move.l #$11223344,$E00010\n move.w @data(pc),d0\n@data: nop\n move.b $11(a6),d0", 0);
    machine.set_breakpoints(&Breakpoints {
        executed: vec![0x210],
        read: vec![0x200..0x300, 0xFFFF_0011..0xFFFF_0012],
        written: vec![0xF0_0013..0xF0_0014],
        ..Breakpoints::default()
    });
    let hits = hits_in_frame(&mut machine).into_iter().map(|hit| match hit {
        Hit::Execute { pc } => ('x', pc, 0, 0),
        Hit::Read { pc, access } => ('r', pc, access.address, access.value),
        Hit::Write { pc, access } => ('w', pc, access.address, access.value),
        other => panic!("{other:?}"),
    });
    assert_eq!(
        hits.collect::<Vec<_>>(),
        [
            ('w', 0x206, RESULTS + 0x10, 0x1122_3344),
            ('x', 0x210, 0, 0),
            ('r', 0x210, 0x214, 0x4E71),
            ('r', 0x216, RESULTS + 0x11, 0x22)
        ]
    );
}

#[test]
fn stops_clones_and_steps_leave_the_picture_and_the_sound_whole() {
    let mut free = run_rom(&busy_rom(), &Options::default(), 2);
    let mut stopped = free.clone();
    stopped.set_breakpoints(&Breakpoints {
        written: vec![0xC0_0000..0xC0_0008],
        ..Breakpoints::default()
    });
    let [(mut picture, mut samples), (mut expected_picture, mut expected_samples)] =
        [(); 2].map(|()| (Picture::default(), Vec::new()));
    let mut stops = 0;
    for _ in 0..4 {
        free.run_frame_into(Some(&mut expected_picture), Some(&mut expected_samples));
        while stopped.run_until_hit(Some(&mut picture), Some(&mut samples)).is_some() {
            (stopped, stops) = (stopped.clone(), stops + 1);
            if stopped.step_into(Some(&mut picture), Some(&mut samples)).frame_ended {
                break;
            }
        }
        assert!(picture == expected_picture && samples == expected_samples);
    }
    assert!(stops > 8 && stopped.save_snapshot() == free.save_snapshot());
}
