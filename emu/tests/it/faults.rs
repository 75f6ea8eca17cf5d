//! Faults and debug output reach the caller as values.

use mdspiral_emu::{Event, FaultKind, LoadError, Machine};

use crate::support::{bytes, faults, options, rom, run, run_rom, words};

/// The address of a program's first instruction.
const FIRST: u32 = 0x206;

#[test]
fn an_address_error_is_reported_and_stacks_the_hardwares_frame() {
    let handler = "Exception: moveq #6,d0\n@copy: move.w (sp)+,(a6)+\n dbf d0,@copy";
    let mut machine = run(&format!(" dc.w $4A78,$FE19\n{handler}"), 1);
    let [fault] = &faults(&mut machine)[..] else { panic!("expected one fault") };
    assert_eq!(fault.to_string(), "address error at $FFFE19 (PC $000206, frame 1)");
    assert_eq!(fault.registers.a[7], 0xFF_FE00);

    assert_eq!(words(&machine), [0x4A75, 0xFFFF, 0xFE19, 0x4A78, 0x2700, 0, FIRST as u16 + 4]);
}

/// The values follow the 68000's microcode, as the SingleStepTests vectors record it.
#[test]
fn an_address_error_shows_how_far_its_instruction_got() {
    const AT: u16 = FIRST as u16 + 10;
    // The frame's access bits, address, status and PC; what is left on the stack; and a0.
    for (instruction, expected) in [
        ("tst.w (a0)+", [0x15, 0x301, 0x2700, AT + 2, 0, 0x303]),
        ("tst.l (a0)+", [0x15, 0x301, 0x2700, AT + 2, 0, 0x301]),
        ("addi.w #1,-(a0)", [0x15, 0x2FF, 0x2700, AT + 6, 0, 0x2FF]),
        ("move.w #-1,2(a0)", [0x05, 0x303, 0x2708, AT + 6, 0, 0x301]),
        ("move.l d0,-(a0)", [0x05, 0x2FF, 0x2704, AT + 4, 0, 0x301]),
        ("movem.l d0-d1,-(a0)", [0x05, 0x2FF, 0x2700, AT + 6, 0, 0x301]),
        ("jmp 2(a0)", [0x16, 0x303, 0x2700, AT + 2, 0, 0x301]),
        ("jsr 2(a0)", [0x16, 0x303, 0x2700, AT + 4, 0, 0x301]),
        ("dc.w $6101", [0x16, AT + 3, 0x2700, AT + 3, 4, 0x301]),
        ("rts", [0x16, 0x301, 0x2700, AT + 2, -4_i16 as u16, 0x301]),
    ] {
        let program = format!(
            " lea ($301).l,a0\n move.l a0,-(sp)\n nop\n {instruction}
Exception: moveq #6,d0\n@copy: move.w (sp)+,(a6)+\n dbf d0,@copy"
        );
        let machine = run(&program, 1);
        let ([access, _, address, _, sr, _, pc], [a0, .., sp]) =
            (words(&machine), machine.registers().a);
        let left = 0xFF_FDFC_u32.wrapping_sub(sp) as u16;
        assert_eq!([access & 0x1F, address, sr, pc, left, a0 as u16], expected, "{instruction}");
    }
}

#[test]
fn an_open_bus_holds_the_upper_byte_of_the_next_instruction() {
    let read = |address| format!(" move.w {address},d0\n nop\n move.w d0,(a6)+\n");
    let machine = run(&["$400000", "$A00000", "$A11100"].map(read).concat(), 1);
    assert_eq!(words(&machine), [0x4E00, 0x4E00, 0x4F00]);
}

#[test]
fn an_address_error_names_its_address_even_if_the_stack_is_lost() {
    let [fault] = &faults(&mut run(" lea $1000,sp\n tst.w $FF0001", 1))[..] else { panic!() };
    assert_eq!(fault.address, Some(0xFF_0001));
}

#[test]
fn a_jump_to_an_odd_address_is_blamed_on_the_jump() {
    const SET_UP: &str = " lea ($301).w,a0\n move.l a0,-(sp)";
    for jump in ["jmp (a0)", "jsr (a0)", "rts", "dc.w $6000,$00F3"] {
        let found: Vec<_> = faults(&mut run(&format!("{SET_UP}\n {jump}"), 1))
            .iter()
            .map(|fault| (fault.kind, fault.pc, fault.address))
            .collect();
        assert_eq!(found, [(FaultKind::AddressError, FIRST + 6, Some(0x301))], "{jump}");
    }
}

#[test]
fn each_exception_has_its_kind() {
    let cases = [
        (" illegal", FaultKind::IllegalInstruction),
        (" dc.w $A000", FaultKind::LineA),
        (" dc.w $F000", FaultKind::LineF),
        (" divu d0,d1", FaultKind::ZeroDivide),
        (" chk #-1,d0", FaultKind::Chk),
        (" trap #3", FaultKind::Trap(3)),
    ];
    for (program, kind) in cases {
        let found: Vec<_> =
            faults(&mut run(program, 1)).iter().map(|fault| (fault.kind, fault.pc)).collect();
        assert_eq!(found, [(kind, FIRST)], "{program}");
    }
}

#[test]
fn an_access_that_would_lock_up_is_reported_and_passed() {
    for address in [0x80_0000, 0xA1_0040, 0xB0_0000, 0xC0_0008, 0xC0_0020] {
        let mut machine = run(&format!(" move.w d0,{address}\n st (a6)"), 1);
        let found: Vec<_> = faults(&mut machine)
            .iter()
            .map(|fault| (fault.kind, fault.pc, fault.address))
            .collect();
        assert_eq!(found, [(FaultKind::LockUp, FIRST, Some(address))]);
        assert_eq!(bytes(&machine), [0xFF]);
    }
}

#[test]
fn tmss_locks_the_vdp_until_it_gets_its_key() {
    let rom = rom(
        " tst.w VDP_CONTROL\n move.l #'SEGA',$A14000\n tst.w VDP_CONTROL\n move.b $A10001,(a6)",
    );
    let mut machine = run_rom(&rom, &options(|options| options.tmss = true), 1);
    assert_eq!(faults(&mut machine).iter().map(|fault| fault.pc).collect::<Vec<_>>(), [FIRST]);
    assert_eq!(bytes(&machine), [0xA1]);
}

#[test]
fn tmss_starts_only_a_rom_with_its_name_in_the_header() {
    let refusal = |name: &[u8; 5], tmss| {
        let mut rom = rom("");
        rom[0x100..0x105].copy_from_slice(name);
        Machine::new(&rom, &options(|options| options.tmss = tmss)).err()
    };
    assert_eq!([refusal(b"SEGA ", true), refusal(b" SEGA", true)], [None, None]);
    assert_eq!(refusal(b"SONIC", true), Some(LoadError::RefusedByTmss));
    assert_eq!(refusal(b"SONIC", false), None);
}

/// The faults of a Z80 that runs `code` from address 1, with its window at `window`.
fn z80_faults(window: u32, code: &str) -> Vec<String> {
    let program = format!(
        "
        move.w  #$100,$A11100
        move.w  #$100,$A11200
        move.w  #{window}>>15,d1
        moveq   #8,d0
@bank:  move.b  d1,$A06000
        lsr.w   #1,d1
        dbf     d0,@bank
        lea     Code(pc),a0
        lea     $A00001,a1
        moveq   #15,d0
@load:  move.b  (a0)+,(a1)+
        dbf     d0,@load
        move.w  #$4000,VDP_CONTROL
        move.w  #0,$A11100
        bra.s   Done
Code:   dc.b    {code},$76"
    );
    faults(&mut run(&program, 2)).iter().map(ToString::to_string).collect()
}

#[test]
fn an_access_by_the_z80_that_would_lock_up_is_reported_with_its_pc() {
    let cases = [
        (0, "$3A,$11,$7F", "$7F11 (Z80 PC $0001"), // ld a,($7F11), the PSG
        (0, "$3A,$00,$7F", "$7F00 (Z80 PC $0001"), // the data port, set for writing
        (0, "$22,$08,$7F", "$7F08 (Z80 PC $0001"), // ld ($7F08),hl, the counters
        (0, "$21,$20,$7F,$34", "$7F20 (Z80 PC $0004"), // inc (hl), beyond the ports
        (0, "$DD,$21,$00,$7F,$DD,$7E,$15", "$7F15 (Z80 PC $0005"), // ld a,(ix+$15)
        (0xA0_0000, "$3A,$02,$80", "$A00002 (Z80 PC $0001"), // its own RAM, through the window
        (0x80_0000, "$32,$00,$80", "$800000 (Z80 PC $0001"),
    ];
    for (window, code, place) in cases {
        let expected = format!("access that locks up a console at {place}, frame 1)");
        assert_eq!(z80_faults(window, code), [expected]);
    }
    // A write to the PSG, and reads of the status, the counters, the pads and vacant space.
    let harmless = "$32,$11,$7F,$3A,$05,$7F,$3A,$08,$7F,$3A,$03,$80";
    assert!(
        z80_faults(0xA1_0000, harmless).is_empty() && z80_faults(0x40_0000, harmless).is_empty()
    );
}

#[test]
fn a_double_fault_halts_until_reset() {
    use FaultKind::{AddressError, Halt, Trap};
    let cases: [(_, &[_]); 4] = [
        (" bsr.w Done", &[AddressError, Halt]),
        (" trap #1", &[Trap(1), Halt]),
        (" move.w #$A700,sr\n nop", &[Halt]),
        (" move.w #$8164,VDP_CONTROL\n move.w #$2000,sr", &[Halt]),
    ];
    for (exception, expected) in cases {
        let mut machine = run(&format!(" addq.b #1,(a6)\n addq.l #1,sp\n{exception}"), 3);
        let kinds: Vec<_> = faults(&mut machine).iter().map(|fault| fault.kind).collect();
        assert_eq!(kinds, expected, "{exception}");
        machine.reset();
        machine.step();
        machine.step();
        assert_eq!(bytes(&machine), [2], "{exception}");
    }
}

#[test]
fn a_game_that_faults_for_ever_keeps_a_bounded_list() {
    assert_eq!(run("Exception: lea $FFFE00,sp\n illegal", 5).take_events().len(), 1024);
}

#[test]
fn tracing_enters_its_handler_after_each_instruction() {
    let machine = run(
        " move.w #$A700,sr\n nop\n nop\n move.w #$2700,sr\n bra.w Done\nException: addq.b #1,(a6)\n rte",
        1,
    );
    assert_eq!(bytes(&machine), [3]);
}

#[test]
fn an_instruction_that_is_refused_is_not_traced() {
    for program in [" move.w #$A700,sr\n dc.w $F000", " move.w #$8700,sr\n reset"] {
        let supervisor_stack_used = 0xFF_FE00 - run(program, 1).registers().a[7];
        assert_eq!(supervisor_stack_used, 6, "{program}");
    }
}

#[test]
fn tas_sets_flags_but_cannot_write_memory() {
    let machine = run(" tas (a6)+\n seq (a6)+\n tas d0\n move.b d0,(a6)+", 1);
    assert_eq!(bytes(&machine), [0, 0xFF, 0x80]);
}

#[test]
fn bcd_sets_its_undefined_flags_as_the_hardware_does() {
    // $79 + $01 is $7A before correction and $80 after, which sets N and V.
    let machine = run(
        " moveq #$79,d0\n moveq #1,d1\n move.w #0,ccr\n abcd d1,d0\n move.w sr,(a6)+\n move.w d0,(a6)+",
        1,
    );
    assert_eq!(words(&machine), [0x270A, 0x80]);
}

#[test]
fn kdebug_gives_whole_clean_messages_and_timers() {
    let program = "
        lea     VDP_CONTROL,a0
        move.l  #$9E489E69,(a0)
        move.l  #$9E009E00,(a0)
        move.w  #$9F80,(a0)
        move.w  #99,d0
@delay: dbf     d0,@delay
        move.w  #$9F40,(a0)
        move.w  #$9E1B,(a0)
        move.w  #999,d0
@stray: move.w  #$9E41,(a0)
        dbf     d0,@stray";
    let events = run(program, 2).take_events();
    let [Event::Message { text, frame: 1, .. }, Event::Timer { cycles, .. }] = &events[..] else {
        panic!("{events:?}")
    };
    assert_eq!(text, "Hi");
    // 1,024 cycles of instructions, and eight refreshes of two.
    assert_eq!(*cycles, 1040);
}
