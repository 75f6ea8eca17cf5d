//! Random programs that run long enough to be compiled, against the `m68k` crate alone.

use fastrand::Rng;
use mdspiral_emu::{Breakpoints, Coverage, Machine};

use crate::support::{options, rom};

const STRETCHES: usize = 10;
const INSTRUCTIONS_IN_STRETCH: usize = 10;
const FRAMES: u32 = 12;

/// `z` stands for a size, `e` for any operand, `d` and `a` for registers, `i` and `q` for numbers,
/// `c` for a condition and `l` for a label further on.
#[rustfmt::skip]
const FORMS: &[&str] = &[
    "move.{z} {e},{e}", "move.{z} {e},{e}", "move.{z} {e},{d}", "moveq #{q},{d}", "lea {e},{a}", "pea {e}",
    "add.{z} {e},{e}", "sub.{z} {e},{e}", "cmp.{z} {e},{e}", "and.{z} {e},{e}", "or.{z} {e},{e}",
    "eor.{z} {e},{e}", "addq.{z} #{q},{e}", "subq.{z} #{q},{e}", "addx.{z} {d},{d}", "subx.{z} {d},{d}",
    "neg.{z} {e}", "negx.{z} {e}", "not.{z} {e}", "clr.{z} {e}", "tst.{z} {e}", "ext.{z} {d}", "swap {d}",
    "exg {d},{d}", "mulu {e},{d}", "muls {e},{d}", "divu {e},{d}", "abcd {d},{d}",
    "asl.{z} #{q},{d}", "asr.{z} #{q},{d}", "lsl.{z} #{q},{d}", "lsr.{z} #{q},{d}", "rol.{z} #{q},{d}",
    "roxr.{z} #{q},{d}", "roxl.{z} #{q},{d}", "asl.{z} {d},{d}", "lsr.{z} {d},{d}", "ror.{z} {d},{d}",
    "btst #{q},{e}", "btst {d},{e}", "bset {d},{e}", "bclr #{q},{e}", "bchg {d},{e}", "s{c} {e}",
    "b{c}.w {l}", "b{c}.w {l}", "b{c}.w {l}", "db{c} {d},{l}", "cmp.{z} {e},{e}\n b{c}.w {l}",
    "move sr,{e}", "move {e},ccr", "eori #{i},ccr", "move #$2300,sr", "move #$2700,sr", "move #$2000,sr",
    "movem.{z} d0/d5/a2,{e}", "movem.{z} {e},d1/d6", "link a5,#-8\n unlk a5", "bsr.w Routine", "jsr RAM_ROUTINE",
    "move.{z} {e},(a4)", "move.w 8(a4),{e}", "btst #1,5(a4)", "move.{z} {d},RAM_ROUTINE+2",
    "move.l #$93209400,4(a4)\n move.l #$40000080,4(a4)", "move.w #$100,$A11100\n move.w #0,$A11100",
];

fn fill(field: &str, label: &str, random: &mut Rng) -> String {
    let mut one_of =
        |choices: &str| random.choice(choices.split(' ').collect::<Vec<_>>()).unwrap().to_owned();
    let form = match field {
        "z" => one_of("b w w l"),
        "c" => one_of("hi ls cc cs ne eq vc vs pl mi ge lt gt le"),
        "a" => one_of("a0 a1 a2 a3"),
        "d" => one_of("d0 d1 d2 d4 d5"),
        "q" => one_of("1 2 3 7 8"),
        "i" => one_of("0 1 $1F $7F -128 -1"),
        "e" => one_of(
            "{d} {d} {d} {d} {a} #{i} ({a}) ({a})+ -({a}) 6({a}) 2({a},d7.w) $FFFF8100 Values(pc)",
        ),
        _ => label.to_owned(),
    };
    expand(&form, label, random)
}

fn expand(form: &str, label: &str, random: &mut Rng) -> String {
    let parts = form.split(['{', '}']).enumerate();
    parts
        .map(
            |(index, part)| {
                if index % 2 == 0 { part.to_owned() } else { fill(part, label, random) }
            },
        )
        .collect()
}

/// Those forms that the 68000 has.
fn instruction(label: &str, random: &mut Rng) -> String {
    const NAMES: &str = "RAM_ROUTINE equ $FFFF9000\nValues:\nRoutine:\n";
    loop {
        let line = format!(" {}\n", expand(FORMS[random.usize(..FORMS.len())], label, random));
        if mdspiral_asm::assemble_text(&format!("{NAMES}{line}{label}:\n")).is_ok() {
            return line;
        }
    }
}

/// Each stretch starts with good pointers, and an exception goes on to the next.
fn program(random: &mut Rng) -> String {
    let mut text = format!(
        "RAM_ROUTINE equ $FFFF9000
        lea     VDP_DATA,a4
        move.l  #$80148174,4(a4)
        move.l  #$8A{:02X}8F02,4(a4)
        move.w  #$100,$A11100
        move.w  #$100,$A11200
        lea     $A00000,a0
        moveq   #6,d0
        lea     Z80Program(pc),a1
@load:  move.b  (a1)+,(a0)+
        dbf     d0,@load
        move.w  #0,$A11100
        move.l  #$06811234,RAM_ROUTINE
        move.l  #$56784E75,RAM_ROUTINE+4
        moveq   #4,d7
        move.w  #$2000,sr
",
        random.u8(..12),
    );
    for stretch in 0..STRETCHES {
        let next = (stretch + 1) % STRETCHES;
        text += &format!(
            "S{stretch}: lea $FFFE00,sp\n movem.l Values(pc),a0-a3\n lea S{next}(pc),a6\n"
        );
        for line in 0..INSTRUCTIONS_IN_STRETCH {
            let label = format!("L{stretch}_{}", random.usize(line..INSTRUCTIONS_IN_STRETCH));
            text += &format!("{}L{stretch}_{line}:\n", instruction(&label, random));
        }
    }
    text + "
Exception: move.w #$2000,sr
        jmp     (a6)
Routine: cmp.w  d0,d1
        rts
HBlank: move.w  (sp),d3
        add.w   d3,d6
        rte
Values: dc.l    $FF8000, $FFFFFFF4, $E08040, Values+4
Z80Program: dc.b $3A,$00,$81,$47,$10,$FE,$C7 ; reads through the window, waits, and starts again
"
}

fn compare_with_the_crate(seed: u64) {
    let mut random = Rng::with_seed(seed);
    let rom = rom(&program(&mut random));
    let mut breakpoints = Breakpoints::default();
    breakpoints.executed.extend(random.bool().then(|| 2 * random.u32(0x100..0x280)));
    breakpoints.written.extend(random.bool().then_some(0xFF_8006..0xFF_8007));
    breakpoints.read.extend((random.u8(..4) == 0).then_some(0xFF_8042..0xFF_8043));
    let coverage = random.bool().then(Coverage::default);
    let mut machines = [true, false].map(|on| {
        let mut machine = Machine::new(&rom, &options(|options| options.shortcuts = on)).unwrap();
        machine.set_breakpoints(&breakpoints);
        machine.set_coverage(coverage.clone());
        machine
    });
    for frame in 1..=FRAMES {
        let [fast, plain] = machines.each_mut().map(|machine| {
            let hits: Vec<_> = std::iter::from_fn(|| machine.run_until_hit(None, None)).collect();
            (
                machine.save_snapshot(),
                hits,
                machine.take_events(),
                machine.coverage().map(Coverage::len),
            )
        });
        assert!(fast == plain, "seed {seed} differs in frame {frame}");
    }
}

#[test]
fn random_programs_with_interrupts_and_dma_give_the_crates_state() {
    (0..40).for_each(compare_with_the_crate);
}

#[test]
#[ignore = "takes minutes"]
fn many_more_random_programs_do() {
    (40..4000).for_each(compare_with_the_crate);
}
