//! The views are held against what the VDP itself draws, and against programs with a known answer.

use mdspiral_emu::Picture;
use mdspiral_formats::Rom;
use mdspiral_game::Game;
use mdspiral_run::{Clock, Controls, Playback, Setup};

use super::canvas::MARK;
use super::{Scene, View};

/// Fills VRAM and CRAM with noise, which uses every flip and palette, and then does `body`.
fn played(body: &str) -> Playback {
    let source = format!(
        "\tdc.l $FFFE00,Start
\torg $100
\tdc.b 'SEGA'
\torg $200
Start:\tlea $C00004,a6
\tlea $C00000,a5
\tmove.l #$80048114,(a6)
\tmove.l #$82308407,(a6)
\tmove.l #$85788C81,(a6)
\tmove.l #$8D3F8F02,(a6)
\tmove.l #$90018705,(a6)
\tmove.l #$C0000000,(a6)
\tmoveq #63,d1
\tbsr.w Noise
\tmove.l #$40000000,(a6)
\tmove.w #$6FFF,d1
\tbsr.w Noise
{body}
\tmove.w #$8154,(a6)
Idle:\tbra.s Idle
Noise:\tmulu #25173,d0
\taddi.w #13849,d0
\tmove.l d0,d2
\tlsr.l #7,d2
\tmove.w d2,(a5)
\tdbra d1,Noise
\trts
"
    );
    let image = mdspiral_asm::assemble_text(&source).unwrap().image().to_vec();
    let game = Game::identify(&Rom::from_image(image).unwrap(), None, None);
    let setup = Setup::new(game, Clock::Frames);
    let mut playback = Playback::start(&setup, &Controls::default(), 50).unwrap();
    while playback.next_row().is_some() {}
    playback
}

fn scene(playback: &Playback) -> Scene<'_> {
    Scene { timeline: playback.timeline(), now: playback.session() }
}

fn pixel(picture: &Picture, x: usize, y: usize) -> u32 {
    picture.pixels()[y % picture.height() * picture.width() + x % picture.width()]
}

/// Plane B's cells are all tile 0, which this makes transparent.
const CLEAR_TILE_0: &str = "\tmove.l #$40000000,(a6)\n\trept 8\n\tmove.l #0,(a5)\n\tendr\n";

#[test]
fn the_marked_part_of_a_plane_is_what_the_screen_shows() {
    let scroll = "\tmove.l #$7C000003,(a6)\n\tmove.w #-300,(a5)\n\tmove.l #$40000010,(a6)\n\tmove.w #50,(a5)";
    let playback = played(&format!("{CLEAR_TILE_0}{scroll}"));
    let [screen, plane] =
        [View::Screen, View::PlaneA].map(|it| it.picture(&scene(&playback)).unwrap());
    assert_eq!((plane.width(), plane.height()), (512, 256));
    for (x, y) in (0..224).flat_map(|y| (0..320).map(move |x| (x, y))) {
        let is_edge = x % 319 == 0 || y % 223 == 0;
        let expected = if is_edge { MARK } else { pixel(&screen, x, y) };
        assert_eq!(pixel(&plane, x + 300, y + 50), expected, "at {x},{y}");
    }
}

/// Each sprite is `[y, size and link, tile, x]`, in front of an empty plane A.
fn with_sprites(sprites: impl Iterator<Item = [u16; 4]>) -> Playback {
    let words = sprites.flatten().map(|word| format!("\tmove.w #{word},(a5)\n"));
    let table = "\tmove.w #$8238,(a6)\n\tmove.l #$70000003,(a6)\n";
    played(&format!("{CLEAR_TILE_0}{table}{}", words.collect::<String>()))
}

#[test]
fn sprites_are_drawn_as_the_vdp_draws_them() {
    let sprite = |n: u16| [140 + 40 * n, 0x0E00 | ((n + 1) % 4), n << 11 | n << 13 | 0x123, 200];
    let playback = with_sprites((0..4).map(sprite));
    let [screen, view] =
        [View::Screen, View::Sprites].map(|it| it.picture(&scene(&playback)).unwrap());
    let mut opaque = 0;
    for (x, y) in (0..4)
        .flat_map(|n| (1..23).flat_map(move |y| (1..31).map(move |x| (72 + x, 12 + 40 * n + y))))
    {
        if pixel(&view, x + 32, y + 32) != super::canvas::FAINT {
            assert_eq!(pixel(&view, x + 32, y + 32), pixel(&screen, x, y), "at {x},{y}");
            opaque += 1;
        }
    }
    assert!(opaque > 2000, "{opaque}");
}

#[test]
fn a_line_overflows_past_either_limit_and_not_at_it() {
    for (count, size, verdict) in [
        (20, 0x0000, "no line overflows"),
        (21, 0x0000, "lines 72-79 overflow at sprite 20: 21 sprites, 168 pixels"),
        (10, 0x0C00, "no line overflows"),
        (11, 0x0C00, "lines 72-79 overflow at sprite 10: 11 sprites, 352 pixels"),
    ] {
        let playback =
            with_sprites((0..count).map(|n| [200, size | ((n + 1) % count), 1, 130 + n]));
        let text = View::Sprites.text(&scene(&playback)).unwrap();
        assert!(text.contains(verdict), "{text}");
    }
    let text = View::Sprites.text(&scene(&with_sprites([[0, 1, 0, 0]; 2].into_iter()))).unwrap();
    assert!(text.contains("the link of sprite 1, 1, loops"), "{text}");
}

#[test]
fn the_timeline_has_each_call_and_dma_on_its_line() {
    let playback = played(
        "\tmove.w #$8154,(a6)
Frame:\tcmpi.b #100,4(a6)
\tbne.s Frame
\tbsr.s Delay
\tmove.l #$93409400,(a6)
\tmove.l #$95009601,(a6)
\tmove.w #$9700,(a6)
\tmove.l #$C0000080,(a6)
\tbra.s Frame
Delay:\tmove.w #999,d0
.loop:\tdbra d0,.loop
\trts",
    );
    let text = View::Timeline.text(&scene(&playback)).unwrap();
    let rows: Vec<Vec<&str>> =
        text.lines().skip(2).map(|it| it.split_whitespace().collect()).collect();
    // 1,000 rounds of 10 cycles are 20.5 lines of 488.6, and memory refresh adds a little.
    assert_eq!((rows[0][0], rows[0][2]), ("100", "10028"), "{text}");
    assert!((20.4..21.2).contains(&rows[0][1].parse::<f64>().unwrap()), "{text}");
    assert!(["120", "121"].contains(&rows[1][0]), "{text}");
    assert!(text.contains("128 bytes from $000200 to cram+$0"), "{text}");
}

#[test]
fn every_view_copes_with_any_registers() {
    for value in [0x00, 0x5A, 0xA7, 0xFF] {
        let set =
            (0..19).map(|number| format!("\tmove.w #${:02X}{value:02X},(a6)\n", 0x80 + number));
        let playback = played(
            &set.filter(|it| !it.contains("$80") && !it.contains("$81")).collect::<String>(),
        );
        for view in View::ALL {
            let (text, picture) = (view.text(&scene(&playback)), view.picture(&scene(&playback)));
            assert_eq!(text.is_some(), View::WITH_TEXT.contains(&view));
            assert!(text.is_some() || picture.is_some());
        }
    }
}
