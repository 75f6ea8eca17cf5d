use crate::sandbox::{Sandbox, assert_contains};

const CLEAN: &str = "tick,x,x_vel\n1,5242880,0\n2,5245952,-1801\n3,5252096,1524\n";

fn sandbox_with(other: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", CLEAN);
    sandbox.write("b.csv", other);
    sandbox
}

fn ramp(change: impl Fn(i64) -> i64) -> String {
    let rows = (1..=20).map(|tick| format!("{tick},{},{}\n", tick << 16, 256 + change(tick)));
    format!("tick,x,x_vel\n{}", rows.collect::<String>())
}

#[test]
fn a_trace_that_was_saved_again_is_equal() {
    let utf16 = format!("\u{FEFF}{}", CLEAN.replace(',', "\t"));
    let variants: [Vec<u8>; 8] = [
        format!("\u{FEFF}{}", CLEAN.replace('\n', "\r\n")).into(),
        CLEAN.replace('\n', "\r").into(),
        format!("sep=;\n{}", CLEAN.replace(',', ";")).into(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("Homing, second try,,\n,,\n{}\n,,\n", CLEAN.replace('\n', ",\n\n")).into(),
        "\"Tick\", \"X\",X Vel\n1.0,\"5,242,880\",0\n2.0,5245952,\"-1,801\"\n3,5252096,1524".into(),
        ",x_vel,tick,x\n0,0,1,5242880\n1,-1801,2,5245952\n2,1524,3,5252096\n".into(),
        "tick,x,x_vel\n3,5252096,1524\n1,5242880,0\n2,5245952,-1801\n".into(),
    ];
    for variant in variants {
        let run = sandbox_with(variant).succeeds("compare a.csv b.csv");
        assert_eq!(run.stdout.to_lowercase(), "equal: 3 rows of x, x_vel\n");
    }
}

#[test]
fn the_first_difference_is_shown_with_its_neighbours() {
    let sandbox = sandbox_with(ramp(|tick| if (9..=10).contains(&tick) { 16 } else { 0 }));
    sandbox.write("a.csv", ramp(|_| 0));
    insta::assert_snapshot!(sandbox.fails_check("compare a.csv b.csv").stdout);
    sandbox.fails_check("compare a.csv b.csv --tolerance x_vel=15");
    sandbox.succeeds("compare a.csv b.csv --tolerance x_vel=16");
}

#[test]
fn missing_rows_are_a_difference_on_either_side() {
    let sandbox = sandbox_with(CLEAN.replace("3,5252096,1524\n", ""));
    assert_contains(&sandbox.fails_check("compare a.csv b.csv").stdout, "actual trace has no such");
    assert_contains(&sandbox.fails_check("compare b.csv a.csv").stdout, "difference at tick 3");
}

#[test]
fn a_column_that_the_actual_trace_lacks_is_a_difference_unless_fewer_are_asked_for() {
    let sandbox = sandbox_with("tick,buttons,x_vel\n1,,0\n2,Right+A,-1801\n3,A,1524\n");
    let reports = [
        sandbox.succeeds("compare b.csv a.csv").stdout,
        sandbox.fails_check("compare a.csv b.csv").stdout,
        sandbox.succeeds("compare a.csv b.csv --columns x_vel").stdout,
        sandbox.refuses("compare a.csv b.csv --columns xvel"),
    ];
    insta::assert_snapshot!(reports.join("\n"));
}

#[test]
fn files_that_cannot_be_compared_are_refused() {
    let files = [
        "",
        "tick,rings\n1,0\n",
        "frame,x\n1,0\n",
        "tick,x,X\n1,0,0\n",
        "tick,x\n1,0\n1,0\n",
        "tick,x\n1,#REF!\n",
        "title\ntick,x\n1,0\n2,5.25E+06\n",
        "tick,x\n1,0\n2\n",
        "tick,x\n1,5,242,880\n",
        "tick,x\n1,0\n2,\x1B[2J\n",
    ];
    let mut messages = files.map(|file| sandbox_with(file).refuses("compare a.csv b.csv")).concat();
    messages += &sandbox_with(CLEAN).refuses("compare a.csv b.csv --tolerance xvel=1");
    messages += &sandbox_with("tick,x\n").refuses("compare b.csv b.csv");
    insta::assert_snapshot!(messages);
}

#[test]
fn a_bad_cell_is_named_by_its_line_whatever_ends_the_lines() {
    let sandbox = Sandbox::new();
    for text in ["Title\ntick,x\n1,2\n\n2,?\n3,4\n", "tick,x\n1,2\n2,2\n3,2\n4,?"] {
        for ending in ["\n", "\r\n"] {
            sandbox.write("a.csv", text.replace('\n', ending));
            assert_contains(&sandbox.refuses("compare a.csv a.csv"), "a.csv: line 5, column `x`");
        }
    }
}
