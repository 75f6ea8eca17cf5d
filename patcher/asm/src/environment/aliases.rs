//! Replacing the names that `equr`, `reg` and `equs` gave to registers and other operands.

use std::borrow::Cow;
use std::rc::Rc;

use smallvec::SmallVec;

use super::{Environment, Key};
use crate::dialect::Dialect;
use crate::problem::Outcome;
use crate::syntax::{
    Editor, Keyword, Statement, name_length, split_operands, symbol_length, unquoted,
};
use crate::token::Token;

/// A statement's operands as they were written, each with its text after replacement if it has one.
pub(crate) struct ResolvedOperands<'a> {
    operands: SmallVec<[(Token<'a>, Option<String>); 2]>,
    dialect: Dialect,
}

impl ResolvedOperands<'_> {
    /// An alias may stand for several operands, which then all point at it.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Token<'_>> {
        self.operands.iter().flat_map(|(written, replaced)| {
            let replaced = replaced.as_deref().map(|text| written.standing_for(text));
            let several = replaced.map(|token| split_operands(token, self.dialect));
            let unchanged = replaced.is_none().then_some(*written);
            unchanged.into_iter().chain(several.into_iter().flatten())
        })
    }
}

impl Environment<'_> {
    pub(crate) fn define_alias(&mut self, name: &str, text: Rc<str>) {
        let ignores_case = self.definitions_ignore_case();
        self.aliases.insert(Key::new(self.names.full_name(name), ignores_case), text);
    }

    pub(super) fn remove_alias(&mut self, name: &str) {
        let ignores_case = self.definitions_ignore_case();
        self.aliases.remove(Key::new(self.names.full_name(name), ignores_case));
    }

    fn alias(&mut self, name: &str) -> Option<Rc<str>> {
        let ignores_case = self.definitions_ignore_case();
        self.aliases.get(Key::new(self.names.full_name(name), ignores_case))
    }

    pub(crate) fn operands<'t>(
        &mut self,
        statement: &Statement<'t>,
    ) -> Outcome<ResolvedOperands<'t>> {
        let mut operands = SmallVec::new();
        for written in statement.split() {
            let replaced = match self.replace_aliases(&written)? {
                Cow::Borrowed(_) => None,
                Cow::Owned(text) => Some(text),
            };
            operands.push((written, replaced));
        }
        Ok(ResolvedOperands { operands, dialect: self.dialect })
    }

    pub(crate) fn replace_aliases<'t>(&mut self, text: &'t str) -> Outcome<Cow<'t, str>> {
        if self.aliases.is_empty() {
            return Ok(text.into());
        }
        let (mut editor, mut next) = (Editor::new(text), 0);
        for (position, byte) in unquoted(text, self.dialect) {
            if position < next || !byte.is_ascii() {
                continue;
            }
            let rest = &text[position..];
            let length =
                if byte == b'$' { 1 + name_length(&rest[1..]) } else { symbol_length(rest) };
            next = position + length;
            if rest[length..].starts_with('(') && takes_strings(&rest[..length]) {
                let close = unquoted(rest, self.dialect).find(|&(_, byte)| byte == b')');
                next = position + close.map_or(length, |(offset, _)| offset);
            } else if length > 0
                && let Some(alias) = self.alias(&rest[..length])
            {
                self.spend(alias.len())?;
                editor.replace(position..next, &alias)?;
            }
        }
        Ok(editor.finish())
    }
}

fn takes_strings(function: &str) -> bool {
    matches!(Keyword::new(function).as_str(), "strlen" | "strcmp" | "stricmp" | "instr" | "def")
}
