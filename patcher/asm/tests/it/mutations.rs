//! No source, however damaged, makes the assembler or its error display panic.

use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::cases;

/// Pieces that steer the parser, or lie at the edge of a range.
const PIECES: &str = "\\ \" ' ( ) { } [ ] < > , . : ; @ # $ % * + - / = ! ~ & | ^ ? \n \t \u{E9} \u{1B} \\@ \\1 \\# \\{ \
    -1 0 $80000000 $7FFFFFFFFFFFFFFF $8000000000000000 1.5e300 << d0 a7 pc (ix .w .l endm endif else macro";

#[derive(Clone, Debug)]
enum Mutation {
    Insert(Index, &'static str),
    Delete(Index, usize),
    Overwrite(Index, u8),
    Copy(Index, usize, Index),
    /// Puts a piece in place of a word, which keeps more lines nearly right.
    ReplaceWord(Index, &'static str),
}

fn mutation() -> impl Strategy<Value = Mutation> {
    let (place, piece) = (any::<Index>, || select(PIECES.split(' ').collect::<Vec<_>>()));
    prop_oneof![
        (place(), piece()).prop_map(|(at, piece)| Mutation::Insert(at, piece)),
        (place(), piece()).prop_map(|(at, piece)| Mutation::ReplaceWord(at, piece)),
        (place(), 1..12usize).prop_map(|(at, length)| Mutation::Delete(at, length)),
        (place(), 1..=u8::MAX).prop_map(|(at, byte)| Mutation::Overwrite(at, byte)),
        (place(), 1..40usize, place())
            .prop_map(|(from, length, to)| Mutation::Copy(from, length, to)),
    ]
}

fn apply(mutation: &Mutation, source: &mut Vec<u8>) {
    let span = |at: &Index, length: usize| {
        let start = at.index(source.len() + 1);
        start..source.len().min(start + length)
    };
    let (range, bytes) = match mutation {
        Mutation::Insert(at, piece) => (span(at, 0), piece.as_bytes().to_vec()),
        Mutation::Delete(at, length) => (span(at, *length), Vec::new()),
        Mutation::Overwrite(at, byte) => (span(at, 1), vec![*byte]),
        Mutation::Copy(from, length, to) => (span(to, 0), source[span(from, *length)].to_vec()),
        Mutation::ReplaceWord(at, piece) => {
            let (before, after) = source.split_at(span(at, 0).start);
            let in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'$';
            let start = before.len() - before.iter().rev().take_while(in_word).count();
            (
                start..before.len() + after.iter().take_while(in_word).count(),
                piece.as_bytes().to_vec(),
            )
        }
    };
    source.splice(range, bytes);
}

#[test]
fn mutated_sources_never_panic() {
    let code = |line: &str| format!("{}\n", line.split(';').next().unwrap().trim_end());
    let read = |(path, dialect)| {
        (fs::read_to_string(path).unwrap().lines().map(code).collect::<String>(), dialect)
    };
    let sources: Vec<_> = cases::all().into_iter().map(read).collect();
    let config =
        Config { rng_seed: RngSeed::Fixed(68000), failure_persistence: None, ..Config::default() };
    let strategy = (select(sources), prop::collection::vec(mutation(), 1..12));
    let outcome = TestRunner::new(Config { cases: config.cases * 2, ..config }).run(
        &strategy,
        |((source, dialect), mutations)| {
            let (mut source, mut options) = (source.into_bytes(), crate::options(dialect));
            mutations.iter().for_each(|mutation| apply(mutation, &mut source));
            options.listing = Some(mdspiral_asm::Listing::WithMacros);
            if let Err(errors) = crate::assemble(&source, &options) {
                let text = errors.to_string();
                prop_assert!(text.contains("error: ") && !text.contains('\u{1B}'), "{text}");
            }
            Ok(())
        },
    );
    outcome.unwrap();
}
