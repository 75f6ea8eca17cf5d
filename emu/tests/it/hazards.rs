//! Each hazard is committed by some programs, and narrowly avoided by others.

use mdspiral_emu::HazardKind::{self, *};
use mdspiral_emu::{Breakpoints, Hazard, Hit, Machine, Options, RamFill};

use crate::support::{self, busy_rom, marked, options};

/// In a program, `|` separates lines and `>` marks the instruction at fault.
pub(crate) fn rom(program: &str) -> Vec<u8> {
    let lines = program.replace('>', "exg a6,a6 |");
    let indent = |line: &str| format!("{}{line}\n", if line.contains(':') { "" } else { " " });
    let program: String = lines.split(['|', '\n']).map(str::trim).map(indent).collect();
    crate::vdp::rom(&program)
}

/// What is found in three frames, which must not depend on the shortcuts.
fn hazards_in(rom: &[u8], kinds: &[HazardKind]) -> Vec<Hazard> {
    let [fast, exact] = [true, false].map(|shortcuts| {
        let mut machine = Machine::new(rom, &options(|it| it.shortcuts = shortcuts)).unwrap();
        machine.check_hazards(kinds);
        (0..3).for_each(|_| machine.run_frame());
        machine.take_hazards()
    });
    assert_eq!(fast, exact);
    fast
}

/// The test programs never unlock the VDP.
fn hazards(program: &str) -> Vec<Hazard> {
    let kinds: Vec<_> = HazardKind::ALL.into_iter().filter(|&kind| kind != Tmss).collect();
    hazards_in(&rom(program), &kinds)
}

#[track_caller]
fn commits(kind: HazardKind, address: u32, program: &str) -> Hazard {
    let found = hazards(program);
    let places: Vec<_> = found.iter().map(|it| (it.kind, it.pc, it.address)).collect();
    assert_eq!(places, [(kind, marked(&rom(program)), Some(address))], "{program}");
    found[0]
}

#[track_caller]
fn avoids(program: &str) {
    assert_eq!(hazards(program), [], "{program}");
}

pub(crate) const TAKE_Z80: &str = "move.w #$100,$A11100 | move.w #$100,$A11200 |";

/// Has the Z80 run `bytes`.
pub(crate) fn on_z80(bytes: &str) -> String {
    format!(
        "{TAKE_Z80} lea Code(pc),a3 | lea $A00000,a4 | moveq #31,d0
        Load: move.b (a3)+,(a4)+ | dbf d0,Load | move.w #0,$A11100 | bra.w Done
        Code: dc.b {bytes} | dcb.b 32,$76"
    )
}

#[test]
fn dma_boundary_and_empty_dma() {
    let dma = |words| format!("prepare_dma {words},$1FFF0/2 | > command VRAM_WRITE+DMA,0");
    commits(DmaBoundary, 0x1_FFF0, &dma(9));
    avoids(&dma(8));
    commits(DmaEmpty, 0x1_FFF0, &dma(0));
    avoids("prepare_dma 0,FILL+$FFFF | command VRAM_WRITE+DMA,0 | move.w #0,(a0)");
}

#[test]
fn rom_write() {
    let hazard = commits(RomWrite, 0x10, "moveq #4,d0 | Again: > clr.w $10.w | dbf d0,Again");
    assert_eq!((hazard.count, hazard.frame), (5, 1));
    avoids("move.b #1,$A130F1 | move.b #1,$200001 | move.b #8,$A130FF");
}

#[test]
fn z80_bus_and_z80_word() {
    commits(Z80Bus, 0xA0_1FFF, "move.w #$100,$A11200 | > move.b #1,$A01FFF");
    commits(Z80Bus, 0xA0_4000, "move.w #$100,$A11100 | > tst.b $A04000");
    avoids(&format!("{TAKE_Z80} move.b #1,$A01FFF | move.w #0,$A11100 | move.b #$9F,$C00011"));
    commits(Z80Word, 0xA0_0010, &format!("{TAKE_Z80} > move.w #$1234,$A00010"));
}

#[test]
fn tas() {
    commits(Tas, 0xFF_0000, "clr.b (a6) | > tas (a6)");
    avoids("tas d0");
}

#[test]
fn uninitialised_ram_that_decides() {
    for decision in [
        "tst.w d0 | beq.w Done",
        "move.w d0,8(a6) | moveq #0,d0 | cmpi.w #3,8(a6) | bhi.w Done",
        "lsl.w #8,d0 | lsl.w #1,d0 | bcs.w Done",
        "andi.w #6,d0 | move.w (a6,d0.w),d1",
        "movem.l d0-d1,-(sp) | movem.l (sp)+,d2-d3 | addq.b #1,d2 | seq d4 | tst.b d4 | bmi.w Done",
        "swap d0 | exg d0,d5 | btst #17,d5 | beq.w Done",
        "Count: dbf d0,Count",
        "command CRAM_WRITE,0 | move.w d0,(a0)",
    ] {
        let program = format!("clr.b (a6) | > move.w (a6),d0 | {decision}");
        assert!(commits(Uninitialised, 0xFF_0001, &program).noticed_pc.is_some());
    }
}

#[test]
fn uninitialised_ram_that_decides_nothing() {
    for harmless in [
        "move.l (a6),4(a6) | addq.w #1,(a6) | moveq #0,d0",
        "clr.w (a6) | tst.w (a6)",
        "bset #3,(a6) | btst #3,(a6)",
        "ori.b #1,(a6) | tst.b (a6)",
        "move.b #1,(a6) | move.w (a6),d0 | lsr.w #8,d0 | btst #0,d0",
        "move.l (a6),d0 | sub.l d0,d0",
        "move.l (a6),d0 | move.b #1,d0 | ext.w d0 | cmpi.w #1,d0",
    ] {
        avoids(&format!("{harmless} | beq.w Done"));
    }
}

#[test]
fn unknown_flags_outlast_an_interrupt_that_tests_its_own() {
    let program = "register 1,$34 | move.w #$2000,sr | clr.b 1(a6) | > tst.b (a6) | move.w sr,d1
        Wait: tst.b 1(a6) | beq.s Wait | move.w d1,ccr | beq.w Done | bra.w Done
        VBlank: addq.b #1,1(a6) | beq.w Done | rte";
    assert_eq!(commits(Uninitialised, 0xFF_0000, program).frame, 2);
}

#[test]
fn a_poke_initialises() {
    let mut machine = Machine::new(&rom("tst.b (a6) | beq.w Done"), &Options::default()).unwrap();
    machine.check_hazards(&[Uninitialised]);
    machine.poke(0xFF_0000, 0);
    machine.run_frame();
    assert_eq!(machine.take_hazards(), []);
}

#[test]
fn open_bus() {
    commits(OpenBus, 0x40_0000, "> tst.w $400000 | bmi.w Done");
    commits(OpenBus, 0x10_0000, "> move.w $100000,(a6) | cmpi.w #1,(a6) | beq.w Done");
    commits(OpenBus, 0xA1_1100, &format!("{TAKE_Z80} > tst.b $A11100 | bne.w Done"));
    commits(OpenBus, 0xC0_0004, "> move.w (a1),d0 | bmi.w Done");
    avoids(&format!("{TAKE_Z80} btst #0,$A11100 | bne.w Done | move.w $400000,d0"));
    avoids(&format!("{TAKE_Z80} Wait: bset #0,$A11100 | bne.s Wait"));
    avoids("Wait: move.w (a1),d0 | btst #3,d0 | beq.s Wait | andi.w #$300,d0 | beq.w Done");
}

/// Calls itself until `4 * depth` bytes are on the stack, which starts at $FFFE00.
fn recursion(before: &str, depth: u32, after: &str) -> String {
    format!(
        "{before} | moveq #{depth}-1,d0 | bsr.s Deeper | {after} | bra.w Done
        Deeper: subq.w #1,d0 | bmi.s Back | > bsr.s Deeper | Back: rts"
    )
}

#[test]
fn the_stack_runs_into_data() {
    let (set, clear) = ("move.w #7,$FFFDC2", "lea $FFFDC2,a3 | clr.w (a3)");
    commits(Stack, 0xFF_FDC2, &recursion(set, 16, ""));
    avoids(&recursion(set, 15, "tst.w $FFFDC2"));
    // Zeros may be no more than the clearing of all RAM, until they are read.
    avoids(&recursion(clear, 16, "clr.w (a3) | tst.w (a3)"));
    assert!(commits(Stack, 0xFF_FDC2, &recursion(clear, 16, "tst.w (a3)")).noticed_pc.is_some());
}

#[test]
fn data_runs_into_the_stack() {
    commits(Stack, 0xFF_FDFC, "pea Done(pc) | lea $FFFDFC,a3 | > clr.w (a3) | rts");
    commits(Stack, 0xFF_FDFC, "> pea Done(pc) | clr.w $FFFDFC");
    commits(Stack, 0xFF_FDFE, "> move.w #-1,-(sp) | addq.l #2,sp | addq.w #1,$FFFDFE");
    avoids("move.w #-1,-(sp) | addq.l #2,sp | clr.w $FFFDFE");
    avoids("link a5,#-8 | move.l #1,-8(a5) | tst.l (a5) | unlk a5 | movem.l d0-d7,-(sp)");
    avoids("clr.l -(sp) | movea.l sp,a3 | addq.l #1,(a3) | move.l (sp)+,d0");
}

#[test]
fn the_stack_passes_its_top() {
    commits(Stack, 0xFF_FE00, "move.l d0,-(sp) | move.l (sp)+,d0 | > move.w (sp)+,d0");
    commits(Stack, 0xFF_FE00, "addq.l #4,sp | > move.l d0,-(sp)");
    avoids("lea $FFFF80,sp | move.l d0,-(sp) | move.l (sp)+,d0");
}

#[test]
fn sprite_list() {
    let links = |mode: u8, link: u8| {
        format!(
            "register 5,$7C | command VRAM_WRITE,$F802 | move.w #1,(a0)
            command VRAM_WRITE,$F80A | > move.w #{link},(a0) | register 1,{mode}"
        )
    };
    assert_eq!(commits(SpriteList, 1, &links(0x44, 1)).count, 3);
    commits(SpriteList, 1, &links(0x44, 80));
    avoids(&links(0x44, 79));
    avoids(&links(0x04, 1));
    avoids(
        "register 5,$7C | register 15,8 | command VRAM_WRITE,$F802 | moveq #1,d0
        .link: move.w d0,(a0) | addq.w #1,d0 | cmpi.w #80,d0 | bls.s .link | register 1,$44",
    );
}

#[test]
fn ym_busy() {
    let writes = |register: u8, wait: &str| {
        format!(
            "{TAKE_Z80} lea $A04000,a3 | move.b #{register},(a3) | move.b #1,1(a3) | {wait}
            > move.b #$22,(a3)"
        )
    };
    commits(YmBusy, 0x30, &writes(0x30, "nop | nop | nop | nop | nop"));
    avoids(&writes(0xA0, "nop | nop | nop | nop | nop"));
    avoids(&writes(0x30, "Wait: tst.b (a3) | bmi.s Wait"));
    avoids(&writes(0x2A, ""));

    // ld hl,$4000; ld (hl),$30; inc l; ld (hl),a; and at last ld (hl),a
    let found = hazards(&on_z80("$21,0,$40, $36,$30, $2C, $77, $77"));
    let places: Vec<_> = found.iter().map(|it| (it.kind, it.pc, it.on_z80)).collect();
    assert_eq!(places, [(YmBusy, 7, true)]);
    avoids(&on_z80("$21,0,$40, $36,$30, $2C, $77, 0,0,0,0,0,0,0, $77"));
}

#[test]
fn tmss() {
    let boot = |key: &str| {
        support::rom(&format!(
            " move.b $A10001,d0\n andi.b #$F,d0\n beq.s Old\n move.l #'{key}',$A14000
Old: exg a6,a6\n tst.w VDP_CONTROL"
        ))
    };
    let places = |rom: &[u8]| -> Vec<_> {
        hazards_in(rom, &[Tmss]).iter().map(|it| (it.pc, it.address)).collect()
    };
    let mut rom = boot("SEGA");
    assert_eq!(places(&rom), []);
    assert_eq!(places(&boot("Sega")), [(marked(&rom), Some(0xC0_0004))]);
    rom[0x100] = b'M';
    assert_eq!(places(&rom), [(0x200, Some(0x100))]);
}

#[test]
fn a_run_can_stop_at_a_hazard_of_a_kind_that_is_checked() {
    let rom = rom("move.b #1,$A01FFF | > clr.w $10.w");
    let mut machine = Machine::new(&rom, &Options::default()).unwrap();
    machine.check_hazards(&[RomWrite]);
    machine.set_breakpoints(&Breakpoints { hazards: true, ..Breakpoints::default() });
    let pc = marked(&rom);
    assert_eq!(machine.run_until_hit(None, None), Some(Hit::Hazard { pc, kind: RomWrite }));
    assert_eq!(machine.registers().pc, pc + 4);
}

#[test]
fn checking_changes_nothing() {
    let [plain, checked] = [&[][..], &HazardKind::ALL].map(|kinds| {
        let mut machine = Machine::new(&busy_rom(), &Options::default()).unwrap();
        machine.check_hazards(kinds);
        machine.log_dma(!kinds.is_empty());
        (0..12).for_each(|_| machine.run_frame());
        machine.save_snapshot()
    });
    assert!(plain == checked);
}

#[test]
fn ram_starts_with_the_fill() {
    let ram = |fill| {
        let machine = Machine::new(&rom(""), &options(|it| it.ram_fill = fill)).unwrap();
        [machine.work_ram(), machine.chip_memory(mdspiral_emu::Chip::Z80Ram)].concat()
    };
    assert!(ram(RamFill::Byte(0xA5)).iter().all(|&byte| byte == 0xA5));
    let [first, again, second] = [1, 1, 2].map(|seed| ram(RamFill::Noise { seed }));
    let equal = first.iter().zip(&second).filter(|(first, second)| first == second).count();
    assert!(first == again && (200..400).contains(&equal), "{equal} of 73,728 bytes");
}
