//! A save is never lost, whatever the header says.

use mdspiral_emu::{LoadError, Machine, Options};

use super::MIB;
use crate::support::{bytes, options, rom, run, run_rom};

/// The place of a declaration, its two bytes of flags, and its first and last address.
type Declaration = (usize, u16, u32, u32);

fn declaring(program: &str, length: usize, declaration: Option<Declaration>) -> Vec<u8> {
    let mut rom = rom(program);
    rom.resize(length, 0x11);
    if let Some((place, flags, first, last)) = declaration {
        let field = [&b"RA"[..], &flags.to_be_bytes(), &first.to_be_bytes(), &last.to_be_bytes()];
        rom[place..][..12].copy_from_slice(&field.concat());
    }
    rom
}

/// Runs a ROM, then runs it again with its save and from its snapshot. Returns both runs' results.
fn play_twice<const N: usize>(rom: &[u8]) -> [[u8; N]; 2] {
    let first = run_rom(rom, &Options::default(), 2);
    let mut second = run_rom(rom, &Options::default(), 0);
    let mut restored = second.clone();
    second.load_sram(first.sram().unwrap()).unwrap();
    (0..2).for_each(|_| second.run_frame());
    restored.load_snapshot(&first.save_snapshot()).unwrap();
    assert!(restored.sram() == first.sram());
    assert!(second.save_snapshot().len() <= restored.snapshot_room_bytes());
    [bytes(&first), bytes(&second)]
}

#[test]
fn a_byte_is_kept_however_the_header_declares_it() {
    let usual = (0x1B0, 0xF820, 0x20_0001, 0x20_03FF);
    let cases: [(&str, usize, Option<Declaration>, u32); 11] = [
        ("not at all", MIB / 16, None, 0x20_0001),
        ("not at all, under ROM", 3 * MIB, None, 0x20_0001),
        ("not at all, in a ROM above 4 MiB", 5 * MIB, None, 0x20_FFFF),
        ("in a locked-on ROM", 4 * MIB, Some((0x20_01B0, 0xF820, 0x20_0001, 0x20_03FF)), 0x20_0001),
        ("too short", MIB, Some(usual), 0x20_3FFF),
        ("on the other half of the bus", MIB, Some(usual), 0x20_0002),
        ("backwards", MIB, Some((0x1B0, 0xF820, 0x30_0001, 0)), 0x30_0001),
        ("in work RAM", MIB, Some((0x1B0, 0xF820, 0xFF_0000, 0xFF_FFFF)), 0x20_0001),
        ("below 2 MiB", MIB, Some((0x1B0, 0xF820, 0x10_0001, 0x10_03FF)), 0x10_0001),
        ("above 4 MiB", 5 * MIB, Some((0x1B0, 0xF820, 0x60_0001, 0x60_03FF)), 0x60_0001),
        ("above 8 MiB", 5 * MIB, Some((0x1B0, 0xE020, 0x90_0000, 0x90_FFFF)), 0x90_0000),
    ];
    for (how, length, declaration, address) in cases {
        let switch = if (address as usize) < length { " move.b #1,$A130F1\n" } else { "" };
        let program = format!(
            "{switch} move.b {address},(a6)+\n move.b #$5A,{address}\n move.b {address},(a6)+"
        );
        let [first, second] = play_twice(&declaring(&program, length, declaration));
        assert!(first[0] != 0x5A && first[1] == 0x5A && second == [0x5A; 2], "declared {how}");
    }
}

#[test]
fn undeclared_save_ram_hides_no_rom_and_is_no_save_until_it_is_written() {
    let program = " move.b #7,$200001\n move.b #1,$A130F1\n move.b $200001,(a6)+";
    let machine = run_rom(&declaring(program, 3 * MIB, None), &Options::default(), 1);
    assert_eq!((bytes(&machine), machine.sram()), ([0x11], None));

    let zeroed = options(|options| options.sram_fill = 0x33);
    assert_eq!(bytes(&run_rom(&rom(" move.b $200001,(a6)+"), &zeroed, 1)), [0x33]);
}

#[test]
fn a_padded_file_keeps_the_declared_size_and_a_huge_one_is_refused() {
    let rom = declaring("", MIB, Some((0x1B0, 0xF820, 0x20_0001, 0x20_03FF)));
    let mut machine = Machine::new(&rom, &Options::default()).unwrap();
    machine.load_sram(&[0xFF; 0x1_0000]).unwrap();
    assert_eq!(machine.sram().unwrap().len(), 0x400);
    let too_large = LoadError::SramTooLarge { bytes: MIB, limit: 0x1_0000 };
    assert_eq!(machine.load_sram(&vec![0; MIB]), Err(too_large));
}

#[test]
fn memory_is_told_from_what_only_repeats_it_or_is_vacant() {
    let machine = run("", 0);
    let memory = [0x200, 0x20_0001, 0xA0_1FFF, 0xE0_0000, 0xFFFF_FE20];
    let other = [0x8000, 0x21_0000, 0x40_0000, 0x80_0000, 0xA0_4000, 0xA1_0003, 0xC0_0004];
    assert_eq!(memory.map(|address| machine.is_memory(address)), [true; 5]);
    assert_eq!(other.map(|address| machine.is_memory(address)), [false; 7]);
}

/// Reads bytes $14 and $15, writes two bytes from $17, the end of a page, and reads $14 again.
fn eeprom_program(lines: &str, [select_for_write, select_for_read]: [&str; 2]) -> String {
    let select = |how: &str, address: u8| {
        let send = |byte| format!(" move.b #{byte},d0\n bsr.w Send\n");
        let sent =
            how.split(' ').map(|it| if it == "S" { " bsr.w Begin\n".into() } else { send(it) });
        sent.collect::<String>().replace("ADDRESS", &address.to_string())
    };
    let (read, write) = (select(select_for_read, 0x14), select(select_for_write, 0x17));
    format!(
        "{read} moveq #0,d3\n bsr.w Receive\n moveq #1,d3\n bsr.w Receive\n bsr.w End_
{write} moveq #$21,d0\n bsr.w Send\n moveq #$5A,d0\n bsr.w Send\n bsr.w End_
{read} moveq #1,d3\n bsr.w Receive\n bsr.w End_\n bra.w Done
{lines}{}",
        include_str!("eeprom.asm")
    )
}

#[test]
fn segas_eeprom_is_declared_by_the_header() {
    let lines = "CLOCK equ 1\nDATA_IN equ 0\nDATA_OUT equ 0\n";
    let program = eeprom_program(lines, ["S ADDRESS*2", "S ADDRESS*2+1"]);
    let rom = declaring(&program, MIB, Some((0x1B0, 0xE840, 0x20_0001, 0x20_0001)));
    // The fourth result stays zero as long as every byte is acknowledged.
    assert_eq!(play_twice(&rom), [[0xFF, 0xFF, 0x5A, 0], [0x5A, 0xFF, 0x5A, 0]]);
    let machine = run_rom(&rom, &Options::default(), 2);
    assert_eq!(machine.sram().map(|bytes| (bytes.len(), bytes[0x17])), Some((0x80, 0x21)));
}

#[test]
fn another_eeprom_is_known_by_the_product_code() {
    let lines = "CLOCK equ 1\nDATA_IN equ 0\nDATA_OUT equ 1\n";
    let program = eeprom_program(lines, ["S $A0 ADDRESS", "S $A0 ADDRESS S $A1"]);
    let mut rom = declaring(&program, 2 * MIB, None);
    rom[0x180..0x18B].copy_from_slice(b"GM T-081326");
    assert_eq!(play_twice(&rom), [[0xFF, 0xFF, 0x5A, 0], [0x5A, 0xFF, 0x5A, 0]]);
}

#[test]
fn the_last_bank_of_a_flash_cartridge_is_its_save() {
    let mut rom = rom(
        " move.w #$A000,$A130F0\n move.w #31,$A130FE\n move.b $3C0000,(a6)+\n move.b #$5A,$3C0000",
    );
    rom[0x100..0x108].copy_from_slice(b"SEGA SSF");
    assert_eq!(play_twice(&rom), [[0xFF], [0x5A]]);
}
