//! Choosing the clause of an `if` or a `switch`.

use super::Expander;
use crate::environment::{Environment, Value};
use crate::problem::Outcome;
use crate::source::{Block, next_clause};
use crate::syntax::{Keyword, Statement};

impl Expander<'_> {
    /// Takes no branch at all while a condition is unknown.
    pub(super) fn choose_branch(
        &mut self,
        env: &mut Environment,
        statement: &Statement,
        mut clause: usize,
        end: usize,
    ) -> Outcome {
        env.dependencies.asks_for_pass = false;
        let mut holds = self.condition(env, statement)?;
        while holds == Some(false) {
            match next_clause(&self.frame().lines, clause) {
                Some(next) if next != end => clause = next,
                _ => return Ok(()),
            }
            holds = self.condition_on_line(env, clause)?;
        }
        if holds.is_some() {
            self.go_to(clause + 1);
            if env.dependencies.asks_for_pass {
                let until = &mut self.frame_mut().depends_on_pass_until;
                *until = (*until).max(Some(end));
            }
        }
        Ok(())
    }

    fn condition_on_line(&mut self, env: &mut Environment, index: usize) -> Outcome<Option<bool>> {
        let text = self.visit(env, index)?;
        self.condition(env, &Statement::parse(&text, env.dialect))
    }

    /// The `if` may be the one line of a macro.
    fn condition(&mut self, env: &mut Environment, statement: &Statement) -> Outcome<Option<bool>> {
        let Some(definition) = env.find_macro(&statement.name).filter(|it| it.body.len() == 1)
        else {
            return test(env, statement);
        };
        let line = definition.body.start;
        self.call_macro(env, definition, &Statement { label: None, ..*statement })?;
        let holds = self.condition_on_line(env, line);
        self.leave(env);
        holds
    }

    pub(super) fn choose_case(
        &mut self,
        env: &mut Environment,
        statement: &Statement,
        mut clause: usize,
    ) -> Outcome {
        let selector = env.evaluate(statement.operands)?;
        while selector != Value::Unknown
            && let Some(next) = next_clause(&self.frame().lines, clause)
        {
            clause = next;
            let is_chosen = match self.frame().lines[clause].block() {
                Some(Block::Case) => {
                    let text = self.visit(env, clause)?;
                    lists(env, &Statement::parse(&text, env.dialect), &selector)?
                }
                block => block == Some(Block::DefaultCase),
            };
            if is_chosen {
                self.go_to(clause + 1);
                break;
            }
        }
        Ok(())
    }
}

fn test(env: &mut Environment, statement: &Statement) -> Outcome<Option<bool>> {
    let operands = statement.operands;
    let are_blank = || statement.split().all(|operand| operand.is_empty());
    let are_same =
        || statement.take().map(|([a, b], [])| a.without_quotes().text == b.without_quotes().text);
    let test: fn(i64) -> bool = match Keyword::new(&statement.name).as_str() {
        "else" => return Ok(Some(true)),
        "elseif" if operands.is_empty() => return Ok(Some(true)),
        "ifdef" | "ifd" => return Ok(Some(env.is_known(&operands))),
        "ifndef" | "ifnd" => return Ok(Some(!env.is_known(&operands))),
        "ifb" => return Ok(Some(are_blank())),
        "ifnb" => return Ok(Some(!are_blank())),
        "ifc" => return Ok(Some(are_same()?)),
        "ifnc" => return Ok(Some(!are_same()?)),
        "ifeq" => |value| value == 0,
        "ifgt" => |value| value > 0,
        "ifge" => |value| value >= 0,
        "iflt" => |value| value < 0,
        "ifle" => |value| value <= 0,
        _ => |value| value != 0,
    };
    Ok(env.integer(operands)?.map(test))
}

fn lists(env: &mut Environment, case: &Statement, selector: &Value) -> Outcome<bool> {
    for choice in case.split() {
        let value = env.evaluate(choice)?;
        if value.equals(selector, &env.target.charset).map_err(|it| it.at(choice))? {
            return Ok(true);
        }
    }
    Ok(false)
}
