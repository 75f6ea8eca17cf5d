//! The Mega EverDrive's mapper.

use mdspiral_emu::{Machine, Options};

use crate::support::{bytes, rom, run_rom, words};

fn flash_rom(program: &str) -> Vec<u8> {
    let mut rom = rom(program);
    rom[0x100..0x108].copy_from_slice(b"SEGA SSF");
    rom
}

fn run(program: &str) -> Machine {
    run_rom(&flash_rom(program), &Options::default(), 1)
}

#[test]
fn banks_can_be_written_only_while_the_control_register_allows_it() {
    let attempt = |(value, control): (u8, &str)| {
        format!(" {control}\n move.w #{value},$080100\n move.w $080100,(a6)+\n")
    };
    let controls = [
        (1, "nop"),
        (2, "move.w #$2000,$A130F0"),
        (3, "move.b #$A0,$A130F1"),
        (4, "move.w #$A000,$A130F0"),
        (5, "move.w #$8000,$A130F0"),
    ];
    let machine = run(&(controls.map(attempt).concat() + " move.w $100,(a6)+"));
    let unwritten = u16::from_be_bytes(*b"SE");
    assert_eq!(words(&machine), [unwritten, unwritten, unwritten, 4, 4, unwritten]);
}

#[test]
fn a_written_bank_shows_in_any_window_and_survives_a_snapshot() {
    let program = "
        move.w  #$A000,$A130F0
        move.w  #20,$A130F2
        move.w  #$CAFE,$080000
        move.w  #1,$A130F2
        move.w  #20,$A130F8
        move.w  $200000,(a6)+";
    let (machine, mut other) = (run(program), run_rom(&flash_rom(program), &Options::default(), 0));
    other.load_snapshot(&machine.save_snapshot()).unwrap();
    assert_eq!((words(&machine), other.peek(0x20_0000), other.peek(0x8_0000)), ([0xCAFE], 0xCA, 0));
}

#[test]
fn code_follows_a_write_to_the_first_bank_and_its_switch() {
    let mut rom = flash_rom(
        "
        moveq   #99,d1
@warm:  bsr.s   Digit
        dbf     d1,@warm
        move.b  d0,(a6)+
        move.w  #$A001,$A130F0
        bsr.s   Digit
        move.b  d0,(a6)+
        move.w  #$A000,$A130F0
        move.b  #3,Digit+1
        bsr.s   Digit
        move.b  d0,(a6)+
        bra.s   Done
Digit:  moveq   #1,d0
        rts",
    );
    let digit = rom.windows(4).position(|code| code == [0x70, 1, 0x4E, 0x75]).unwrap();
    rom.resize(0x8_0000, 0);
    rom.extend_from_within(..);
    rom[0x8_0000 + digit + 1] = 2;
    assert_eq!(bytes(&run_rom(&rom, &Options::default(), 1)), [1, 2, 3]);
}

#[test]
fn the_cartridge_can_move_above_4_mib() {
    let program = "
        lea     $FF1000,a0
        move.l  Routine(pc),(a0)+
        move.l  Routine+4(pc),(a0)+
        lea     $A130F0,a1
        lea     $400100,a2
        move.w  #$8800,d1
        move.w  #$8000,d2
        jsr     $FF1000
        bra.s   Done
Routine:
        move.w  d1,(a1)
        move.l  (a2),(a6)+
        move.w  d2,(a1)
        rts";
    assert_eq!(&bytes(&run(program)), b"SEGA");
}

#[test]
fn it_multiplies_and_divides() {
    let program = "
        move.l  #70000,$A130D0
        move.l  #50000,$A130D4
        move.l  $A130D0,(a6)+
        move.l  #100000,$A130D8
        move.l  $A130D0,(a6)+";
    let expected = [3_500_000_000_u32, 35_000].map(u32::to_be_bytes);
    assert_eq!(bytes::<8>(&run(program)), expected.as_flattened());
}
