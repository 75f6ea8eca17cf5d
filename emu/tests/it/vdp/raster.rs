//! Changes in mid-frame, and that drawing changes nothing.

use fastrand::Rng;
use mdspiral_emu::{Machine, Options, Picture};

use super::{SPRITE_COLLISION, next_picture, results, rom, run};
use crate::support::{options, run_rom};

const BLACK: u32 = 0;
const RED: u32 = 0xFF_0000;

/// Pattern 1 is solid in colour 1, which is red. Planes are at $C000 and sprites at $F000.
const SOLID_PATTERN: &str = "
        register 2,$30
        register 4,$06
        register 5,$78
        register 13,$3E
        command CRAM_WRITE,2
        move.w  #$000E,(a0)
        command VRAM_WRITE,$20
        rept    8
        move.l  #$11111111,(a0)
        endr
";

/// The lengths of the runs of equal pixels.
fn runs(pixels: impl Iterator<Item = u32>) -> Vec<(u32, usize)> {
    let pixels: Vec<u32> = pixels.collect();
    pixels.chunk_by(u32::eq).map(|run| (run[0], run.len())).collect()
}

fn runs_down(picture: &Picture, x: usize) -> Vec<(u32, usize)> {
    runs(picture.pixels().chunks(picture.width()).map(|row| row[x]))
}

/// The picture of a program that does `top` in blanking and `middle` early in line 100.
fn split_picture(setup: &str, top: &str, middle: &str) -> Picture {
    let program = format!(
        "{SOLID_PATTERN} {setup}
        register 1,$54
Frame:  wait_for_line $F0
        {top}
        wait_for_line 100
        {middle}
        bra.w   Frame"
    );
    next_picture(&mut run(&program, 2))
}

#[test]
fn a_colour_changes_under_the_beam() {
    let picture = split_picture(
        "",
        "command CRAM_WRITE,0\n move.w #0,(a0)",
        "command CRAM_WRITE,0\nMiddle: cmpi.b #$50,1(a2)\n blt.s Middle\n move.w #$000E,(a0)",
    );
    assert_eq!(runs_down(&picture, 100), [(BLACK, 101), (RED, 123)]);
    assert_eq!(runs_down(&picture, 300), [(BLACK, 100), (RED, 124)]);
}

#[test]
fn scrolling_changes_from_the_next_line() {
    let scroll = |rows| format!("command VSRAM_WRITE,0\n move.l #{rows}*$10001,(a0)");
    let top_left_cell = "command VRAM_WRITE,$C000\n move.w #1,(a0)";
    let picture = split_picture(top_left_cell, &scroll(0), &scroll(256 - 100));
    assert_eq!(runs_down(&picture, 0), [(RED, 8), (BLACK, 93), (RED, 7), (BLACK, 116)]);
}

#[test]
fn a_name_table_moves_within_the_line_that_keeps_its_scrolling() {
    let cell_at_line_96 = "command VRAM_WRITE,$8000+12*64\n move.w #1,(a0)";
    let top = "register 2,$30\n command VSRAM_WRITE,0\n move.w #0,(a0)\n command VSRAM_WRITE,0";
    let picture = split_picture(cell_at_line_96, top, "move.w #64,(a0)\n register 2,$20");
    assert_eq!(runs_down(&picture, 0), [(BLACK, 100), (RED, 1), (BLACK, 123)]);
}

#[test]
fn the_border_and_the_dots_of_colour_writes_show_on_request() {
    const GREEN: u32 = 0x00_FF00;
    let rom = rom(&format!(
        "{SOLID_PATTERN}
        register 1,$54
Frame:  wait_for_line $F0
        register 7,0
        wait_for_line 100
        register 7,1
        prepare_dma 6,Greens/2
        command CRAM_WRITE+DMA,$20
        bra.w   Frame
Greens: dcb.w   6,$00E0"
    ));
    let picture = |border, cram_dots| {
        let options = options(|it| (it.border, it.cram_dots) = (border, cram_dots));
        next_picture(&mut run_rom(&rom, &options, 2))
    };
    let dots = |picture: &Picture| -> Vec<_> {
        let places = (0..).zip(picture.pixels()).filter(|&(_, &pixel)| pixel == GREEN);
        places.map(|(at, _)| (at % picture.width(), at / picture.width())).collect()
    };
    assert_eq!(dots(&picture(true, false)), []);
    // Of every four columns of 16 pixels, three have a slot.
    let inside = dots(&picture(false, true));
    let (first, line) = inside[0];
    assert_eq!((inside.len(), line, inside[3]), (6, 100, (first + 64, 100)));

    let framed = picture(true, true);
    assert_eq!((framed.width(), framed.height()), (13 + 320 + 14, 11 + 224 + 8));
    assert_eq!(dots(&framed)[0], (13 + first, 11 + 100));
    assert_eq!(runs_down(&framed, 340), [(BLACK, 11 + 100), (RED, 124 + 8)]);
}

#[test]
fn a_pattern_changes_between_two_lines_of_a_cell() {
    let last_row = |pixels| format!("command VRAM_WRITE,$3C\n move.l #{pixels},(a0)");
    let cell_at_line_96 = "command VRAM_WRITE,$C000+12*64\n move.w #1,(a0)";
    let picture = split_picture(cell_at_line_96, &last_row("$11111111"), &last_row("0"));
    assert_eq!(runs_down(&picture, 0), [(BLACK, 96), (RED, 7), (BLACK, 121)]);
}

#[test]
fn the_display_can_go_off_in_mid_frame() {
    let red_everywhere = "command VRAM_WRITE,0\n rept 8\n move.l #$11111111,(a0)\n endr";
    let picture = split_picture(red_everywhere, "register 1,$54", "register 1,$14");
    assert_eq!(runs_down(&picture, 160), [(RED, 100), (BLACK, 124)]);
}

#[test]
fn moving_the_sprite_table_moves_x_but_leaves_y_in_the_cache() {
    let two_tables = "
        command VRAM_WRITE,$F000
        move.l  #(128+10)<<16,(a0)
        move.l  #$10000+128,(a0)
        command VRAM_WRITE,$E000
        move.l  #(128+50)<<16,(a0)
        move.l  #$10000+128+40,(a0)
        register 5,$70";
    let picture = split_picture(two_tables, "", "");
    assert_eq!(runs_down(&picture, 0), [(BLACK, 224)]);
    assert_eq!(runs_down(&picture, 40), [(BLACK, 10), (RED, 8), (BLACK, 206)]);
}

#[test]
fn a_collision_shows_once_the_beam_is_there_and_a_read_clears_it() {
    let statuses = results(&format!(
        "{SOLID_PATTERN}
        command VRAM_WRITE,$F000
        move.l  #((128+93)<<16)+1,(a0)
        move.l  #$10000+200,(a0)
        move.l  #(128+100)<<16,(a0)
        move.l  #$10000+207,(a0)
        register 1,$54
        wait_for_line 99
        move.w  (a1),(a6)+
        wait_for_line 101
        command VRAM_WRITE,$20      ; too late to undo it
        move.l  #0,(a0)
        move.w  (a1),(a6)+
        move.w  (a1),(a6)+"
    ));
    assert_eq!(statuses.map(|status| status & SPRITE_COLLISION), [0, SPRITE_COLLISION, 0]);
}

/// One use of the ports that is likely to show, at some time.
fn random_action(rng: &mut Rng) -> String {
    let (address, word) = (rng.u16(..), rng.u16(..));
    let code = ["VRAM_WRITE", "VRAM_WRITE", "CRAM_WRITE", "VSRAM_WRITE"][rng.usize(..4)];
    let length = rng.u16(1..600);
    match rng.u8(..10) {
        0 => format!("register 1,{}", rng.u8(..) & 0x88 | 0x14 | u8::from(rng.u8(..4) > 0) << 6),
        1 | 2 => format!("register {},{}", rng.u8(2..19), rng.u8(..)),
        3 => format!("command {code},{address}\n move.w #{word},(a0)"),
        4 => format!("prepare_dma {length},$100\n command DMA+{code},{address}"),
        5 => format!("prepare_dma {length},FILL\n command DMA+{code},{address}\n move.w d1,(a0)"),
        6 => format!("prepare_dma {length},COPY+{word}\n command DMA+$10,{address}"),
        7 => {
            let [y, x] = [0; 2].map(|_| rng.u16(128..200));
            let (entry, size_and_link) = (0xF000 + 8 * rng.u16(..4), word & 0x0F03);
            let words =
                format!("move.l #{y}*$10000+{size_and_link},(a0)\n move.l #$10000+{x},(a0)");
            format!("register 5,$78\n register 15,2\n command VRAM_WRITE,{entry}\n {words}")
        }
        8 => "add.w (a1),d1\n rol.w #1,d1\n add.w (a2),d1".into(),
        _ => format!("move.w #{length},d0\n dbf d0,*"),
    }
}

#[test]
fn drawing_and_snapshots_change_nothing_that_a_program_can_see() {
    for seed in 0..24 {
        let mut rng = Rng::with_seed(seed);
        let actions: String = (0..150).map(|_| format!(" {}\n", random_action(&mut rng))).collect();
        let rom = rom(&format!("{SOLID_PATTERN}Again:\n{actions} bra.w Again"));
        let mut headless = Machine::new(&rom, &Options::default()).unwrap();
        let (mut drawn, mut restored) = (headless.clone(), headless.clone());
        for frame in 0..6 {
            restored.load_snapshot(&headless.save_snapshot()).unwrap();
            headless.run_frame();
            assert!(next_picture(&mut drawn) == next_picture(&mut restored), "{seed}, {frame}");
            assert!(headless.save_snapshot() == drawn.save_snapshot(), "{seed}, {frame}");
        }
    }
}
