//! Finding the word that a misspelt one was meant to be.

use crate::encode::z80;
use crate::environment::Environment;
use crate::operations::Operations;
use crate::problem::Vocabulary;
use crate::source::block_keywords;
use crate::syntax::is_name;

pub(crate) fn closest(
    word: &str,
    vocabulary: Vocabulary,
    env: &Environment,
    operations: &Operations,
) -> Option<String> {
    match vocabulary {
        Vocabulary::Symbols => {
            closest_of(word, env.names.table.public_definitions().map(|it| it.0))
        }
        Vocabulary::Z80Operations => closest_of(word, z80::mnemonics()),
        Vocabulary::Operations => {
            let built_in = operations.names().chain(block_keywords(env.dialect));
            closest_of(
                word,
                built_in.map(|it| -> &str { it }).chain(env.macros.values().map(|it| &*it.name)),
            )
        }
    }
}

fn closest_of<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<String> {
    let (wanted, is_local) = (word.to_ascii_lowercase(), word.starts_with(['.', '@']));
    let tolerance = (word.len() / 3).clamp(1, 3);
    let scored = candidates.filter(|it| is_name(it)).filter_map(|full| {
        let short = if is_local { &full[full.rfind(['.', '@'])?..] } else { full };
        // The same local name under another label can be reached by its full name.
        let offered = if short == word { full } else { short };
        let is_near = short.len().abs_diff(word.len()) <= tolerance && offered != word;
        is_near.then(|| (strsim::osa_distance(&wanted, &short.to_ascii_lowercase()), offered))
    });
    scored.min().filter(|&(distance, _)| distance <= tolerance).map(|(_, name)| name.to_owned())
}
