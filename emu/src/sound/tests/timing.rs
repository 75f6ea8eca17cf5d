//! Times and effects that a program can observe, against the figures in the chips' manuals.

use super::Rig;
use crate::sound::ym2612::MCLK_PER_SAMPLE;

const HALT: u8 = 0x76;
const BUSY: u8 = 0x80;
const COUNTER: usize = 0x1000;

/// Adds one to `COUNTER` every 23 cycles, the first time after 10.
const COUNTING: &[u8] = &[
    0x21, 0x00, 0x10, // ld hl,COUNTER
    0x34, // inc (hl)
    0x18, 0xFD, // jr $-1
];

/// Runs `main` in interrupt mode 1, with a handler that adds one to `COUNTER` and ends with `ending`.
fn with_handler(main: &[u8], ending: &[u8]) -> Rig {
    let setup = [0x31, 0x00, 0x20, 0x21, 0x00, 0x10, 0xED, 0x56]; // ld sp,2000h; ld hl,COUNTER; im 1
    let mut program = [&setup, main].concat();
    program.resize(0x38, 0);
    program.push(0x34); // inc (hl)
    program.extend(ending);
    let mut rig = Rig::new(&program, true);
    rig.run_cycles(100);
    rig
}

fn interrupts_taken(rig: &mut Rig) -> u8 {
    rig.board.raise_interrupt(rig.now_mclk);
    rig.run_cycles(2000);
    rig.board.ram()[COUNTER]
}

#[test]
fn the_z80_loses_the_time_for_which_its_bus_is_taken() {
    let mut rig = Rig::new(COUNTING, true);
    rig.run_cycles(10 + 23 * 5);
    rig.board.set_bus_request(true);
    assert!(rig.board.bus_granted());
    rig.run_cycles(1000);
    assert_eq!(rig.board.ram()[COUNTER], 5);
    rig.board.set_bus_request(false);
    rig.run_cycles(23 * 3);
    assert_eq!(rig.board.ram()[COUNTER], 8);
    rig.run_cycles(1);
    assert_eq!(rig.board.ram()[COUNTER], 9);
}

#[test]
fn reset_withholds_the_bus_stops_the_timers_and_restarts_the_program() {
    let mut rig = Rig::new(&[0x21, 0x00, 0x10, 0x34, HALT], true); // ld hl,COUNTER; inc (hl); halt
    rig.write_fm(0x27, 0x0F);
    rig.run_cycles(100);
    rig.board.set_bus_request(true);
    rig.board.set_reset(true, rig.now_mclk);
    assert!(!rig.board.bus_granted());
    rig.board.set_bus_request(false);
    rig.board.set_reset(false, rig.now_mclk);
    rig.run_mclk(5000 * MCLK_PER_SAMPLE);
    assert_eq!((rig.board.ram()[COUNTER], rig.status()), (2, 0));
}

#[test]
fn the_window_follows_the_bank_and_delays_both_processors() {
    let program = [
        0x3A, 0x34, 0x92, // ld a,(9234h)
        0x32, 0x00, 0x10, // ld (COUNTER),a
        0x32, 0xFF, 0xFF, // ld (0FFFFh),a
        0x32, 0x04, 0x7F, // ld (7F04h),a
    ];
    let mut rig = Rig::new(&program, true);
    for bit in 0..9 {
        rig.board.write(0x6000, (0x1A5_u16 >> bit) as u8, 0);
    }
    let cycles = 4 * 13 + (2 * 47 + 37) / 15;
    rig.run_cycles(cycles);
    assert_eq!(rig.board.z80.cycle(), cycles);
    assert_eq!(rig.board.ram()[COUNTER], 0xA5);
    assert_eq!(rig.main.writes, [(0xD2_FFFF, 0xA5), (0xC0_0004, 0xA5)]);
    assert_eq!(rig.board.take_stolen_mclk(), 3 * 11 * 7);
    assert_eq!(rig.board.take_stolen_mclk(), 0);
}

#[test]
fn the_window_waits_for_dma() {
    let mut rig = Rig::new(&[0x3A, 0x00, 0x80], true); // ld a,(8000h)
    rig.board.occupy_main_bus(1000 * 15);
    rig.run_cycles(1);
    assert_eq!(rig.board.z80.cycle(), 1000 + 3 + 3);
}

#[test]
fn an_interrupt_wakes_a_halted_z80() {
    let mut rig = with_handler(&[0xFB, HALT], &[HALT]); // ei; halt
    assert_eq!(interrupts_taken(&mut rig), 1);
    assert_eq!(rig.board.ram()[0x1FFE..], [10, 0], "the return address");
}

#[test]
fn a_short_handler_is_entered_for_as_long_as_the_line_is_held() {
    // A pass is 13 + 11 + 4 + 10 cycles, as the RET still runs after EI. The line is held for 171.
    let mut rig = with_handler(&[0xFB, HALT, HALT], &[0xFB, 0xC9]);
    assert_eq!(interrupts_taken(&mut rig), 5);
    assert_eq!(rig.board.ram()[0x1FFC..0x1FFE], [0, 0], "no handler was interrupted");
}

#[test]
fn an_interrupt_is_lost_if_it_stays_masked() {
    let mut rig = with_handler(&[0x06, 30, 0x10, 0xFE, 0xFB, HALT], &[HALT]); // ld b,30; djnz $; ei; halt
    assert_eq!(interrupts_taken(&mut rig), 0);
    assert_eq!(interrupts_taken(&mut rig), 1);
}

#[test]
fn mode_2_takes_its_vector_from_the_end_of_a_page() {
    let main = [0x3E, 0x05, 0xED, 0x47, 0xED, 0x5E, 0xFB, HALT]; // ld a,5; ld i,a; im 2; ei; halt
    let mut rig = with_handler(&main, &[HALT, 0x35, HALT]); // At 3Ah: dec (hl); halt
    rig.board.ram_mut()[0x5FF] = 0x3A;
    assert_eq!(interrupts_taken(&mut rig), 0xFF);
}

#[test]
fn a_data_write_keeps_the_chip_busy_for_192_cycles_of_the_68000() {
    let mut rig = Rig::new(&[HALT], true);
    rig.board.write(0x4000, 0x2A, 0);
    assert_eq!(rig.status(), 0);
    rig.write_fm(0x2A, 0);
    rig.run_mclk(192 * 7 - 1);
    assert_eq!((rig.status(), rig.board.read(0x4002, rig.now_mclk)), (BUSY, 0));
    rig.run_mclk(1);
    assert_eq!(rig.status(), 0);
}

fn samples_until_flag(rig: &mut Rig, flag: u8) -> Option<u64> {
    (1..5000).find(|_| {
        rig.run_mclk(MCLK_PER_SAMPLE);
        rig.status() & flag != 0
    })
}

#[test]
fn timer_a_takes_a_new_period_at_its_next_overflow() {
    let mut rig = Rig::new(&[HALT], true);
    rig.write_fm(0x24, (1001 >> 2) as u8);
    rig.write_fm(0x25, 1);
    rig.write_fm(0x27, 0x05);
    assert_eq!(samples_until_flag(&mut rig, 1), Some(1 + 23), "loading it takes a sample");
    rig.write_fm(0x24, 0);
    rig.write_fm(0x27, 0x15);
    assert_eq!(samples_until_flag(&mut rig, 1), Some(23));
    rig.write_fm(0x27, 0x15);
    assert_eq!(samples_until_flag(&mut rig, 1), Some(1023));
}

#[test]
fn timer_b_counts_a_divider_that_never_stops() {
    let mut rig = Rig::new(&[HALT], true);
    rig.run_mclk(5 * MCLK_PER_SAMPLE);
    rig.write_fm(0x26, 250);
    rig.write_fm(0x27, 0x0A);
    assert_eq!(samples_until_flag(&mut rig, 2), Some(6 * 16 - 5));
    rig.write_fm(0x27, 0x2A);
    assert_eq!(samples_until_flag(&mut rig, 2), Some(6 * 16));
}

#[test]
fn a_timer_raises_no_flag_unless_it_is_running_and_enabled() {
    for control in [0x03, 0x0C] {
        let mut rig = Rig::new(&[HALT], true);
        rig.write_fm(0x27, control);
        assert_eq!(samples_until_flag(&mut rig, 3), None);
        rig.write_fm(0x27, 0x0F);
        assert_eq!(rig.status() & 3, 0);
    }
}
