//! Compiled code changes nothing but the time that a program takes.

use fastrand::Rng;

use super::Rig;

const PROGRAM_BYTES: usize = 0x180;

/// The upper byte of an address: mostly data, but also the program itself, a mirror and each device.
fn page(random: &mut Rng) -> u8 {
    const PAGES: [u8; 12] =
        [0x00, 0x01, 0x10, 0x10, 0x10, 0x10, 0x1F, 0x20, 0x40, 0x60, 0x7F, 0x90];
    PAGES[random.usize(..PAGES.len())]
}

fn instruction(random: &mut Rng) -> Vec<u8> {
    let [target_low, target_high] = random.u16(..PROGRAM_BYTES as u16).to_le_bytes();
    let (any, other, page) = (random.u8(..), random.u8(..), page(random));
    let mut one_of = |opcodes: &[u8]| opcodes[random.usize(..opcodes.len())];
    let index = one_of(&[0xDD, 0xFD]);
    match one_of(&std::array::from_fn::<_, 24, _>(|kind| kind as u8)) {
        0 | 1 => vec![one_of(&[0x01, 0x11, 0x21, 0x21]), any, page],
        2 => vec![index, 0x21, any, page],
        3 => vec![0x31, any, 0x1F],
        4 => vec![one_of(&[0x22, 0x2A, 0x32, 0x32, 0x3A]), any, page],
        5 => vec![
            one_of(&[0xC3, 0xCD, 0xC2 | any & 0x38, 0xC4 | any & 0x38]),
            target_low,
            target_high,
        ],
        6 => vec![one_of(&[0x10, 0x20, 0x28, 0x30, 0x38]), (any % 24).wrapping_sub(8)],
        7 => vec![0x06, any % 8, 0x10, 0xFE],
        8 => vec![0xCB, any],
        9 => vec![index, 0xCB, any, other],
        10 => vec![index, any, other],
        11 => vec![0xED, 0x40 | any & 0x3F],
        12 => vec![0x01, any % 8, 0, 0xED, one_of(&[0xA0, 0xB0])],
        13 => vec![one_of(&[0x37, 0x3F, 0xFB, 0x08, 0xD9, 0xF5, 0xC9])],
        14..18 => vec![0x40 + any % 0x80],
        18..21 => vec![any % 0x40],
        _ => vec![any],
    }
}

fn compare_with_interpreter(seed: u64) {
    let mut random = Rng::with_seed(seed);
    let mut program = vec![0x31, 0x00, 0x20];
    while program.len() < PROGRAM_BYTES {
        program.extend(instruction(&mut random));
    }
    // Whatever strays from the program comes back, by RST 0 or by RET.
    program.extend([0xC7, 0xC9].iter().cycle().take(0x2000 - program.len()));
    let mut rigs = [false, true].map(|shortcuts| Rig::new(&program, shortcuts));
    let mut roots = vec![0];
    for slice in 0..60 {
        let board = &rigs[1].board;
        roots.push(board.z80_registers().pc);
        if slice % 15 == 0 {
            board.shortcuts.as_ref().unwrap().compile(board.ram(), &roots);
        }
        let (mclk, event) = (random.u64(1..1 << random.clone().u32(6..16)), random.u8(..12));
        for rig in &mut rigs {
            rig.run_mclk(mclk);
            match event {
                0 | 1 => rig.board.raise_interrupt(rig.now_mclk),
                2 => rig.board.occupy_main_bus(rig.now_mclk + 2000),
                3 | 4 => [true, false]
                    .into_iter()
                    .for_each(|held| rig.board.set_reset(held, rig.now_mclk)),
                5 => rig.board.ram_mut().copy_from_slice(&program),
                _ => {}
            }
        }
        let [plain, compiled] = &rigs;
        let (expected, found) = (&plain.board.z80, &compiled.board.z80);
        assert!(
            plain.snapshot() == compiled.snapshot(),
            "seed {seed}, slice {slice}\n{expected:X?}\n{found:X?}"
        );
        assert_eq!(plain.main.writes, compiled.main.writes, "seed {seed}, slice {slice}");
    }
}

#[test]
fn random_programs_give_the_interpreters_state() {
    (0..300).for_each(compare_with_interpreter);
}

#[test]
#[ignore = "takes minutes"]
fn many_more_random_programs_do() {
    (300..30_000).for_each(compare_with_interpreter);
}
