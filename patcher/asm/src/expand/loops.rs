//! Starting loops, and deciding at their end whether to go round again.

use std::vec;

use super::{Context, Expander, Frame, FrameKind};
use crate::environment::Environment;
use crate::limits;
use crate::problem::{Outcome, bail};
use crate::source::Block;
use crate::syntax::Statement;

pub(super) struct Loop {
    /// The line that opens it.
    header: usize,
    again: Again,
}

/// What decides whether a loop runs once more.
enum Again {
    Times(usize),
    While { rounds: usize },
    Until { rounds: usize },
    Each(vec::IntoIter<String>),
}

impl Expander<'_> {
    pub(super) fn enter_loop(
        &mut self,
        env: &mut Environment,
        block: Block,
        statement: &Statement,
        header: usize,
        end: usize,
    ) -> Outcome {
        let mut operands = statement.split().filter(|operand| !operand.starts_with('{'));
        let nothing = statement.operands.first(0);
        let first = operands.next().unwrap_or(nothing);
        let each = |texts: Vec<String>| Again::Each(texts.into_iter());
        let again = match block {
            Block::Repeat => Again::Times(env.integer_or_zero(first)?.max(0) as usize),
            Block::While => Again::While { rounds: 0 },
            Block::Do => Again::Until { rounds: 0 },
            Block::EachOperand => each(operands.map(|it| it.to_string()).collect()),
            _ => {
                let text = env.string(operands.next().unwrap_or(nothing))?;
                each(text.chars().map(spell_in_string).collect())
            }
        };
        if self.frames.len() > limits::OPEN_BLOCKS {
            bail!("loops nest past the limit of {}", limits::OPEN_BLOCKS);
        }
        let outer = self.frame();
        let mut context =
            Context { depends_on_pass: outer.depends_on_pass(), ..outer.context.clone() };
        if matches!(again, Again::Each(_)) {
            context.bindings.insert(0, (first.to_string(), String::new()));
        }
        let has_scope = !statement.operands.to_ascii_uppercase().contains("{GLOBALSYMBOLS}");
        if has_scope {
            env.names.open_scope();
        }
        // With nothing left to read, the loop starts by asking whether to go round.
        let kind = FrameKind::Loop(Loop { header, again });
        self.frames
            .push(Frame { has_scope, ..Frame::new(outer.lines.clone(), end..end, kind, context) });
        Ok(())
    }

    /// Called when the innermost frame has been read to its end.
    pub(super) fn repeat_or_leave(&mut self, env: &mut Environment) -> Outcome {
        let next_round = self.next_round(env);
        let Ok(Some(start)) = next_round else {
            self.leave(env);
            return next_round.map(drop);
        };
        self.go_to(start);
        if self.frame().has_scope {
            env.names.close_scope();
            env.names.open_scope();
        }
        env.spend(0)
    }

    /// The first line of the innermost frame, if that is a loop which runs again.
    fn next_round(&mut self, env: &mut Environment) -> Outcome<Option<usize>> {
        let Frame { kind: FrameKind::Loop(Loop { header, again }), unread, context, .. } =
            self.frame_mut()
        else {
            return Ok(None);
        };
        let (header, end) = (*header, unread.end);
        let repeats = match again {
            Again::Times(left) => left.checked_sub(1).map(|fewer| *left = fewer).is_some(),
            Again::Each(texts) => texts.next().map(|text| context.bindings[0].1 = text).is_some(),
            Again::While { rounds } | Again::Until { rounds } if *rounds > limits::ROUNDS => {
                self.visit(env, header)?;
                return Err(limits::too_many_rounds());
            }
            Again::Until { rounds } => {
                *rounds += 1;
                *rounds == 1 || self.value_on_line(env, end)? == Some(0)
            }
            Again::While { rounds } => {
                *rounds += 1;
                self.value_on_line(env, header)?.is_some_and(|value| value != 0)
            }
        };
        Ok(repeats.then_some(header + 1))
    }

    fn value_on_line(&self, env: &mut Environment, index: usize) -> Outcome<Option<i64>> {
        let text = self.visit(env, index)?;
        env.integer(Statement::parse(&text, env.dialect).first_operand())
    }
}

/// A character as it must be written between quotes.
fn spell_in_string(character: char) -> String {
    match character {
        '"' | '\'' | '\\' => format!("\\{character}"),
        _ => character.to_string(),
    }
}
