//! Skipping loops changes nothing but the time that it takes.

use proptest::prelude::*;

use super::{FRAME_MCLK, Rig, seeded};
use crate::sound::MCLK_PER_Z80_CYCLE;
use crate::sound::address_space::Z80Bus;
use crate::sound::z80::Bus;

/// The byte that polling loops watch.
const MAILBOX: usize = 0x1000;

/// Loops that must be skipped.
const WAITING: &[(&str, &[u8])] = &[
    ("halt", &[0x76]),
    ("jr $", &[0x18, 0xFE]),
    ("ld a,(hl); or a; jp p", &[0x21, 0x00, 0x10, 0x7E, 0xB7, 0xF2, 0x03, 0x00]),
    ("ld a,d; or e; jr z", &[0x7A, 0xB3, 0x28, 0xFC]),
    ("ei; ld a,(nn); or a; jr z", &[0xFB, 0x3A, 0x00, 0x10, 0xB7, 0x28, 0xF9]),
    ("bit 7,(ix+0); jr z", &[0xDD, 0x21, 0x00, 0x10, 0xDD, 0xCB, 0x00, 0x7E, 0x28, 0xFA]),
    ("a call in the loop", &[0x31, 0x00, 0x20, 0xCD, 0x08, 0x00, 0x18, 0xFB, 0xC9]),
    ("two backward jumps", &[0x18, 0x02, 0x18, 0xFC, 0x18, 0xFC]),
    ("djnz $, counted in memory", &[0x21, 0x00, 0x10, 0x10, 0xFE, 0x34, 0x18, 0xFB]),
];

/// Loops that end by themselves, or only look idle.
const CHANGING: &[(&str, &[u8])] = &[
    ("ld a,r; and 40h; jr z", &[0xED, 0x5F, 0xE6, 0x40, 0x28, 0xFA]),
    ("ld r,a; jr", &[0xED, 0x4F, 0x18, 0xFC]),
    ("reads through the window", &[0x3A, 0x00, 0x80, 0x18, 0xFB]),
    ("writes to the bank register", &[0x3E, 0x01, 0x32, 0x00, 0x60, 0x18, 0xFB]),
    ("the busy flag", &[0x32, 0x01, 0x40, 0x3A, 0x00, 0x40, 0x87, 0x38, 0xFA, 0x18, 0xF5]),
    ("timer A", &[0x21, 0x00, 0x40, 0xCB, 0x46, 0x28, 0xFC, 0x23, 0x36, 0x1F, 0x18, 0xF4]),
    ("timer B", &[0x21, 0x00, 0x40, 0xCB, 0x4E, 0x28, 0xFC, 0x23, 0x36, 0x2F, 0x18, 0xF4]),
    ("endless prefixes", &[0xDD; 0x2000]),
];

/// Runs `program` both ways, in the given slices of time, with an interrupt or a message after some of them.
fn assert_same_both_ways(name: &str, program: &[u8], slices_mclk: &[u64]) {
    let mut rigs = [false, true].map(|shortcuts| Rig::new(program, shortcuts));
    for rig in &mut rigs {
        // Both timers run, and the control register stays selected.
        rig.write_fm(0x24, 0xF0);
        rig.write_fm(0x26, 0xF9);
        rig.write_fm(0x27, 0x0F);
    }
    for (index, &mclk) in slices_mclk.iter().enumerate() {
        for rig in &mut rigs {
            rig.run_mclk(mclk);
            match mclk % 16 {
                0 => rig.board.raise_interrupt(rig.now_mclk),
                1 => rig.board.ram_mut()[MAILBOX] = (mclk >> 4) as u8,
                _ => {}
            }
        }
        let [plain, skipping] = &rigs;
        assert!(plain.snapshot() == skipping.snapshot(), "{name}, slice {index}");
        assert_eq!(plain.main.writes, skipping.main.writes, "{name}, slice {index}");
    }
}

fn slices_mclk() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(prop_oneof![1..600_u64, 1..FRAME_MCLK / 8], 12)
}

/// Short programs of instructions that loops are made of, ending in a jump to the start.
fn loop_soup() -> impl Strategy<Value = Vec<u8>> {
    let fixed: &[&[u8]] = &[
        &[0x10, 0xFE],       // djnz $
        &[0x3A, 0x00, 0x40], // ld a,(4000h)
        &[0x32, 0x01, 0x40], // ld (4001h),a
        &[0x3A, 0x00, 0x10], // ld a,(MAILBOX)
        &[0x32, 0x00, 0x10], // ld (MAILBOX),a
        &[0xED, 0x5F],       // ld a,r
        &[0xFB],             // ei
        &[0x37],             // scf
        &[0xD9],             // exx
        &[0x0F],             // rrca
        &[0x3D],             // dec a
    ];
    let jump = (prop::sample::select(&[0x10, 0x20, 0x28, 0x30, 0x38][..]), -9..3_i8);
    let instruction = prop_oneof![
        4 => prop::sample::select(fixed).prop_map(<[u8]>::to_vec),
        2 => jump.prop_map(|(opcode, displacement)| vec![opcode, displacement.cast_unsigned()]),
        2 => (0x40..0xC0_u8).prop_map(|opcode| vec![opcode]),
    ];
    prop::collection::vec(instruction, 1..8)
        .prop_map(|instructions| [instructions.concat(), vec![0xC3, 0, 0]].concat())
}

proptest! {
    #![proptest_config(seeded(24))]
    #[test]
    fn known_loops_give_the_same_state_both_ways(slices in slices_mclk()) {
        for (name, program) in WAITING.iter().chain(CHANGING) {
            assert_same_both_ways(name, program, &slices);
        }
    }
}

proptest! {
    #![proptest_config(seeded(600))]
    #[test]
    fn random_loops_give_the_same_state_both_ways(program in loop_soup(), slices in slices_mclk()) {
        assert_same_both_ways("random", &program, &slices);
    }

    #[test]
    fn slicing_time_changes_nothing(program in loop_soup(), slices in slices_mclk()) {
        let [mut whole, mut sliced] = [true, true].map(|shortcuts| Rig::new(&program, shortcuts));
        slices.iter().for_each(|&mclk| sliced.run_mclk(mclk));
        whole.run_mclk(slices.iter().sum());
        prop_assert!(whole.snapshot() == sliced.snapshot());
    }
}

/// The board's own bus, with its reads counted.
struct Counted<W> {
    bus: W,
    reads: u64,
}

impl<W: Bus> Bus for Counted<W> {
    fn read(&mut self, address: u16, cycle: &mut u64) -> u8 {
        self.reads += 1;
        self.bus.read(address, cycle)
    }

    fn write(&mut self, address: u16, value: u8, cycle: &mut u64) {
        self.bus.write(address, value, cycle);
    }

    fn peek(&self, address: u16) -> Option<u8> {
        self.bus.peek(address)
    }

    fn take_steady_until(&mut self) -> u64 {
        self.bus.take_steady_until()
    }
}

#[test]
fn waiting_for_a_frame_takes_few_reads() {
    for (name, program) in WAITING {
        let mut rig = Rig::new(program, true);
        let mut bus = Counted { bus: Z80Bus::new(&mut rig.board.devices, &mut rig.main), reads: 0 };
        rig.board.z80.run(&mut bus, FRAME_MCLK / MCLK_PER_Z80_CYCLE, 0, true);
        assert!(bus.reads < 200, "{name}: {} reads", bus.reads);
    }
}
