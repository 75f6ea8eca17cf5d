//! Sources that would never end. They are no case files, as mutating them would only be slow.

use mdspiral_asm::Dialect::{self, As, Asm68k};

fn assert_stops(dialect: Dialect, source: &str, limit: &str) {
    let errors = crate::assemble(source, &crate::options(dialect)).unwrap_err().to_string();
    assert!(errors.contains(limit), "{errors}");
    assert!(errors.lines().count() < 80, "{errors}");
}

#[test]
fn recursion() {
    assert_stops(
        Asm68k,
        "again macro\n again\n again\n endm\n again",
        "nest past the limit of 200",
    );
    assert_stops(Asm68k, " include main.asm", "nest past the limit of 200");
    assert_stops(Asm68k, "x equs \"x+1\"\ny equ x", "nests past the limit of 100");
    assert_stops(As, "f function x,f(x)+f(x)\n dc.b f(1)", "nests past the limit of 100");
    assert_stops(Asm68k, &format!(" dc.b {}1", "(-".repeat(50_000)), "nests past the limit of 100");
}

/// Each source is made for a count, and is allowed up to exactly its limit.
#[test]
fn every_limit_is_as_stated() {
    let around =
        |open: &str, close: &str, n| format!(" dc.l {}1{}", open.repeat(n), close.repeat(n));
    type Source<'a> = &'a dyn Fn(usize) -> String;
    let sources: [(Dialect, usize, Source); 9] = [
        (Asm68k, 100, &|n| around("(", ")", n)),
        (Asm68k, 100, &|n| around("~", "", n)),
        (As, 100, &|n| around("abs(", ")", n)),
        (As, 100, &|n| {
            let chain: String =
                (1..n).map(|it| format!("f{it} function x,f{}(x)\n", it + 1)).collect();
            format!("{chain}f{n} function x,x\n dc.b f1(1)")
        }),
        (Asm68k, 200, &|n| {
            format!("down macro\nn = n-1\n if n\n down\n endc\n endm\nn = {n}\n down")
        }),
        (Asm68k, 100_000, &|n| format!("n = 0\n while n<{n}\nn = n+1\n endw")),
        (Asm68k, 100_000, &|n| format!("n = 0\n do\nn = n+1\n until n={n}")),
        (Asm68k, 256, &|n| (0..n).map(|it| format!(" section s{it}\n")).collect()),
        (Asm68k, 32 << 20, &|n| format!(" org {}\n dc.b 0", n - 1)),
    ];
    for (index, (dialect, limit, source)) in sources.into_iter().enumerate() {
        let at_limit = crate::assemble(source(limit), &crate::options(dialect));
        assert!(at_limit.is_ok(), "{index}: {at_limit:?}");
        assert_stops(dialect, &source(limit + 1), "limit of");
    }
}

#[test]
fn endless_loop() {
    assert_stops(Asm68k, " while 1\n endw", "limit of 100000 rounds");
    assert_stops(Asm68k, " do\n until 0", "limit of 100000 rounds");
    assert_stops(Asm68k, " rept $7FFFFFFF\n endr", "limit of 4 million lines");
}

#[test]
fn runaway_output() {
    assert_stops(Asm68k, " dcb.l $7FFFFFFF,0", "limit of 32 MiB");
    assert_stops(Asm68k, " while 1\n ds.b $100000\n endw", "limit of 32 MiB");
    assert_stops(Asm68k, " while 1\n org 0\n ds.b $100000\n endw", "limit of 32 MiB");
    assert_stops(Asm68k, " org $FFFF0000\n dc.b 0", "limit of 32 MiB");
}

#[test]
fn runaway_text() {
    assert_stops(Asm68k, "s equs \"ab\"\n while 1\ns equs \"\\s\\\\s\"\n endw", "limit of 1 MiB");
    assert_stops(As, "s := \"ab\"\n while 1\ns := s+s\n endm", "limit of 1 MiB");
    assert_stops(As, "m macro x\n m x x\n endm\n m 1", "limit of 1 MiB");
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let errors = mdspiral_asm::assemble_text(&" nip\n".repeat(5000)).unwrap_err();
    assert_eq!(errors.error_count(), 1000);
    assert!(errors.to_string().ends_with("only the first 1000 errors are looked at"));
    let all = mdspiral_asm::assemble_text(&" nip\n".repeat(1000)).unwrap_err();
    assert!(!all.to_string().contains("only the first"));
}
