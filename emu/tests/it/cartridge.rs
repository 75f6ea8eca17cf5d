//! Mapping, save RAM, regions and byte order.

mod flash;
mod saves;

use mdspiral_emu::{LoadError, Machine, Mapping, Options, Region};

use crate::support::{bytes, options, rom, run, run_rom, words};

const MIB: usize = 1 << 20;

fn five_mib_rom(program: &str) -> Vec<u8> {
    let mut rom = rom(program);
    rom.resize(5 * MIB, 0);
    rom[4 * MIB..][..2].copy_from_slice(&[0xCA, 0xFE]);
    rom
}

fn with_sram(program: &str, length: usize) -> Vec<u8> {
    let mut rom = rom(program);
    rom.resize(length, 0x11);
    rom[0x1B0..0x1BC].copy_from_slice(b"RA\xF8\x20\x00\x20\x00\x01\x00\x20\x3F\xFF");
    rom
}

#[test]
fn a_large_rom_can_be_read_flat_or_through_a_bank() {
    let rom = five_mib_rom(" move.w $400000,(a6)+\n move.b #8,$A130FF\n move.w $380000,(a6)+");
    let seen = |mapping| {
        let machine = run_rom(&rom, &options(|options| options.mapping = mapping), 1);
        (machine.mapping(), words::<2>(&machine).map(|word| word == 0xCAFE))
    };
    assert_eq!(seen(None), (Mapping::FlatAndBanked, [true, true]));
    assert_eq!(seen(Some(Mapping::Flat)), (Mapping::Flat, [true, false]));
    assert_eq!(seen(Some(Mapping::Banked)), (Mapping::Banked, [false, true]));
}

#[test]
fn code_follows_a_bank_switch() {
    // One call site serves for all, once its way into the first bank is well known.
    let mut rom = five_mib_rom(
        "
        lea     Banks(pc),a0
        moveq   #5,d1
@next:  move.b  (a0)+,$A130FF
        jsr     $380000
        move.b  d0,(a6)+
        dbf     d1,@next
        bra.s   Done
Banks:  dc.b    7,7,7,9,9,7",
    );
    for bank in [7, 9] {
        // moveq #bank,d0 and rts
        rom[usize::from(bank) * MIB / 2..][..4].copy_from_slice(&[0x70, bank, 0x4E, 0x75]);
    }
    assert_eq!(bytes(&run_rom(&rom, &Options::default(), 1)), [7, 7, 7, 9, 9, 7]);
}

#[test]
fn code_follows_the_switch_of_sram() {
    let program = "
        moveq   #2,d1
@next:  jsr     $200000
        move.b  d0,(a6)+
        move.b  #1,$A130F1
        move.b  #2,$200001
        move.b  #$75,$200003
        dbf     d1,@next";
    let mut rom = with_sram(program, 3 * MIB);
    // moveq #1,d0 and rts, whose odd bytes save RAM then covers.
    rom[2 * MIB..][..4].copy_from_slice(&[0x70, 1, 0x4E, 0x75]);
    assert_eq!(bytes(&run_rom(&rom, &Options::default(), 1)), [1, 2, 2]);
}

#[test]
fn sram_starts_with_the_chosen_fill() {
    let rom = with_sram(" move.b $200001,(a6)+", MIB);
    assert_eq!(bytes(&run_rom(&rom, &Options::default(), 1)), [0xFF]);
    assert_eq!(bytes(&run_rom(&rom, &options(|options| options.sram_fill = 0), 1)), [0]);
}

#[test]
fn sram_under_rom_obeys_its_switch_and_write_protection() {
    let write_and_read = |control: u8| {
        format!(" move.b #{control},$A130F1\n move.b #{control},$200001\n move.b $200001,(a6)+\n")
    };
    let rom = with_sram(&[0, 1, 3, 0].map(write_and_read).concat(), 3 * MIB);
    assert_eq!(bytes(&run_rom(&rom, &Options::default(), 1)), [0x11, 1, 1, 0x11]);
}

#[test]
fn sram_carries_over_to_another_machine() {
    let rom = with_sram(" addq.b #5,$200003\n move.b $200003,(a6)+", MIB);
    let saved = run_rom(&rom, &Options::default(), 1).sram().unwrap().to_vec();
    assert_eq!((saved.len(), saved[3]), (0x4000, 4));

    let mut machine = Machine::new(&rom, &Options::default()).unwrap();
    machine.load_sram(&saved).unwrap();
    machine.run_frame();
    assert_eq!(bytes(&machine), [9]);
}

#[test]
fn the_region_shows_in_the_version_register_and_the_length_of_a_frame() {
    let mut rom = rom(" move.b $A10001,(a6)+");
    rom[0x1F0] = b'E';
    let observe = |region| {
        let mut machine = run_rom(&rom, &options(|options| options.region = region), 2);
        let start_cycles = machine.cpu_cycles();
        machine.run_frame();
        let cycles_per_line = 3420.0 / 7.0 * 128.0 / 130.0;
        (
            bytes::<1>(&machine)[0],
            ((machine.cpu_cycles() - start_cycles) as f64 / cycles_per_line).round() as u32,
        )
    };
    assert_eq!(observe(None), (0xE0, 313));
    assert_eq!(observe(Some(Region::Americas)), (0xA0, 262));
    assert_eq!(observe(Some(Region::Japan)), (0x20, 262));
}

#[test]
fn peek_and_poke_use_the_consoles_byte_order() {
    let program = "
        move.w  #$100,$A11100
        move.w  #$100,$A11200
        move.b  #$12,$A00000
        move.b  #$34,$A00001
        move.w  #$1234,(a6)+
@copy:  move.w  $FF0100,(a6)
        bra.s   @copy";
    let mut machine = run(program, 1);
    assert_eq!(
        [0xA0_0000, 0xA0_0001, 0xFF_0000, 0xFF_0001].map(|at| machine.peek(at)),
        [0x12, 0x34, 0x12, 0x34]
    );
    machine.poke(0xFF_0100, 0x56);
    machine.poke(0xFF_0101, 0x78);
    machine.run_frame();
    assert_eq!(words(&machine), [0x1234, 0x5678]);
}

#[test]
fn a_rom_outside_the_limits_is_refused() {
    let error = |length| Machine::new(&vec![0; length], &Options::default()).err();
    assert_eq!(error(0x1FF), Some(LoadError::RomTooSmall(0x1FF)));
    assert_eq!(error(32 * MIB + 1), Some(LoadError::RomTooLarge(32 * MIB + 1)));
}
