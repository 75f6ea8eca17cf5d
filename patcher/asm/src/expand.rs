//! Expanding: which line comes next, and what it says once arguments are put in.
//!
//! Includes, macros, conditionals and loops all end here. The later stages see a flat run of lines.

mod arguments;
mod as_substitution;
mod asm68k_substitution;
mod conditionals;
mod loops;
mod macros;

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use crate::dialect::Dialect;
use crate::environment::Environment;
use crate::limits;
use crate::problem::{Location, Outcome, Problem, bail};
use crate::report::Position;
use crate::source::{Block, Line, block_end};
use crate::syntax::Statement;
use arguments::Invocation;
use asm68k_substitution::Substitute;

pub(crate) struct ExpandedLine {
    pub(crate) text: Rc<str>,
    /// A line with a part in a block goes back to [`Expander::run_block`].
    pub(crate) block: Option<Block>,
}

pub(crate) struct Expander<'a> {
    /// The innermost is last.
    frames: Vec<Frame>,
    /// Whether a word in lower case is an instruction or a directive.
    is_built_in: &'a dyn Fn(&str) -> bool,
}

/// A run of lines that is being read.
struct Frame {
    lines: Rc<[Line]>,
    unread: Range<usize>,
    kind: FrameKind,
    has_scope: bool,
    /// The end of a conditional that has asked which pass this is.
    depends_on_pass_until: Option<usize>,
    context: Context,
}

enum FrameKind {
    File,
    Macro,
    Loop(loops::Loop),
}

/// How the assembler came to a frame. A loop has the context of the frame around it.
#[derive(Clone, Default)]
struct Context {
    /// How many includes and macro calls lead here.
    depth: usize,
    file: u32,
    call: Option<u32>,
    invocation: Option<Rc<Invocation>>,
    /// The variables of the `irp` loops around, the innermost first, and their texts.
    bindings: Vec<(String, String)>,
    depends_on_pass: bool,
}

impl Frame {
    fn new(lines: Rc<[Line]>, unread: Range<usize>, kind: FrameKind, context: Context) -> Frame {
        Frame { lines, unread, kind, has_scope: false, depends_on_pass_until: None, context }
    }

    fn depends_on_pass(&self) -> bool {
        self.context.depends_on_pass
            || self.depends_on_pass_until.is_some_and(|end| self.unread.start <= end)
    }
}

impl<'a> Expander<'a> {
    pub(crate) fn new(is_built_in: &'a dyn Fn(&str) -> bool) -> Self {
        Expander { frames: Vec::new(), is_built_in }
    }

    /// `None` at the end of the source.
    pub(crate) fn next_line(&mut self, env: &mut Environment) -> Outcome<Option<ExpandedLine>> {
        while let Some(frame) = self.frames.last_mut() {
            match frame.unread.next() {
                Some(index) => {
                    let block = frame.lines[index].block();
                    return Ok(Some(ExpandedLine { text: self.visit(env, index)?, block }));
                }
                None => self.repeat_or_leave(env)?,
            }
        }
        Ok(None)
    }

    /// Makes a line of the innermost frame the current one, and returns its text after substitution.
    fn visit(&self, env: &mut Environment, index: usize) -> Outcome<Rc<str>> {
        let frame = self.frame();
        let (line, context) = (&frame.lines[index], &frame.context);
        let invocation = context.invocation.as_deref();
        env.here.file = context.file;
        env.here.macro_scope = invocation.and_then(|it| it.scope);
        env.here.argument_count = invocation.map_or(0, Invocation::argument_count);
        env.reports.position = Position {
            location: Location { file: line.file, line: line.number, call: context.call },
            text: line.text.clone(),
            depends_on_pass: frame.depends_on_pass(),
        };
        let text = match env.dialect {
            Dialect::Asm68k => self.substitution(env, Substitute::All).apply(&line.text)?,
            Dialect::As => as_substitution::arguments(env, context, &line.text)?,
        };
        if let Cow::Owned(text) = text {
            env.reports.position.text = text.into();
        }
        if env.dialect == Dialect::As && env.reports.position.text.contains('{') {
            let text = env.reports.position.text.clone();
            env.reports.position.text = as_substitution::names_in_braces(env, &text)?.into();
        }
        let text = env.reports.position.text.clone();
        env.spend(text.len().max(line.text.len())).map(|()| text)
    }

    fn substitution<'s, 'e>(
        &'s self,
        env: &'s mut Environment<'e>,
        what: Substitute,
    ) -> asm68k_substitution::Substitution<'s, 'e> {
        let invocation = self.frame().context.invocation.as_deref();
        asm68k_substitution::Substitution { env, invocation, what, is_built_in: self.is_built_in }
    }

    /// Follows the line that was given last, which opens, divides or closes a block.
    pub(crate) fn run_block(
        &mut self,
        env: &mut Environment,
        block: Block,
        statement: &Statement,
    ) -> Outcome {
        let Frame { lines, unread, .. } = self.frame();
        let header = unread.start - 1;
        let last = match block {
            Block::End => return Ok(()),
            Block::Stray => {
                bail!(at statement.name, "this `{}` belongs to no open block", statement.name)
            }
            Block::ShortMacro => unread.clone().find(|&index| !lines[index].text.is_empty()),
            _ => block_end(lines, header).filter(|&end| end < unread.end),
        };
        let Some(last) = last else {
            let problem = Problem::new(format!("this `{}` is never closed", statement.name));
            return Err(problem.at(statement.name).fatal());
        };
        self.go_to(if block == Block::ShortMacro { last + 1 } else { last });
        match block {
            Block::If => self.choose_branch(env, statement, header, last),
            Block::Switch => self.choose_case(env, statement, header),
            Block::Macro => self.define_macro(env, statement, header + 1..last),
            Block::ShortMacro => self.define_macro(env, statement, last..last + 1),
            Block::Repeat
            | Block::While
            | Block::Do
            | Block::EachOperand
            | Block::EachCharacter => self.enter_loop(env, block, statement, header, last),
            // The clause before this one has just ended.
            _ => Ok(()),
        }
    }

    pub(crate) fn enter_file(&mut self, env: &Environment, lines: Rc<[Line]>) -> Outcome {
        let file = lines.first().map_or(0, |line| line.file);
        let context = Context { file, call: env.reports.location().call, ..self.inner_context()? };
        self.frames.push(Frame::new(lines.clone(), 0..lines.len(), FrameKind::File, context));
        Ok(())
    }

    pub(crate) fn stop_reading(&mut self) {
        self.frames.clear();
    }

    /// What a file or a macro that is entered here takes over.
    fn inner_context(&self) -> Outcome<Context> {
        let Some(outer) = self.frames.last() else { return Ok(Context::default()) };
        if outer.context.depth == limits::NESTING {
            return Err(limits::too_deep());
        }
        let (depth, file) = (outer.context.depth + 1, outer.context.file);
        Ok(Context { depth, file, depends_on_pass: outer.depends_on_pass(), ..Context::default() })
    }

    fn leave(&mut self, env: &mut Environment) {
        if self.frames.pop().is_some_and(|frame| frame.has_scope) {
            env.names.close_scope();
        }
    }

    fn go_to(&mut self, index: usize) {
        self.frame_mut().unread.start = index;
    }

    fn frame(&self) -> &Frame {
        self.frames.last().expect("a line comes from a frame")
    }

    fn frame_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a line comes from a frame")
    }
}
