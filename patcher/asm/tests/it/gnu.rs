//! Every combination of instruction, size and addressing mode, legal or not, against GNU as.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use mdspiral_asm::assemble_text;

const AS: &str = "m68k-linux-gnu-as";
const OBJCOPY: &str = "m68k-linux-gnu-objcopy";
/// Each instruction starts a slot of its own.
const SLOT_BYTES: usize = 16;
/// Fewer lines than the errors that one run reports.
const BATCH: usize = 900;

const NO_OPERAND: &str = "illegal nop reset rte rtr rts trapv";
const ONE_OPERAND: &str = "asl asr lsl lsr rol ror roxl roxr clr ext jmp jsr nbcd neg negx not pea stop swap tas trap tst unlk";
const TWO_OPERANDS: &str = "abcd add adda addi addq addx and andi asl asr bchg bclr bset btst chk cmp cmpa cmpi cmpm \
    divs divu eor eori exg lea link lsl lsr move movea movem movep moveq muls mulu or ori rol ror roxl roxr sbcd sub \
    suba subi subq subx";
const SHIFTS: &str = "asl asr lsl lsr rol ror roxl roxr";
const CONDITIONS: &str = "hi ls cc hs cs lo ne eq vc vs pl mi ge lt gt le";
/// `@` is the line's own label.
const OPERANDS: &str = "d3 a5 (a1) (a2)+ -(a6) -18(a4) 52(a3,d6.w) -2(sp,a1.l) (0x1234).w (0x123456).l @(pc) \
    @(pc,d1.l) #5 #200 d1-d3/a2 sr ccr usp";

#[derive(Debug)]
struct Line {
    name: String,
    size: &'static str,
    operands: Vec<&'static str>,
}

type Code = Option<Vec<u8>>;

fn combinations() -> Vec<Line> {
    let mut lines = Vec::new();
    let mut add = |name: &str, sizes: &[&'static str], operands: &[&'static str]| {
        lines.extend(sizes.iter().map(|&size| Line {
            name: name.into(),
            size,
            operands: operands.into(),
        }));
    };
    let sizes = ["", ".b", ".w", ".l"];
    let conditional = |stem: &str, more: &str| {
        CONDITIONS
            .split(' ')
            .chain(more.split(' '))
            .map(|condition| format!("{stem}{condition}"))
            .collect::<Vec<_>>()
    };
    NO_OPERAND.split(' ').for_each(|name| add(name, &sizes, &[]));
    conditional("b", "ra sr").iter().for_each(|name| add(name, &["", ".s", ".b", ".w"], &["@"]));
    conditional("db", "t f ra").iter().for_each(|name| add(name, &[""], &["d2", "@"]));
    for first in OPERANDS.split(' ') {
        ONE_OPERAND.split(' ').for_each(|name| add(name, &sizes, &[first]));
        conditional("s", "t f").iter().for_each(|name| add(name, &sizes[..2], &[first]));
        for second in OPERANDS.split(' ') {
            TWO_OPERANDS.split(' ').for_each(|name| add(name, &sizes, &[first, second]));
        }
    }
    lines
}

/// One line of text for each line, with a blank one for those that are left out.
fn source(lines: &[Line], left_out: &BTreeSet<usize>, alignment: &str) -> String {
    let text = |(index, line): (usize, &Line)| match left_out.contains(&index) {
        true => String::new(),
        false => format!("@: {}{} {}", line.name, line.size, line.operands.join(","))
            .replace('@', &format!("L{index}")),
    };
    lines.iter().enumerate().map(|line| format!("{}\n{alignment}\n", text(line))).collect()
}

fn line_index(line_number: usize) -> usize {
    (line_number - 1) / 2
}

fn slots(image: &[u8], count: usize, refused: &BTreeSet<usize>) -> Vec<Code> {
    let mut slots = image.chunks(SLOT_BYTES);
    (0..count)
        .map(|index| (!refused.contains(&index)).then(|| slots.next().unwrap().to_vec()))
        .collect()
}

fn ours(lines: &[Line]) -> Vec<Code> {
    let assemble =
        |left_out| assemble_text(&source(lines, left_out, &format!(" cnop 0,{SLOT_BYTES}")));
    let (none, mut refused) = (BTreeSet::new(), BTreeSet::new());
    if let Err(errors) = assemble(&none) {
        refused.extend(errors.iter().map(|error| line_index(error.place().unwrap().line as usize)));
    }
    slots(assemble(&refused).unwrap().image(), lines.len(), &refused)
}

fn theirs(lines: &[Line], folder: &Path) -> Vec<Code> {
    let mut refused = BTreeSet::new();
    // Some errors show only once the others are gone.
    loop {
        fs::write(folder.join("a.s"), source(lines, &refused, &format!(" .balign {SLOT_BYTES},0")))
            .unwrap();
        let run = Command::new(AS)
            .args(["-m68000", "--register-prefix-optional", "a.s"])
            .current_dir(folder)
            .output()
            .unwrap();
        if run.status.success() {
            break;
        }
        let (report, known) = (String::from_utf8_lossy(&run.stderr), refused.len());
        let errors = report.lines().filter(|line| line.contains("Error"));
        refused
            .extend(errors.filter_map(|line| line.split(':').nth(1)?.parse().ok()).map(line_index));
        assert!(refused.len() > known, "{report}");
    }
    assert!(
        Command::new(OBJCOPY)
            .args(["-O", "binary", "a.out", "a.bin"])
            .current_dir(folder)
            .status()
            .unwrap()
            .success()
    );
    slots(&fs::read(folder.join("a.bin")).unwrap(), lines.len(), &refused)
}

/// The deliberate differences, as the manual lists them.
fn excuse(line: &Line, ours: &Code, theirs: &Code) -> Option<&'static str> {
    let (name, operands) = (line.name.as_str(), &line.operands[..]);
    let has_mask = operands.iter().any(|operand| operand.starts_with('#'));
    Some(match (ours.is_some(), theirs.is_some(), name, line.size, operands) {
        (true, true, "add" | "sub", _, ["#5", _]) | (true, true, "move", ".l", ["#5", "d3"]) => {
            "GNU picks quick forms"
        }
        (true, false, "dblo" | "shs" | "slo", ..) => "we know more synonyms",
        (true, false, _, _, ["d3"]) if SHIFTS.split(' ').any(|shift| shift == name) => {
            "we shift once without a count"
        }
        (true, false, "abcd", ".b", _) | (true, false, "exg", ".l", _) => "we take an implied size",
        (true, false, _, ".b" | ".w", [_, "ccr"]) => "we take either size with ccr",
        (true, false, "addi" | "subi" | "cmpi", _, [_, "a5"]) if has_mask => {
            "we read addi to an address register as adda"
        }
        (true, false, "moveq", _, ["#200", _]) => "we take an unsigned byte in moveq",
        (false, true, "jmp" | "jsr", ".l", _) => "GNU takes a meaningless size",
        (false, true, "btst" | "bset" | "bclr" | "bchg", size @ (".b" | ".l"), [_, target])
            if (size == ".b") == (*target == "d3") =>
        {
            "GNU takes a size that the bit's place does not have"
        }
        (false, true, "movem", ..) if has_mask => "GNU takes a mask for a register list",
        (false, true, "sub" | "subq", ".b", ["#5", "a5"]) | (false, true, "trap", _, ["#200"]) => {
            "GNU lets an illegal operand pass"
        }
        _ => return None,
    })
}

#[test]
fn encodings_are_those_of_gnu_as() {
    if mdspiral_needs::program(AS).is_none() {
        return;
    }
    let (lines, folder) = (combinations(), tempfile::tempdir().unwrap());
    let codes = lines.chunks(BATCH).flat_map(ours).zip(theirs(&lines, folder.path()));
    let (mut equal, mut excused, mut different) = (0, BTreeMap::new(), Vec::new());
    for (line, (ours, theirs)) in lines.iter().zip(codes) {
        match excuse(line, &ours, &theirs) {
            _ if ours == theirs => equal += usize::from(ours.is_some()),
            Some(reason) => *excused.entry(reason).or_insert(0) += 1,
            None => different.push(format!("{line:?}: {ours:02X?}, but GNU {theirs:02X?}")),
        }
    }
    println!("{} combinations, {equal} legal and equal, {excused:#?}", lines.len());
    assert!(different.is_empty(), "{}", different.join("\n"));
    assert!(equal > 3000, "only {equal} combinations were legal");
}
