//! `mdspiral debug`, with the real GDB and with clients that misbehave.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use crate::sandbox::{Run, Sandbox, assert_contains};

const GAME: &str = include_str!("stray.asm");

fn with_game(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.asm", text);
    sandbox
}

fn line_of(label: &str) -> usize {
    GAME.lines().position(|line| line.starts_with(label)).unwrap() + 1
}

/// All that GDB prints, which is given no file: the symbols come from the server.
fn gdb_at(sandbox: &Sandbox, target: &str, commands: &[&str]) -> Option<String> {
    let mut gdb = mdspiral_needs::program("gdb-multiarch")?;
    gdb.current_dir(sandbox.path("")).args([
        "-batch",
        "-nx",
        "-ex",
        &format!("target remote {target}"),
    ]);
    gdb.args(commands.iter().flat_map(|command| ["-ex", command]));
    let run = Run::of(&mut gdb).with_status(0);
    Some(run.stdout + &run.stderr)
}

fn gdb(sandbox: &Sandbox, arguments: &str, commands: &[&str]) -> Option<String> {
    let target = format!("| '{}' debug {arguments} --gdb -", env!("CARGO_BIN_EXE_mdspiral"));
    gdb_at(sandbox, &target, commands)
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is not next in:\n{text}")).1
    });
}

#[test]
fn a_crash_leads_back_to_the_write_that_caused_it() {
    let commands = ["continue", "watch *(int*)&pointer", "reverse-continue", "p *(short*)&counter"];
    let Some(text) = gdb(&with_game(GAME), "game.asm", &commands) else { return };
    let [start, crash, cause] =
        ["Start", "Use", "Spoil"].map(|it| format!("{it} () at game.asm:{}", line_of(it)));
    assert_in_order(&text, &[&start, "SIGBUS", &crash, "Old value = -32767", &cause, "$1 = 5"]);
    assert_contains(&text, "address error at $FF8001");
}

#[test]
fn the_manuals_walk_leads_from_a_finding_to_its_line_in_another_folder() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("cartridge arena --source src");
    let pressed = "#1,(SwitchIsOn).w\n";
    let act = sandbox.read_text("src/arena/act.asm");
    sandbox.write(
        "src/arena/act.asm",
        act.replace(pressed, &format!("{pressed}\tst\tOBJECT_ID(a1)\n")),
    );
    sandbox.fails_check("explore src/arena.asm --level act --budget 50000 -o out");
    let commands = ["watch -l *(char*)$a0", "reverse-continue"];
    let Some(text) = gdb(&sandbox, "out/finding-1.toml", &commands) else { return };
    assert_in_order(&text, &["TouchSwitch () at", "act.asm:98", "st\tOBJECT_ID(a1)"]);
}

#[test]
fn it_stops_at_lines_and_steps_both_ways() {
    let stop = format!("break game.asm:{} if *(short*)&counter == 7", line_of("Main") + 1);
    let commands = [
        &stop,
        "continue",
        "next",
        "p *(short*)&counter",
        "reverse-stepi",
        "reverse-stepi",
        "delete",
        "break Spoil",
        "reverse-continue",
        "p *(short*)&counter",
        "finish",
        "reverse-continue",
        "reverse-continue",
    ];
    let Some(text) = gdb(&with_game(GAME), "game.asm", &commands) else { return };
    let parts = [
        "Breakpoint 1, ",
        "bsr.w\tCount",
        "cmpi.w\t#300",
        "$1 = 8",
        "rts",
        "bne.s\tDone",
        "Breakpoint 2, Spoil",
        "$2 = 5",
        "cmpi.w\t#300",
        "Breakpoint 2, Spoil",
        "No more reverse-execution history",
    ];
    assert_in_order(&text, &parts);
}

#[test]
fn a_change_alters_the_future_until_it_is_taken_back() {
    let commands = [
        "set *(int*)&pointer = 0xFF8000",
        "set $d3 = 77",
        "break Use",
        "continue",
        "stepi",
        "p $d3",
        "delete",
        "break Spoil",
        "reverse-continue",
        "p $d3",
        "continue",
    ];
    let Some(text) = gdb(&with_game(GAME), "game.asm --frames 20", &commands) else { return };
    assert_in_order(&text, &["1, Use", "bra.s\tMain", "$1 = 77", "2, Spoil", "$2 = 0", "SIGBUS"]);
}

#[test]
fn the_vdp_can_be_watched_and_shown() {
    let sandbox = with_game(GAME);
    let commands = [
        "watch *(short*)0xC2000002",
        "reverse-continue",
        "monitor palettes",
        "monitor vdp",
        "monitor z80",
        "monitor print u16[counter]*2",
        "monitor calls",
        "monitor views",
        "monitor vpd",
    ];
    let Some(text) = gdb(&sandbox, "game.asm --frames 9", &commands) else { return };
    assert_in_order(&text, &["Old value = 8", "New value = 6", "Paint ()"]);
    for part in [
        "0  0000 0006 0000",
        "$8164  display on",
        "the Z80 is held",
        "16 ($10)",
        "from $000",
        "`vdp`?",
    ] {
        assert_contains(&text, part);
    }
    assert!(sandbox.read("views/tiles.png").starts_with(b"\x89PNG"));
}

#[test]
fn kdebug_and_conditions_stop_it() {
    let game = GAME.replace("Spoil:\taddq.l\t#1,(pointer).w", "Spoil:\tmove.w\t#$9D00,$C00004");
    let commands = [
        "continue",
        "p *(short*)&counter",
        "monitor until u16[counter] > 40",
        "continue",
        "p *(short*)&counter",
    ];
    let Some(text) = gdb(&with_game(&game), "game.asm", &commands) else { return };
    assert_in_order(&text, &["SIGTRAP", "Done ()", "$1 = 5", "$2 = 41"]);
}

#[test]
fn a_scenario_opens_at_its_first_failure() {
    let rom_write = GAME.replace("Spoil:\taddq.l\t#1,(pointer).w", "Spoil:\tclr.w\t4");
    for (game, check, place, count) in [
        (GAME, "[[expect]]\nalways = 'frame > 0'", "Use ()", 300),
        (GAME, "[[expect]]\nnever = 'u16[counter] == 17'", "Main ()", 17),
        (&rom_write, "lint = true", "Spoil ()", 5),
    ] {
        let sandbox = with_game(game);
        sandbox.write("it.toml", format!("source = 'game.asm'\nframes = 400\n{check}\n"));
        let Some(text) = gdb(&sandbox, "it.toml", &["p *(short*)&counter"]) else { return };
        assert_in_order(&text, &[place, &format!("$1 = {count}\n")]);
    }
}

fn serve(sandbox: &Sandbox, endpoint: &str) -> Child {
    let mut command = sandbox.command(&format!("debug game.asm --gdb {endpoint}"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn address_of(server: &mut Child) -> String {
    let mut line = String::new();
    BufReader::new(server.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    line.trim().strip_prefix("waiting for GDB on ").unwrap().into()
}

#[test]
fn a_port_is_on_this_machine_only() {
    let sandbox = with_game(GAME);
    assert_contains(&sandbox.refuses("debug game.asm --gdb host:3333"), "a port's number alone");
    let mut server = serve(&sandbox, "0");
    let address = address_of(&mut server);
    let port = address.strip_prefix("127.0.0.1:").unwrap();
    assert_contains(&sandbox.refuses(&format!("debug game.asm --gdb {port}")), "cannot listen");
    match gdb_at(&sandbox, &address, &["break Count", "continue"]) {
        Some(text) => assert_contains(&text, "Breakpoint 1, Count ()"),
        None => drop(TcpStream::connect(address).unwrap()),
    }
    assert_eq!(server.wait().unwrap().code(), Some(0));
}

#[test]
fn ctrl_c_stops_a_running_game_and_a_dropped_connection_ends_the_server() {
    let sandbox = with_game(&GAME.replace("addq.l\t#1,(pointer).w", "nop"));
    let mut server = serve(&sandbox, "0");
    let mut stream = TcpStream::connect(address_of(&mut server)).unwrap();
    let mut exchange = |request: &[u8], reply: &[u8]| {
        let mut received = vec![0; reply.len()];
        stream.write_all(request).and_then(|()| stream.read_exact(&mut received)).unwrap();
        assert_eq!(String::from_utf8_lossy(&received), String::from_utf8_lossy(reply));
    };
    exchange(b"$c#63", b"+");
    exchange(b"\x03", b"$S02#b5");
    exchange(b"+$c#63", b"+");
    drop(stream);
    assert_eq!(server.wait().unwrap().code(), Some(0));
}

#[test]
fn a_malformed_packet_ends_it_with_a_message() {
    let sandbox = with_game(GAME);
    let endless = "$".repeat(20_000);
    for (bytes, status) in [
        ("$g#00", 2),
        ("$mzz,4#c1", 2),
        ("$G00#a7", 2),
        ("hello", 2),
        (&endless, 2),
        ("$m20", 0),
        ("", 0),
    ] {
        let mut server = serve(&sandbox, "-");
        server.stdin.take().unwrap().write_all(bytes.as_bytes()).unwrap();
        let output = server.wait_with_output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{bytes:.20}: {message}");
        assert_eq!(message.contains("cannot be understood"), status == 2, "{message}");
    }
}

#[test]
fn trace_stops_on_a_chip_under_a_condition_and_shows_views() {
    let sandbox = with_game(GAME);
    let run = sandbox.succeeds(
        "trace game.asm --frames 20 --watch sp --watch colour=cram+2:u16 --stop-on-write cram+2:u16 \
         --stop-if 'u16[counter] == 6 && sp < $FFFE00' --show palettes --dump cram,4 --views out",
    );
    assert!(run.stdout.ends_with("\n6,16776704,4\n"), "{}", run.stdout);
    let place = format!("Paint (game.asm:{}) wrote cram+$2", line_of("Paint"));
    assert_in_order(&run.stderr, &["frame 7", &place, "00 00 00 06", "0  0000 0006"]);
    assert_contains(&sandbox.read_text("out/timeline.txt"), "frame 7");
    for (flags, cause) in [
        ("--watch c=cram+128:u8", "only $80 bytes"),
        ("--watch c=cram+127:u16", "no memory"),
        ("--poke '1:u8[vram]=1'", "not written"),
        ("--show tiles", "is a picture"),
        ("--stop-if 'd0 == 0'", "--stop-at"),
    ] {
        assert_contains(&sandbox.refuses(&format!("trace game.asm --frames 1 {flags}")), cause);
    }
}

#[test]
fn a_false_expectation_names_who_wrote_a_chip() {
    let sandbox = with_game(GAME);
    sandbox.write(
        "it.toml",
        "source = 'game.asm'\nframes = 9\n[[expect]]\nnever = 'u16[cram+2] == 4'\n",
    );
    assert_in_order(
        &sandbox.fails_check("test it.toml").stdout,
        &["was 2", "Paint (game.asm:", "-> 4"],
    );
}

#[test]
fn the_report_of_a_failure_has_the_views_of_that_moment() {
    let sandbox = with_game(GAME);
    let check = |condition: &str| {
        let scenario =
            format!("source = 'game.asm'\nframes = 9\n[[expect]]\nnever = '{condition}'");
        sandbox.write("it.toml", scenario);
        sandbox.run("test it.toml --report it.html");
        sandbox.read_text("it.html")
    };
    assert_in_order(&check("u16[cram+2] == 4"), &["The four palettes", "<img", "0  0000 0004"]);
    assert!(!check("frame == 0").contains("The four palettes"));
}
