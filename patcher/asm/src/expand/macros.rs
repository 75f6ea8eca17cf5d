//! Defining, calling and leaving macros.

use std::ops::Range;
use std::rc::Rc;

use super::arguments::Invocation;
use super::asm68k_substitution::Substitute;
use super::{Context, Expander, Frame, FrameKind, as_substitution};
use crate::dialect::Dialect;
use crate::environment::{Environment, Macro, Parameter};
use crate::problem::{Outcome, bail};
use crate::source::Line;
use crate::syntax::Statement;

impl Expander<'_> {
    pub(super) fn define_macro(
        &self,
        env: &mut Environment,
        header: &Statement,
        body: Range<usize>,
    ) -> Outcome {
        let name = header.required_label()?;
        let parameters = header.split().filter(|it| !it.starts_with(['{', '*'])).map(|operand| {
            let (name, default) = operand.text.split_once('=').unwrap_or((operand.text, ""));
            Parameter { name: name.trim_ascii().into(), default: default.trim_ascii().into() }
        });
        let uses_label = |line: &Line| line.text.contains("\\*");
        let takes_label = match env.dialect {
            Dialect::As => header.has_flag("{INTLABEL}"),
            Dialect::Asm68k => {
                header.has_flag("*") || self.frame().lines[body.clone()].iter().any(uses_label)
            }
        };
        let (lines, body) = self.capture(env, body)?;
        let definition = Macro {
            name: name.text.into(),
            parameters: parameters.collect(),
            lines,
            body,
            takes_label,
            has_global_labels: header.has_flag("{GLOBALSYMBOLS}"),
        };
        env.macros.insert(env.key(&name), definition);
        Ok(())
    }

    /// A macro that another defines has the arguments of that one built in.
    fn capture(
        &self,
        env: &mut Environment,
        body: Range<usize>,
    ) -> Outcome<(Rc<[Line]>, Range<usize>)> {
        let Frame { lines, context, .. } = self.frame();
        if context.invocation.is_none() && context.bindings.is_empty() {
            lines[body.clone()].iter().try_for_each(|line| env.spend(line.text.len()))?;
            return Ok((lines.clone(), body));
        }
        let captured = lines[body.clone()].iter().map(|line| {
            let text = match env.dialect {
                Dialect::Asm68k => {
                    self.substitution(env, Substitute::Arguments).apply(&line.text)?
                }
                Dialect::As => as_substitution::arguments(env, context, &line.text)?,
            };
            env.spend(text.len()).map(|()| line.with_text(&text))
        });
        Ok((captured.collect::<Outcome<_>>()?, 0..body.len()))
    }

    pub(crate) fn call_macro(
        &mut self,
        env: &mut Environment,
        definition: Rc<Macro>,
        call: &Statement,
    ) -> Outcome {
        let context = self.inner_context()?;
        let number = env.reports.add_call(definition.name.clone());
        let scope = (!definition.has_global_labels).then(|| env.names.open_scope());
        let (lines, body) = (definition.lines.clone(), definition.body.clone());
        let invocation = Invocation::new(env, definition, call, number, scope);
        let context =
            Context { call: Some(number), invocation: Some(invocation.into()), ..context };
        let frame = Frame::new(lines, body, FrameKind::Macro, context);
        self.frames.push(Frame { has_scope: scope.is_some(), ..frame });
        Ok(())
    }

    /// ASM68K's `mexit` leaves the macro; AS's `exitm` leaves the innermost macro or loop.
    pub(crate) fn exit_macro(&mut self, env: &mut Environment) -> Outcome {
        let is_left = |frame: &Frame| match frame.kind {
            FrameKind::File => false,
            FrameKind::Macro => true,
            FrameKind::Loop(_) => env.dialect == Dialect::As,
        };
        let Some(position) = self.frames.iter().rposition(is_left) else {
            bail!("there is no macro to leave here");
        };
        while self.frames.len() > position {
            self.leave(env);
        }
        Ok(())
    }

    pub(crate) fn shift_arguments(&self) -> Outcome {
        let Some(invocation) = &self.frame().context.invocation else {
            bail!("`shift` belongs inside a macro");
        };
        invocation.shift();
        Ok(())
    }
}
