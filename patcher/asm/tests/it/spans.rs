//! What messages underline.

use mdspiral_asm::Dialect::{self, As, Asm68k};

/// The lines that the one report shows, with what is underlined put in `[]`.
fn underlined(dialect: Dialect, source: &str) -> Vec<String> {
    let result = crate::assemble(source, &crate::options(dialect));
    let reports = result.as_ref().map_or_else(|errors| errors, |it| it.warnings());
    assert_eq!(reports.iter().count(), 1, "{reports}");
    let text = reports.to_string();
    let lines: Vec<_> = text.lines().filter_map(|line| Some(line.split_once("| ")?.1)).collect();
    let mark = |pair: &[&str]| {
        let (start, end) = (pair[1].find(['^', '-']).unwrap(), pair[1].len());
        format!("{}[{}]{}", &pair[0][..start], &pair[0][start..end], &pair[0][end..])
    };
    lines.chunks(2).map(mark).collect()
}

#[test]
fn a_message_points_at_its_operand_though_the_text_occurs_before() {
    for (dialect, line) in [
        (Asm68k, " dc.b 300/2,[300]"),
        (Asm68k, " dc.b 1/1,1+[1/0]+1"),
        (Asm68k, " dc.b strlen(\"x\"),[x]"),
        (Asm68k, " lea (a0),[(a0)]"),
        (Asm68k, " move.b #1,1([d1],d1)"),
        (Asm68k, " [moveq.b] #1,d0"),
        (Asm68k, " move.w 1+0(a0),[1]"),
        (Asm68k, " cnop 0,[0]"),
        (Asm68k, " opt ae-,[ae]"),
        (As, " dc.b \"\\{1}\\{[z]}\""),
    ] {
        assert_eq!(underlined(dialect, &line.replace(['[', ']'], "")), [line]);
    }
    assert_eq!(underlined(As, " cpu z80\n ld (ix+30),300"), [" ld (ix+30),[300]"]);
    assert_eq!(underlined(As, " cpu z80\n ld (ix+200),20"), [" ld [(ix+200)],20"]);
}

#[test]
fn in_a_macro_it_points_at_the_parameter_and_shows_the_expansion() {
    let lines = underlined(Asm68k, "put macro\n dc.\\0 \\1,\\2,\\1\n endm\n put.b 300/2,300");
    assert_eq!(lines, [" dc.\\0 \\1,[\\2],\\1", " dc.b 300/2,[300],300/2", " [put].b 300/2,300"]);
    let lines = underlined(As, "put macro a\n dc.b a,1+gone\n endm\n put 10+20");
    assert_eq!(lines, [" dc.b a,1+[gone]", " [put] 10+20"]);
}

#[test]
fn a_fault_in_a_function_or_an_alias_points_at_its_use() {
    let lines = underlined(As, "f function x,1/x\n dc.b f(1),f(0)");
    assert_eq!(lines, [" dc.b f(1),[f](0)"]);
    let lines = underlined(Asm68k, "count equr d0\n lea (a0),count");
    assert_eq!(lines[0], " lea (a0),[count]");
}
