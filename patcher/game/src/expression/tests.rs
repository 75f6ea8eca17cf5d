use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

/// Every term is 6.
fn value(text: &str) -> Option<i64> {
    Formula::parse(text).unwrap().evaluate(&|_| Some(6))
}

#[test]
fn operators_bind_as_documented() {
    for (text, expected) in [
        ("1 + 2 * 3", 7),
        ("10 - 3 - 2", 5),
        ("1 << 2 + 1", 8),
        ("lag & 2 != 0", 1),
        ("1 | 2 ^ 3 & 1", 3),
        ("1 || 0 && 0", 1),
        ("-7 / 2 + -7 % 2", -4),
        ("-7 >> 1", -4),
        ("!lag + ~0", -1),
        ("abs(-$10) + MIN(lag, 0x2) + max(lag, 2)", 24),
        ("(1 < 2) == (4 >= 4)", 1),
    ] {
        assert_eq!(value(text), Some(expected), "{text}");
    }
}

#[test]
fn a_guard_keeps_a_division_by_zero_from_counting() {
    assert_eq!(value("1 / (lag - 6)"), None);
    assert_eq!(value("lag == 6 || 1 / (lag - 6)"), Some(1));
    assert_eq!(value("1 << 63"), None);
}

#[test]
fn terms_keep_their_text_and_are_listed_once() {
    let formula = Formula::parse("nearest( badnik ).x - x < u8[a + 1] * prev(count($40)) + x");
    let formula = formula.unwrap();
    let texts: Vec<&str> = formula.operands().iter().map(|term| term.text.as_str()).collect();
    assert_eq!(texts, ["nearest(badnik).x", "x", "u8[a+1]", "prev(count($40))"]);
}

#[test]
fn a_constant_has_only_names() {
    let constant = |text| Formula::parse(text).unwrap().constant(|_| Ok::<_, Cause>(64));
    assert_eq!(constant("size * 2 + 8"), Ok(136));
    assert_eq!(constant("u8[size]").unwrap_err(), "`u8[size]` is not known before the game runs");
    assert_eq!(constant("1 / 0").unwrap_err(), UNDEFINED);
}

#[test]
fn mistakes_are_named() {
    let deep = "(".repeat(100_000);
    for (text, cause) in [
        ("", "expected a number or a name at the end"),
        ("lag = 1", "write `==` to compare"),
        ("1 < lag < 5", "comparisons cannot be chained"),
        ("lag and 1", "expected an operator such as && or +, but found `and`"),
        ("abs(1", "expected `)` at the end"),
        ("sin(1)", "unknown function `sin`; did you mean `min`?"),
        ("1.5", "`1.5` is not a number"),
        ("count()", "expected a kind of object"),
        ("nearest(ring) < 3", "expected a field, as in nearest(badnik).x, but found `<`"),
        ("#1", "`#` has no meaning here"),
        (&deep, "longer than the limit of 500"),
    ] {
        let found = Formula::parse(text).unwrap_err();
        assert!(found.contains(cause), "{text:.16}: {found}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

    #[test]
    fn no_text_panics(text in r"(lag|u8\[|min\(|nearest\(|[-+*/%<>&|^~!(),.$é 019\]]|<<|63){0,12}") {
        if let Ok(formula) = Formula::parse(&text) {
            formula.evaluate(&|_| Some(i64::MIN));
        }
    }
}
