//! Suggestions for names that are misspelt.

/// The one of `known` that `name` is probably a misspelling of.
pub fn most_similar<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    const LEAST_SIMILARITY: f64 = 0.66;
    let name = name.to_lowercase();
    known
        .map(|other| (strsim::normalized_damerau_levenshtein(&name, &other.to_lowercase()), other))
        .filter(|(similarity, _)| *similarity >= LEAST_SIMILARITY)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, other)| other.to_owned())
}
