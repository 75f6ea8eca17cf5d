use std::fs;

use mdspiral_formats::Symbols;

use crate::support::tool;

pub(crate) const SYM: &[u8] =
    b"MND\x01\0\0\0\0\x06\x02\0\0\x06\x05@loop\x20\xFE\xFF\xFF\x02\x05rings\0\x02\0\0\x02\x04main";

pub(crate) const ASM68K_LISTING: &str = "\
00000000 =FFFFFE20                  rings:\tequ\t$FFFFFE20
00000000 =00000008                  obX = 8
00000000                            wait:\tmacro
00000000                            Inside:\tnop
00000000                            \tendm
00000200                            ; Comment: no label
00000200 4E71                       Main:\tnop
00000202 0000 0000 0000 0000 0000+  \tdcb.b\t40,0
00000206 60FE                         @loop:\tbra.s\t@loop
00000208                            Driver\tobj\t0
00000000 00                         ZStart:\tdc.b\t0
00000001                            \tobjend
00000300                            open:\tmacro
00000300 4E75                     M Made:\trts
";

pub(crate) const AS_LISTING: &str = "\
       1/     200 : 4E71                Main: nop
\x0C AS V1.42 Beta [Bld 212] - Source File game.asm - Page 2
  Symbol Table (* = unused):
  --------------------------

*ARCHITECTURE :    \"x86_64 | linux\" - |
 Main :                         200 C |  Main.loop :                    206 C |
\x0C AS V1.42 Beta [Bld 212] - Source File game.asm - Page 3
*CONSTPI :        3.141592653589793 - | *obX :                            8 - |
 rings :           FFFFFFFFFFFFFE20 - |  __back0 :                      204 C |
";

pub(crate) const NM: &str = "\
game.elf:
         U missing
00000008 a obX
00000200 00000010 T Main\t/src/main.c:3
00000206 t Main.loop
e0fffe20 B rings
";

pub(crate) const TYPED: &str =
    "Symbols of my hack\nMain=$200\nMain.loop: EQU 0x206 ; the loop\n\nrings = $FFFE20\n";

#[test]
fn every_format_gives_labels_locals_and_ram() {
    for file in
        [SYM, ASM68K_LISTING.as_bytes(), AS_LISTING.as_bytes(), NM.as_bytes(), TYPED.as_bytes()]
    {
        let symbols = Symbols::parse(file).unwrap();
        let addresses = ["Main", "MAIN.LOOP", "rings"].map(|name| symbols.address(name));
        assert_eq!(addresses, [Some(0x200), Some(0x206), Some(0xFF_FE20)], "{symbols:?}");
        assert_eq!(symbols.describe(0x204).unwrap().to_lowercase(), "main+$4");
        assert_eq!(symbols.describe(0xFFFF_FE20).unwrap(), "rings");
        assert_eq!(symbols.describe(0x10), None, "a plain number names no address");
    }
}

#[test]
fn a_listing_gives_no_false_labels() {
    let symbols = Symbols::parse(ASM68K_LISTING.as_bytes()).unwrap();
    let names: Vec<_> = symbols.iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["Driver", "Made", "Main", "Main.loop", "obX", "rings"]);
    assert_eq!(symbols.value("rings"), Some(0xFFFF_FE20));
}

#[test]
fn line_endings_and_encodings_change_nothing() {
    for text in [ASM68K_LISTING, AS_LISTING, NM, TYPED] {
        let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let clean = Symbols::parse(text.as_bytes()).unwrap();
        assert_eq!(Symbols::parse(windows.as_bytes()).unwrap(), clean);
        assert_eq!(Symbols::parse(text.replace('\n', "\r").as_bytes()).unwrap(), clean);
        assert_eq!(Symbols::parse(&utf16).unwrap(), clean);
    }
}

#[test]
fn a_file_that_cannot_be_read_says_why() {
    let refusal = |file: &[u8]| Symbols::parse(file).unwrap_err().to_string();
    assert!(refusal(b"A = $10\nB = 200\n").starts_with("line 2: cannot read \"B = 200\""));
    assert!(refusal(&SYM[..SYM.len() - 1]).contains("record at byte 30 is cut short"));
    assert!(refusal(b"Dear diary").starts_with("no symbols found"));
    assert!(refusal(b"\x7FELF").starts_with("damaged ELF"));
}

#[test]
fn no_typed_line_is_dropped() {
    for line in ["B $20", "B: $20", "B,0x20", "B 29D2", "2B = $20", "B =", "B equ", "B == $20"] {
        for (file, place) in [(format!("A = $10\n{line}"), 2), (format!("{line}\nA = $10"), 1)] {
            let message = Symbols::parse(file.as_bytes()).map(drop).unwrap_err().to_string();
            assert!(message.starts_with(&format!("line {place}: cannot read")), "{message}");
        }
    }
    assert!(Symbols::parse(b"A = $10\nsome words").is_err());
    assert!(Symbols::parse(b"== Sonic 1 ==\nA = $10 // one\n* two\n# three").is_ok());
}

#[test]
fn a_name_has_one_value_unless_it_is_private_to_a_file() {
    let message = Symbols::parse(b"A = $10\n\nA equ $12").unwrap_err().to_string();
    assert_eq!(message, "line 3: `A` is $12 here, but $10 on line 1");
    assert!(Symbols::parse(b"A = $FFFE20\nA = $FFFFFE20").is_ok());
    let statics = Symbols::parse(b"00000200 t step\n00000300 T step\n00000400 t step").unwrap();
    assert_eq!(statics.address("step"), Some(0x300));
}

#[test]
fn later_definitions_win_and_letter_case_only_breaks_ties() {
    let mut symbols =
        Symbols::from_iter([("Art_End", 0x400), ("Code", 0x400), ("code", 0x500), ("Old", 0x600)]);
    symbols.merge(&Symbols::from_iter([("Old", 0x700)]));
    assert_eq!(
        ["Code", "code", "CODE", "old"].map(|name| symbols.address(name)),
        [Some(0x400), Some(0x500), None, Some(0x700)]
    );
    assert_eq!(
        symbols.labels().collect::<Vec<_>>(),
        [(0x400, "Code"), (0x500, "code"), (0x700, "Old")]
    );
}

#[test]
fn what_the_gnu_tools_write_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| tool(folder.path(), &format!("m68k-linux-gnu-{line}"));
    let read = |name: &str| fs::read(folder.path().join(name)).unwrap();
    let source =
        ".globl Main, Jump, rings\nMain: nop\nJump: rts\n.bss\n.space 32\nrings: .space 2\n";
    fs::write(folder.path().join("game.s"), source).unwrap();
    let Some(_) = run("as game.s -o game.o") else { return };
    run("ld game.o -e Main -Ttext=0x200 -Tbss=0xE0FFFE00 -Map=game.map -o game.elf");

    for file in [read("game.elf"), read("game.map"), run("nm -n game.elf").unwrap()] {
        let symbols = Symbols::parse(&file).unwrap();
        let addresses = ["Main", "Jump", "rings"].map(|name| symbols.address(name));
        assert_eq!(addresses, [Some(0x200), Some(0x202), Some(0xFF_FE20)]);
    }
    assert!(Symbols::parse(&read("game.o")).unwrap_err().to_string().contains("an object"));
}

/// A code in which 0 ends a name, 10 is `a` and 11 is `b`.
const HUFFMAN: &[u8] = b"\0\0\x01\0\0\x02\x02a\0\x03\x02b\xFF\xFF";

#[test]
fn the_md_debuggers_table_is_found_in_a_rom() {
    let (ab, babba) = (&[0b1011_0000][..], &[0b1110_1111, 0b1000_0000][..]);
    let offsets = b"\xDE\xB2\0\x0A\0\0\0\0\0\0\0\x16";
    let block = b"\0\x0A\x02\0\0\0\x03\0\0\x01";
    let version_2 = [offsets, HUFFMAN, block, ab, babba].concat();
    let mut offsets = [0; 256];
    (offsets[3], offsets[128 + 3]) = (135, 138);
    let block = b"\x02\0\x03\0\0\0";
    let version_1 = [b"\xDE\xB1", &offsets[..], HUFFMAN, block, &[2], ab, &[3], babba].concat();
    for table in [version_1, version_2] {
        let rom = [&b"\xDE\xB2\0\x02\xDE\xB1"[..], &table].concat();
        let expected = Symbols::from_iter([("ab", 0x1_0200), ("babba", 0x1_0300)]);
        assert_eq!(Symbols::embedded_in(&rom), Some(expected));
        (0..rom.len()).for_each(|cut| assert_eq!(Symbols::embedded_in(&rom[..cut]), None));
    }
}

#[test]
fn the_z80s_labels_in_an_as_listing_name_no_place_in_the_rom() {
    let listing = "\
       1/     200 : 4E71                Main: nop
       2/     202 :                     \tsave
(1)    1/       0 :                         CPU Z80UNDOC
(1)    2/     204 : 00                  zPlay:\tnop
(1)    3/     205 : 00                  .loop:\tnop
       3/     206 : ALL                 \trestore
       4/     300 : 4E75                Next\trts
  Symbol Table (* = unused):
 Main : 200 C | Next : 300 C | zPlay : 204 C | zPlay.loop : 205 C |
";
    let symbols = Symbols::parse(listing.as_bytes()).unwrap();
    assert_eq!(symbols.labels().collect::<Vec<_>>(), [(0x200, "Main"), (0x300, "Next")]);
    assert_eq!(symbols.value("zPlay"), Some(0x204));
}
