//! Counters, interrupts, and how long things take.

use mdspiral_emu::{Machine, Options, Region};

use super::{ODD_FIELD, VBLANK, VERTICAL_INTERRUPT, results, rom, run};
use crate::hazards::on_z80;
use crate::support::{options, run_rom, words};

/// The V counter's values in one frame, from the top of the display.
fn vertical_counts(region: Region, mode_2: u8, mode_4: u8, lines: usize) -> Vec<u8> {
    let program = format!(
        "
        register 1,{mode_2}
        register 12,{mode_4}
        move.w  #$2000,sr
        stop    #$2000
        move.w  #$2700,sr
Blank:  btst    #3,1(a1)
        bne.s   Blank
        move.w  #{lines}-1,d0
Line:   btst    #2,1(a1)
        bne.s   Line
Sync:   btst    #2,1(a1)
        beq.s   Sync
        move.b  (a2),(a6)+
        dbf     d0,Line"
    );
    let machine = run_rom(&rom(&program), &options(|options| options.region = Some(region)), 4);
    let counts = &machine.work_ram()[..lines];
    // Sampling may have begun on the line above the display.
    let top = usize::from(counts[0] != 0);
    [&counts[top..], &counts[..top]].concat()
}

#[test]
fn the_v_counter_jumps_as_on_a_console() {
    let ntsc: Vec<u8> = (0..=0xEA).chain(0xE5..=0xFF).collect();
    let pal: Vec<u8> = (0..=0xFF).chain(0..=0x02).chain(0xCA..=0xFF).collect();
    let tall_pal: Vec<u8> = (0..=0xFF).chain(0..=0x0A).chain(0xD2..=0xFF).collect();
    assert_eq!(vertical_counts(Region::Americas, 0x64, 0x81, 262), ntsc);
    assert_eq!(vertical_counts(Region::Americas, 0x64, 0x00, 262), ntsc);
    assert_eq!(vertical_counts(Region::Europe, 0x64, 0x81, 313), pal);
    assert_eq!(vertical_counts(Region::Europe, 0x6C, 0x81, 313), tall_pal);
}

#[test]
fn interlacing_puts_the_ninth_bit_in_the_v_counter_s_lowest() {
    let normal = vertical_counts(Region::Americas, 0x64, 0x83, 262);
    assert_eq!((&normal[..4], normal[250]), (&[0, 0, 2, 2][..], 0xF5));
    let double = vertical_counts(Region::Americas, 0x64, 0x87, 262);
    assert_eq!(double[126..130], [0xFC, 0xFE, 0x01, 0x03]);
}

#[test]
fn interlaced_fields_alternate_and_differ_by_a_line() {
    let mut machine = run(
        "
        register 12,$87
        register 1,$64
        move.w  #$2000,sr
        bra.w   Done
VBlank: move.w  (a1),(a6)+
        rte",
        2,
    );
    let cycles: [u64; 2] = std::array::from_fn(|_| cycles_in_next_frame(&mut machine));
    // A line is 488.6 cycles less refresh, and a frame ends between two instructions.
    assert!((460..500).contains(&cycles[0].abs_diff(cycles[1])), "{cycles:?}");
    assert_eq!(words(&machine).map(|status| status & ODD_FIELD), [ODD_FIELD, 0, ODD_FIELD]);
}

fn cycles_in_next_frame(machine: &mut Machine) -> u64 {
    let before = machine.cpu_cycles();
    machine.run_frame();
    machine.cpu_cycles() - before
}

#[test]
fn the_latch_holds_the_counters() {
    let [first, second, released] = results(
        "
        wait_for_line 10
        register 0,$06
        move.w  (a2),(a6)+
        move.w  #500,d0
Delay:  dbf     d0,Delay
        move.w  (a2),(a6)+
        register 0,$04
        move.w  (a2),(a6)+",
    );
    assert_eq!((first >> 8, second, released >> 8), (10, first, 20));
}

#[test]
fn the_line_counter_reloads_in_blanking_and_when_it_runs_out() {
    let counters = results(
        "
        register 10,74
        wait_for_line $F0
        register 0,$14
        move.w  #$2000,sr
        bra.w   Done
HBlank: move.w  (a2),(a6)+
        rte",
    );
    assert_eq!(counters.map(|counters| counters >> 8), [74, 149, 224, 74, 149, 224]);
}

#[test]
fn the_vertical_interrupt_stays_pending_until_it_is_taken() {
    let [before, pending, marker, taken] = results(
        "
        register 1,$44
        move.w  #$2000,sr
        wait_for_line $DF
        move.w  (a1),(a6)+
        wait_for_line 1
        move.w  (a1),(a6)+
        register 1,$64
        move.w  #1,(a6)+
        move.w  #2,(a6)+
        bra.w   Done
VBlank: move.w  (a1),(a6)+
        rte",
    );
    let flags = [before, pending, taken].map(|status| status & (VERTICAL_INTERRUPT | VBLANK));
    assert_eq!(flags, [0, VERTICAL_INTERRUPT, 0]);
    assert_eq!(marker, 1, "one more instruction runs after the interrupt is enabled");
}

/// How often each handler runs after `enabling`, with both interrupts pending in blanking.
fn handler_counts(enabling: &str) -> [u16; 2] {
    results(&format!(
        "
        wait_for_line $F0
        wait_for_line 1
        wait_for_line $E2
        move.w  #$2000,sr
        {enabling}
        nop
        nop
        move.w  #$2700,sr
        bra.w   Done
HBlank: addq.w  #1,(a6)
        rte
VBlank: addq.w  #1,2(a6)
        rte"
    ))
}

#[test]
fn the_68000_acts_on_the_level_of_a_moment_ago() {
    // It takes level 4, by which time the VDP asks for 6 and counts that as taken.
    assert_eq!(handler_counts("register 0,$14\n register 1,$34"), [2, 0]);
    // It takes level 6, by which time the VDP asks for nothing, and so keeps the request.
    assert_eq!(handler_counts("register 1,$34\n register 1,$14\n register 1,$34"), [0, 2]);
}

#[test]
fn the_vertical_interrupt_shows_in_the_status_before_it_is_taken() {
    for nops in 0..3 {
        let statuses: [u16; 12] = results(&format!(
            "
        register 1,$64
        move.w  #$2000,sr
        wait_for_line $E0
        dcb.w   {nops}+8,$4E71
{}        movem.l d0-d5,(a6)",
            [0, 1, 2, 3, 4, 5].map(|number| format!(" move.l (a1),d{number}\n")).concat()
        ));
        let seen = statuses.iter().filter(|&status| status & VERTICAL_INTERRUPT != 0).count();
        assert!((1..=3).contains(&seen), "{statuses:X?}");
    }
}

#[test]
fn the_z80_reads_the_counter_of_its_own_time() {
    // ld a,($7F08); ld ($1000),a. The 68000 is 100 lines further before the Z80 catches up.
    let start =
        on_z80("$3A,$08,$7F, $32,$00,$10").replace("bra.w Done", "wait_for_line 150 | bra.w Done");
    let rom = crate::hazards::rom(&format!("wait_for_line 50 | {start}"));
    assert_eq!(run_rom(&rom, &Options::default(), 1).peek(0xA0_1000), 51);
}

/// The lines that 4,000 rounds of a loop take after `before`, if each does `access` in 8 cycles.
fn lines_of_loop(before: &str, access: &str, exact_refresh: bool) -> u16 {
    let program = format!(
        " register 1,$54\n wait_for_line 0\n {before}\n move.w #4000-1,d1
Next: {access}\n dbf d1,Next\n move.b (a2),1(a6)"
    );
    let options = options(|options| options.exact_refresh = exact_refresh);
    words::<1>(&run_rom(&rom(&program), &options, 1))[0]
}

#[test]
fn work_ram_has_a_refresh_of_its_own_on_request_and_while_the_fifo_is_watched() {
    // 72,000 cycles are 147.4 lines. The cartridge's refresh adds 2 in 128, and RAM's 3 in 120 or so.
    let (in_rom, in_ram) = ("tst.w (a5)", "tst.w (a6)");
    assert_eq!([in_rom, in_ram].map(|access| lines_of_loop("", access, false)), [149, 149]);
    assert_eq!([in_rom, in_ram].map(|access| lines_of_loop("", access, true)), [149, 153]);
    let fill = "command VRAM_WRITE,0\n rept 3\n move.l d0,(a0)\n endr\n";
    assert_eq!(lines_of_loop(fill, in_ram, false), 150);
    assert_eq!(lines_of_loop(&format!("{fill} tst.w (a1)"), in_ram, false), 153);
}

/// Each expected line is what Nuked-MD, a model of the console's dies, gives for the same loop.
#[test]
fn short_jobs_take_as_long_as_on_the_dies() {
    let fill = "command DMA+VRAM_WRITE,0\n move.w d0,(a0)\n wait_for_dma";
    for (mode_2, rounds, work, last_line) in [
        (0x54, 1000, "command 0,0\n move.w (a0),d0", 0xDE),
        (0x14, 1000, "register 19,1\n register 23,0\n command DMA+VRAM_WRITE,0", 0x84),
        (0x14, 600, &format!("register 19,1\n register 23,$80\n {fill}"), 0x6A),
        (0x14, 600, "register 19,4\n register 23,$C0\n command DMA+$10,0\n wait_for_dma", 0x81),
    ] {
        assert_eq!(last_line_of_loop(mode_2, rounds, work), last_line, "{work}");
    }
}

#[test]
fn a_transfer_is_shorter_without_a_write_to_register_23() {
    let transfers = |number| {
        let work = format!("register 19,1\n register {number},0\n command DMA+VRAM_WRITE,0");
        last_line_of_loop(0x14, 1000, &work)
    };
    // Nuked-MD saves 9 lines, as `dbf` hides more of the request than a plain fetch.
    assert!((4..=9).contains(&(transfers(23) - transfers(22))));
}

fn last_line_of_loop(mode_2: u8, rounds: u16, work: &str) -> u16 {
    let program = format!(
        " prepare_dma 1,0\n command DMA+VRAM_WRITE,0\n register 1,{mode_2}
        wait_for_line $E0\n wait_for_line 0\n move.w #{rounds}-1,d1
Next: {work}\n dbf d1,Next\n move.b (a2),1(a6)"
    );
    words::<1>(&run_rom(&rom(&program), &options(|options| options.exact_refresh = true), 3))[0]
}

/// Checks that `work`, begun on line 10, takes 100 lines.
#[track_caller]
fn assert_takes_100_lines(setup: &str, work: &str) {
    let program = format!(" {setup}\n wait_for_line 10\n {work}\n wait_for_dma\n move.w (a2),(a6)");
    let [counters] = results(&program);
    assert_eq!(counters >> 8, 110, "{program}");
}

#[test]
fn dma_moves_as_much_in_a_line_as_on_a_console() {
    // The width, whether the display is on, the slots in a line, and those that the bus can feed.
    let modes =
        [(0x81, 0x14, 204, 198), (0, 0x14, 166, 161), (0x81, 0x54, 18, 18), (0, 0x54, 16, 16)];
    for (mode_4, mode_2, slots, words) in modes {
        let setup = |length: u32, source: &str| {
            format!("register 12,{mode_4}\n register 1,{mode_2}\n prepare_dma {length},{source}")
        };
        // A transfer's last four words are still in the FIFO when the 68000 goes on.
        assert_takes_100_lines(&setup(50 * slots + 4, "0"), "command DMA+VRAM_WRITE,0");
        assert_takes_100_lines(&setup(100 * words + 4, "0"), "command DMA+VSRAM_WRITE,0");
        assert_takes_100_lines(&setup(50 * slots, "COPY"), "command DMA+$10,0");
        let fill = "command DMA+VRAM_WRITE,0\n move.w d0,(a0)";
        assert_takes_100_lines(&setup(100 * slots, "FILL"), fill);
    }
}

#[test]
fn writes_to_vram_stall_the_68000_to_nine_words_a_line() {
    let writes = "move.w #904-1,d1\nNext: move.w d0,(a0)\n dbf d1,Next";
    assert_takes_100_lines("register 1,$54\n command VRAM_WRITE,0", writes);
}

#[test]
fn switching_the_display_off_drains_the_fifo_at_once() {
    let [status] = results(
        "
        register 1,$54
        wait_for_line 10
        command VRAM_WRITE,0
        move.l  d0,(a0)
        move.l  d0,(a0)
        move.l  d0,(a0)
        register 1,$14
        rept    4
        nop
        endr
        move.w  (a1),(a6)",
    );
    assert_ne!(status & super::FIFO_EMPTY, 0);
}
