//! AS's `struct`: a layout whose name then reserves an instance of it.

use std::rc::Rc;

use super::Layout;
use super::output::Output;
use crate::environment::{Definitions, Environment, Kind, Value};
use crate::problem::{Outcome, Problem, bail};
use crate::token::Token;

pub(crate) struct Structure {
    separator: &'static str,
    members: Vec<(String, i64)>,
    length: i64,
}

struct Open {
    name: String,
    /// Whether members are named after the structure.
    is_prefixed: bool,
    structure: Structure,
    /// The output proper waits here while the members count from 0.
    suspended: Output,
}

#[derive(Default)]
pub(crate) struct Structures {
    open: Vec<Open>,
    pub(crate) defined: Definitions<Structure>,
}

impl Structures {
    /// Within a structure, records a label as a member and returns its full name.
    pub(super) fn add_member(&mut self, label: &str, offset: i64) -> Option<String> {
        let Open { name, is_prefixed, structure, .. } = self.open.last_mut()?;
        structure.members.push((label.to_owned(), offset));
        Some(if *is_prefixed {
            [name, structure.separator, label].concat()
        } else {
            label.to_owned()
        })
    }

    pub(super) fn check_closed(&self) -> Outcome {
        match self.open.last() {
            Some(open) => bail!("the structure `{}` is never closed", open.name),
            None => Ok(()),
        }
    }
}

impl Layout {
    pub(crate) fn begin_structure(
        &mut self,
        name: &str,
        separator: &'static str,
        is_prefixed: bool,
    ) {
        let structure = Structure { separator, members: Vec::new(), length: 0 };
        let suspended = std::mem::take(&mut self.output);
        self.structures.open.push(Open {
            name: name.to_owned(),
            is_prefixed,
            structure,
            suspended,
        });
    }

    /// Without a name for its length, that is the member `len`.
    pub(crate) fn end_structure(
        &mut self,
        env: &mut Environment,
        length_name: Option<Token>,
    ) -> Outcome {
        let Some(Open { name, structure, suspended, .. }) = self.structures.open.pop() else {
            bail!("`endstruct` has no `struct` before it");
        };
        let inside = std::mem::replace(&mut self.output, suspended);
        let structure = Rc::new(Structure { length: inside.address(), ..structure });
        let usual_name = [&name, structure.separator, "len"].concat();
        let length_name = length_name.unwrap_or(Token::outside(&usual_name));
        env.define(length_name, Value::Integer(structure.length), Kind::Constant)?;
        self.structures.defined.insert(env.key(&name), structure.clone());
        if !self.structures.open.is_empty() {
            self.reserve_structure(env, &structure, Some(Token::outside(&name)))?;
        }
        if !inside.runs.is_empty() {
            let problem = Problem::new(format!("the structure `{name}` holds code or data"));
            return Err(problem.help("a structure can only reserve space, with `ds`").fatal());
        }
        Ok(())
    }

    pub(crate) fn reserve_structure(
        &mut self,
        env: &mut Environment,
        structure: &Structure,
        label: Option<Token>,
    ) -> Outcome {
        let start = self.output.address();
        if let Some(label) = label {
            for (member, offset) in &structure.members {
                let name = [label.text, structure.separator, member].concat();
                env.spend(name.len())?;
                self.define_label(env, label.standing_for(&name), start.wrapping_add(*offset))?;
            }
            self.define_label(env, label, start)?;
        }
        self.output.skip(structure.length);
        Ok(())
    }
}
