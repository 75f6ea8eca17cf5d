//! Hooked code on the console: the game must go on as if nothing had been moved.

use mdspiral_asm::assemble_text;
use mdspiral_emu::{Machine, Options};
use mdspiral_formats::{Rom, Symbols};
use mdspiral_game::{Game, Profile};
use mdspiral_patcher::{Mod, link};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

const RESULTS: u32 = 0xFF_0000;

/// A game that runs `program` once, with `a6` at `RESULTS`. Its labels are its symbols.
fn game(program: &str) -> Game {
    let source = format!(
        " dc.l $FFFE00,Start\n org $200\nStart: lea {RESULTS},a6\n{program}\nDone: bra.s Done
Count: addq.l #1,d1\n rts
SkipCaller: addq.l #4,sp\n rts
Data: dc.l $12345678"
    );
    let assembly = assemble_text(&source).unwrap_or_else(|errors| panic!("{errors}"));
    let symbols = Symbols::from_iter(assembly.symbols().iter().map(|s| (&s.name, s.value)));
    let mut rom = Rom::from_image(assembly.image().to_vec()).unwrap();
    // Mods then land beyond the reach of any branch.
    rom.grow_to(0x2_0000, 0x55).unwrap();
    let profile = Profile::parse("test.toml", "free_ram = ['$FFF000-$FFF0FF']").unwrap();
    Game::identify(&rom, Some(profile), Some(symbols))
}

fn run(game: &Game, mods: &[Mod]) -> Machine {
    let patched = link(game, mods).unwrap_or_else(|error| panic!("{error}"));
    let mut machine = Machine::new(patched.rom().bytes(), &Options::default()).unwrap();
    machine.run_frame();
    assert_eq!(Ok(machine.registers().pc), game.address("Done"));
    machine
}

fn run_sources(program: &str, sources: &[&str]) -> Machine {
    let mods = sources.iter().zip(1..).map(|(s, n)| Mod::from_source(&format!("m{n}"), s).unwrap());
    run(&game(program), &mods.collect::<Vec<_>>())
}

fn long_at(machine: &Machine, address: u32) -> u32 {
    u32::from_be_bytes([0, 1, 2, 3].map(|offset| machine.peek(address + offset)))
}

#[test]
fn displaced_instructions_do_what_they_did() {
    const VANDAL: &str = " hook Here, Vandal
Vandal: addq.l #1,($FF0100).l\n movem.l (Start).w,d0-d7/a0-a6\n eori #$1F,ccr\n rts";
    for (program, calls) in [
        ("Here: bsr.w Count\n bsr.s Count", 1),
        ("Here: jsr Count(pc)\n lea Data(pc),a2", 1),
        ("Here: move.l Data(pc),d2\n pea Data(pc)\n move.l (sp)+,d3", 1),
        ("Here: movem.l Data(pc),d2", 1),
        (" moveq #0,d0\nHere: beq.s .taken\n moveq #1,d2\n moveq #2,d3\n nop\n.taken: seq d4", 1),
        (" moveq #1,d0\nHere: beq.w Done\n moveq #1,d2", 1),
        (" moveq #3,d0\nHere: addq.l #1,d1\n dbf d0,Here", 4),
        (" move #$11,ccr\nHere: addx.l d1,d1\n scs d2\n bra.w Done\n moveq #1,d3", 1),
        (" bsr.s Here\n bra.s Done\nHere: bsr.w SkipCaller\n moveq #1,d2\n rts", 1),
    ] {
        let (stock, hooked) = (run_sources(program, &[]), run_sources(program, &[VANDAL]));
        assert_eq!(hooked.registers(), stock.registers(), "{program}");
        assert_eq!(long_at(&hooked, 0xFF_0100), calls, "{program}");
    }
}

#[test]
fn hooks_run_in_order_and_between_the_right_instructions() {
    let logs = |place, mark| {
        format!(" hook {place}, Log, a6\nLog: move.b #{mark},(a6)\n add.b d0,(a6)+\n rts")
    };
    let program = " moveq #0,d0\nFirst: addq.b #1,d0\n addq.b #1,d0\n addq.b #1,d0\nThird: clr.l $100(a6)\n nop";
    let sources =
        [logs("Third", 0x40), logs("First", 0x10), logs("First+2", 0x30), logs("First", 0x20)];
    let machine = run_sources(program, &sources.each_ref().map(String::as_str));
    assert_eq!(long_at(&machine, RESULTS), 0x1020_3143);
}

#[test]
fn a_replacement_can_wrap_the_original_and_comes_after_hooks() {
    let program = " moveq #1,d0\n bsr.s Triple\n bra.s Done\nTriple: mulu.w #3,d0\n nop\n rts";
    let wrap = " replace Triple, Mine, Theirs\nMine: jsr Theirs\n jsr Theirs\n rts";
    let hook = " hook Triple, More, d0\nMore: addq.l #1,d0\n rts";
    assert_eq!(run_sources(program, &[wrap, hook]).registers().d[0], 18);
    assert_eq!(run_sources(program, &[" replace Triple, Mine\nMine: rts"]).registers().d[0], 1);
}

#[test]
fn the_arithmetic_for_c_is_right() {
    let runtime = Mod::from_source(
        "c",
        " org $1000\n include \"mdspiral/c_runtime.asm\"
Entry: movem.l d6/d7,-(sp)\n jsr (a2)\n addq.l #8,sp\n rts
Table: dc.l __mulsi3,__udivsi3,__umodsi3,__divsi3,__modsi3",
    );
    let game = game("");
    let game = game.with_rom(link(&game, &[runtime.unwrap()]).unwrap().rom());
    let booted = run(&game, &[]);
    let magnitudes =
        (any::<u32>(), 0..32u32).prop_map(|(bits, shift)| (bits as i32 >> shift) as u32);
    let config =
        Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let check = |(a, b): (u32, u32)| {
        let (signed_a, signed_b) = (a as i32, b as i32);
        let signed = [signed_a.wrapping_div(signed_b), signed_a.wrapping_rem(signed_b)];
        let expected = [a.wrapping_mul(b), a / b, a % b, signed[0] as u32, signed[1] as u32];
        let mut machine = booted.clone();
        for (expected, index) in expected.into_iter().zip(0..) {
            let mut registers = machine.registers();
            (registers.d[2], registers.d[6], registers.d[7]) = (2, a, b);
            registers.a[2] = long_at(&machine, game.address("Table").unwrap() + 4 * index);
            machine.set_registers(&registers);
            machine.call(game.address("Entry").unwrap(), 10_000).unwrap();
            prop_assert_eq!((machine.registers().d[0], machine.registers().d[2]), (expected, 2));
        }
        Ok(())
    };
    let operands = (magnitudes.clone(), magnitudes.prop_filter("a divisor", |b| *b != 0));
    TestRunner::new(config).run(&operands, check).unwrap();
}

/// The object that GCC makes of a C or assembly file, unless GCC is missing.
fn compile(file: &str, source: &str, flags: &[&str]) -> Option<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), source).unwrap();
    let mut gcc = mdspiral_needs::program("m68k-linux-gnu-gcc")?;
    let status =
        gcc.current_dir(&folder).args(flags).args(["-c", file, "-o", "o"]).status().unwrap();
    assert!(status.success());
    Some(std::fs::read(folder.path().join("o")).unwrap())
}

fn load(object: &[u8]) -> Result<Mod, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, object).unwrap();
    Mod::from_file(file.path()).map_err(|error| error.to_string())
}

const C_SOURCE: &str = "
extern const long Data;
const volatile short setting_factor = 3;
static const char *const words[] = {\"one\", \"three\"};
int calls;
static long total;
long scaled(long n) { return n * setting_factor / (calls + 1); }
void hook_Here(long *results) {
    calls++;
    total += scaled(100000);
    results[0] = total;
    results[1] = Data;
    results[2] = words[calls & 1][1];
}";
const CALLS_TWICE: &str = " movea.l a6,a0\n moveq #1,d0\nHere: nop\n nop\n nop\n dbf d0,Here";

#[test]
fn c_links_with_its_variables_tables_and_settings() {
    let all_flags: [&[&str]; 3] =
        [&["-O0", "-g"], &["-O2", "-fcommon"], &["-Os", "-ffunction-sections", "-fdata-sections"]];
    for flags in all_flags {
        let Some(object) = compile("m.c", C_SOURCE, &[flags, &["-m68000"]].concat()) else {
            return;
        };
        let mut object = load(&object).unwrap();
        object.set("factor", "-6").unwrap();
        let machine = run(&game(CALLS_TWICE), &[object]);
        let results = [0, 4, 8].map(|offset| long_at(&machine, RESULTS + offset) as i32);
        assert_eq!(results, [-500_000, 0x1234_5678, i32::from(b'n')], "{flags:?}");
    }
}

#[test]
fn gnu_as_objects_link_with_short_and_relative_relocations() {
    let source = "
        .globl hook_Here
hook_Here: bsr.w other
        addq.w #1,counter:w
        move.w counter:w,6(%a6)
        rts
        .section .text.other,\"ax\"
other:  move.l value(%pc),(%a6)
        rts
        .section .rodata
value:  .long Count+2
        .bss
counter: .space 2\n";
    let Some(object) = compile("m.s", source, &["-m68000"]) else { return };
    let game = game(CALLS_TWICE);
    let machine = run(&game, &[load(&object).unwrap()]);
    assert_eq!(Ok(long_at(&machine, RESULTS)), game.address("Count+2"));
    assert_eq!(long_at(&machine, RESULTS + 4), 2);
}

#[test]
fn objects_that_could_not_work_are_refused() {
    let cases: [(&str, &[&str], &str); 4] = [
        ("void hook_Here(void) {}", &[], "build it with -m68000"),
        ("void f(void) {}", &["-m68000"], "nothing would run this object"),
        ("int n = 1; void hook_Here(void) { n++; }", &["-m68000"], "`n` has an initial value"),
        ("int n; void hook_Here(void) { n++; }", &["-m68000", "-fpic"], "build it with -fno-pic"),
    ];
    for (source, flags, message) in cases {
        let Some(object) = compile("m.c", source, flags) else { return };
        let error = load(&object).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn damaged_objects_are_linked_or_refused_without_a_panic() {
    let Some(object) = compile("m.c", C_SOURCE, &["-m68000", "-O2"]) else { return };
    let game = game(CALLS_TWICE);
    let links = |bytes: &[u8]| load(bytes).is_ok_and(|loaded| link(&game, &[loaded]).is_ok());
    assert!(links(&object));
    assert!((4..object.len()).step_by(37).all(|length| !links(&object[..length])));
    let damaged = (0..object.len()).step_by(7).map(|offset| {
        let mut bytes = object.clone();
        bytes[offset] ^= 0x80 >> (offset % 8);
        bytes
    });
    assert!(damaged.filter(|bytes| !links(bytes)).count() > 0);
}
