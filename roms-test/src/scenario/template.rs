//! Filling in a sweep's `{expressions}` and a path's `${VARIABLES}`.

use mdspiral_game::expression::Formula;
use mdspiral_game::syntax::{Cause, unknown};

/// The names of `[vary]`, with their values in one combination.
#[derive(Clone, Debug, Default)]
pub(super) struct Varied<'a>(pub(super) Vec<(&'a str, String)>);

impl Varied<'_> {
    /// Replaces each `{expression}`. `{{` and `}}` stand for braces.
    pub(super) fn fill(&self, text: &str) -> Result<String, Cause> {
        let mut filled = String::new();
        let mut rest = text;
        while let Some(brace) = rest.find(['{', '}']) {
            let (before, from_brace) = rest.split_at(brace);
            filled += before;
            rest = if from_brace.starts_with("{{") || from_brace.starts_with("}}") {
                filled += &from_brace[..1];
                &from_brace[2..]
            } else {
                let inside = from_brace.strip_prefix('{').and_then(|it| it.split_once('}'));
                let (expression, after) = inside.ok_or("a brace has no partner")?;
                filled +=
                    &self.evaluate(expression).map_err(|e| format!("`{{{expression}}}`: {e}"))?;
                after
            };
        }
        Ok(filled + rest)
    }

    /// As [`Self::fill`], and replaces each `${NAME}` too. `Ok(Err(..))` is a name without a value.
    pub(super) fn fill_path(
        &self,
        text: &str,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Result<Result<String, String>, Cause> {
        // A scenario that was written on Windows must still run in CI.
        let literal = |text: &str| self.fill(&text.replace('\\', "/"));
        let mut pieces = text.split("${");
        let mut filled = literal(pieces.next().unwrap_or_default())?;
        for piece in pieces {
            let (name, after) = piece.split_once('}').ok_or("`${` has no closing brace")?;
            let Some(value) = variable(name) else { return Ok(Err(name.into())) };
            filled += &(value + &literal(after)?);
        }
        Ok(Ok(filled))
    }

    fn evaluate(&self, expression: &str) -> Result<String, Cause> {
        match self.get(expression.trim()) {
            Some(value) => Ok(value.into()),
            None => Ok(Formula::parse(expression)?.constant(|name| self.number(name))?.to_string()),
        }
    }

    fn number(&self, name: &str) -> Result<i64, Cause> {
        let names = self.0.iter().map(|(name, _)| *name);
        let value = self.get(name).ok_or_else(|| unknown("[vary] name", name, names))?;
        value.parse().map_err(|_| format!("`{name}` is `{value}`, which is no number"))
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(other, _)| *other == name).map(|(_, value)| value.as_str())
    }
}

/// The words inside a text's `{braces}`, among which are the `[vary]` names that it uses.
pub(crate) fn varied_names(text: &str) -> Vec<String> {
    let text = text.replace("{{", "").replace("${", "");
    let expressions = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let is_separator = |it: char| !it.is_ascii_alphanumeric() && it != '_';
    expressions.flat_map(|expression| expression.split(is_separator)).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn varied() -> Varied<'static> {
        Varied(vec![("jump", "230".into()), ("kind", "spiral".into())])
    }

    #[test]
    fn braces_take_names_and_arithmetic() {
        assert_eq!(varied().fill("68-{jump-1}:A { kind } {{x}}").unwrap(), "68-229:A spiral {x}");
        for text in ["{jump", "jump}", "{kind+1}", "{jmup}", "{}"] {
            assert!(varied().fill(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_variables_value_is_taken_as_it_is() {
        let variable = |name: &str| (name == "ROMS").then(|| r"C:\{a}".to_owned());
        assert_eq!(
            varied().fill_path(r"${ROMS}\{kind}.bin", variable),
            Ok(Ok(r"C:\{a}/spiral.bin".into()))
        );
        assert_eq!(varied().fill_path("${OTHER}", variable), Ok(Err("OTHER".into())));
    }
}
