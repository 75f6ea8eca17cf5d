//! Other people's test ROMs, found by CRC-32 under the folder that `MDSPIRAL_ROMS` names.

use mdspiral_emu::{Buttons, Machine, Picture, Region};

use crate::support::options;

struct Program(Machine);

impl Program {
    fn start(crc32: u32) -> Option<Self> {
        Self::start_in(None, crc32)
    }

    fn start_in(region: Option<Region>, crc32: u32) -> Option<Self> {
        let rom = std::fs::read(mdspiral_needs::rom(crc32)?).unwrap();
        Some(Self(Machine::new(&rom, &options(|options| options.region = region)).unwrap()))
    }

    fn wait(&mut self, frames: u32) -> Picture {
        let mut picture = Picture::default();
        (1..frames).for_each(|_| self.0.run_frame());
        self.0.run_frame_into(Some(&mut picture), None);
        picture
    }

    fn press(&mut self, buttons: Buttons) {
        self.0.set_buttons([buttons, Buttons::NONE]);
        self.wait(5);
        self.0.set_buttons([Buttons::NONE; 2]);
    }
}

const RED: u32 = 0xFF_0000;
const GREEN: u32 = 0x00_FF00;

/// How many rows of cells hold `colour`.
fn cell_rows_with(picture: &Picture, colour: u32) -> usize {
    picture.pixels().chunks(8 * picture.width()).filter(|row| row.contains(&colour)).count()
}

/// The pixels of the cell at `column` and `row`.
fn cell(picture: &Picture, column: usize, row: usize) -> Vec<u32> {
    let rows = picture.pixels().chunks(picture.width()).skip(8 * row).take(8);
    rows.flat_map(|row| &row[8 * column..][..8]).copied().collect()
}

/// It logs each test in RAM: three words, a name, a word, the console's answer and ours.
#[test]
fn vdp_fifo_testing() {
    [Region::Americas, Region::Europe].into_iter().for_each(vdp_fifo_testing_in);
}

fn vdp_fifo_testing_in(region: Region) {
    const NAME_BYTES: usize = 36;
    let Some(mut program) = Program::start_in(Some(region), 0x8C7A_77CA) else { return };
    program.wait(100);
    program.press(Buttons::A);
    program.wait(600);
    let mut log = program.0.work_ram();
    for _ in 0..122 {
        // Page breaks lie between the tests.
        while log[2..4] != [0, NAME_BYTES as u8] {
            log = &log[2..];
        }
        let length = usize::from(u16::from_be_bytes([log[4], log[5]]));
        let (name, answers) = log[6..].split_at(NAME_BYTES + 2);
        assert_eq!(answers[length..2 * length], answers[..length], "{}", name.escape_ascii());
        log = &answers[2 * length..];
    }
}

/// Its menu starts one test at a time. Two draw lines that must span the screen, and the others
/// write in green or in red.
#[test]
fn vdp_basic_tests() {
    for number in 1..=15 {
        let Some(mut program) = Program::start(0x7A57_8919) else { return };
        program.wait(30);
        for button in [vec![Buttons::DOWN; number - 1], vec![Buttons::A]].concat() {
            program.press(button);
            program.wait(2);
        }
        let picture = program.wait(30);
        if matches!(number, 13 | 14) {
            for row in picture.pixels().chunks(picture.width()).skip(48).step_by(48).take(2) {
                assert!(row.iter().all(|&pixel| pixel == row[0] && pixel != 0), "test {number}");
            }
        } else {
            let [green, red] = [GREEN, RED].map(|colour| cell_rows_with(&picture, colour));
            assert!(green > 0 && red == 0, "test {number}");
        }
    }
}

#[test]
fn sprite_masking_in_both_widths() {
    let Some(mut program) = Program::start(0x6986_AA96) else { return };
    for width in [256, 320] {
        let picture = program.wait(60);
        assert_eq!(picture.width(), width);
        assert_eq!([GREEN, RED].map(|colour| cell_rows_with(&picture, colour)), [9, 0]);
        program.press(Buttons::START | Buttons::C);
    }
}

/// Each of its 12 figures lies across two rows of cells, and turns green if it is a console's.
#[test]
fn dma_speed() {
    let Some(mut program) = Program::start(0x90F3_DBDD) else { return };
    let picture = program.wait(2500);
    assert_eq!([GREEN, RED].map(|colour| cell_rows_with(&picture, colour)), [24, 0]);
}

/// Below a heading come six counts of errors, and then a line for each error.
#[test]
fn bcd_verifier() {
    let Some(mut program) = Program::start(0x0F9B_BE9D) else { return };
    let picture = program.wait(900);
    let (zero, blank) = (cell(&picture, 16, 1), cell(&picture, 0, 0));
    assert_ne!(zero, blank);
    for row in 1..=3 {
        assert!((16..21).chain(23..28).all(|column| cell(&picture, column, row) == zero));
    }
    assert!((0..40).all(|column| cell(&picture, column, 4) == blank));
}

/// Each of its two checksums is followed by a green or a red cell.
#[test]
fn opcode_sizes() {
    let Some(mut program) = Program::start(0x30B0_6487) else { return };
    let picture = program.wait(1500);
    for column in [27, 31] {
        assert_eq!(cell(&picture, column, 25), [GREEN; 64]);
    }
}
