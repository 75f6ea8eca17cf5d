use crate::sandbox::{Sandbox, assert_contains};

#[test]
fn the_demo_passes_and_its_files_are_what_the_commands_give() {
    let sandbox = Sandbox::new();
    let run = sandbox.succeeds("demo");
    assert_eq!(
        run.stdout.lines().filter(|line| line.ends_with(" ok")).count(),
        7,
        "{}",
        run.stdout
    );
    assert_contains(&run.stderr, "index.html");

    let page = sandbox.read_text("demo/index.html");
    assert_contains(&page, "<svg");
    assert!(!page.contains("src=\"http") && !page.contains("href=\"http"), "it is self-contained");

    sandbox.succeeds("patch demo/arena.bin --mod spiral -o mine.bin");
    assert!(sandbox.read("mine.bin") == sandbox.read("demo/spiral.bin"));
    sandbox
        .succeeds("trace mine.bin --ticks 140 --input \"1-50:Right 51-60:A 64-140:A\" -o mine.csv");
    sandbox.succeeds("compare demo/spiral.csv mine.csv");
    sandbox.fails_check("compare demo/direct.csv mine.csv");

    sandbox.succeeds("test demo/explored/goal.toml");
    assert_contains(&sandbox.fails_check("test demo/explored/finding-1.toml").stdout, "bonus.asm");
}

#[test]
fn a_file_in_the_folders_place_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("taken", "");
    assert_contains(&sandbox.refuses("demo --out taken"), "cannot create the folder taken");
}

#[test]
fn only_an_earlier_demos_files_are_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("index.html", "mine");
    assert_contains(&sandbox.refuses("demo -o ."), "index.html already exists");
    sandbox.write("index.html", "<h1>Patch it, run it, check the trace</h1>");
    sandbox.succeeds("demo -o .");
}
