//! What a debugger sees of the VDP and the Z80.

use mdspiral_emu::{Breakpoints, Chip, DmaKind, Hit, Machine, Options};

use crate::hazards::{TAKE_Z80, on_z80, rom};
use crate::support::{marked, run_rom};

fn hits(program: &str, breakpoints: &Breakpoints) -> Vec<Hit> {
    let mut machine = run_rom(&rom(program), &Options::default(), 0);
    machine.set_breakpoints(breakpoints);
    let frame = |_| std::iter::from_fn(|| machine.run_until_hit(None, None)).collect::<Vec<_>>();
    (0..2).flat_map(frame).collect()
}

fn watching(chip: Chip, address: u32) -> Breakpoints {
    Breakpoints { chip_written: vec![(chip, address..address + 1)], ..Breakpoints::default() }
}

#[test]
fn every_way_of_writing_a_chip_stops_at_a_watched_byte_and_not_at_the_next() {
    for (chip, address, program) in [
        (Chip::Vram, 0x103, "command VRAM_WRITE,$100 | move.w d0,(a0) | > move.w d0,(a0)"),
        (Chip::Cram, 0x03, "prepare_dma 3,0 | > command CRAM_WRITE+DMA,$7E"),
        (Chip::Vsram, 0x05, "command VSRAM_WRITE,2 | > move.l d0,(a0)"),
        (Chip::Vram, 0x105, "prepare_dma 2,FILL | command VRAM_WRITE+DMA,$100 | > move.w d0,(a0)"),
        (Chip::Vram, 0x103, "register 15,1 | prepare_dma 4,COPY | > command $30,$100"),
        (Chip::Z80Ram, 0x10, &format!("{TAKE_Z80} > move.b d0,$A02010")),
    ] {
        let hit = Hit::ChipWrite { pc: marked(&rom(program)), on_z80: false, chip, address };
        assert_eq!(hits(program, &watching(chip, address)), [hit], "{program}");
        assert_eq!(hits(program, &watching(chip, address + 1)), [], "{program}");
    }
}

#[test]
fn the_z80_is_seen_to_write_its_ram() {
    // ld a,$5A; ld ($1234),a; ld bc,$0102; exx
    let program = on_z80("$3E,$5A, $32,$34,$12, $01,$02,$01, $D9");
    let hit = Hit::ChipWrite { pc: 2, on_z80: true, chip: Chip::Z80Ram, address: 0x1234 };
    assert_eq!(hits(&program, &watching(Chip::Z80Ram, 0x1234)), [hit]);
    let z80 = run_rom(&rom(&program), &Options::default(), 1).z80_registers();
    assert_eq!((z80.af >> 8, z80.shadows[1], z80.pc, z80.halted), (0x5A, 0x0102, 10, true));
}

#[test]
fn kdebug_stops_only_on_request() {
    let program = "> move.w #$9D00,(a1)";
    let breakpoints = Breakpoints { kdebug: true, ..Breakpoints::default() };
    assert_eq!(hits(program, &breakpoints), [Hit::KDebug { pc: marked(&rom(program)) }]);
    assert_eq!(hits(program, &watching(Chip::Vram, 0)), []);
}

#[test]
fn dma_is_logged_with_its_place_in_the_frame() {
    let rom = rom("wait_for_line 100 | prepare_dma 1020,$100/2 | > command VRAM_WRITE+DMA,$2000
        register 15,1 | prepare_dma 2040,FILL | command VRAM_WRITE+DMA,$8000 | move.w #$7700,(a0)");
    let mut machine = Machine::new(&rom, &Options::default()).unwrap();
    machine.log_dma(true);
    machine.run_frame();
    let [transfer, fill] = machine.take_dma_log()[..] else { panic!() };
    assert_eq!((transfer.pc, transfer.frame, transfer.source), (marked(&rom), 1, 0x100));
    // With the display off, a line has 204 slots for a byte each.
    for (dma, kind, destination, line) in
        [(transfer, DmaKind::Transfer, 0x2000, 100), (fill, DmaKind::Fill, 0x8000, 110)]
    {
        assert_eq!((dma.kind, dma.chip, dma.destination), (kind, Some(Chip::Vram), destination));
        assert_eq!((dma.bytes, dma.start.line, (dma.duration_mclk + 500) / 3420), (2040, line, 10));
    }
    assert_eq!(&machine.chip_memory(Chip::Vram)[0x2000..0x2004], b"SEGA");
    assert_eq!((machine.vdp_registers()[12], machine.beam().line), (0x81, 224));
    assert!(Chip::ALL.iter().all(|&chip| machine.chip_memory(chip).len() == chip.bytes() as usize));
}
