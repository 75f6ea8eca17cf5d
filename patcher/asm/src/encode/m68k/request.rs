//! An instruction as the source asks for it, with its operands evaluated.

use smallvec::SmallVec;

use crate::dialect::Dialect;
use crate::environment::Environment;
use crate::isa::{Form, Mnemonic, Mode, Operand, Size};
use crate::problem::Outcome;
use crate::syntax::{OperandValue, Statement, m68k_operand};
use crate::token::{Span, Token};

pub(super) struct Request {
    pub(super) mnemonic: &'static Mnemonic,
    pub(super) size: Option<Size>,
    /// Whether the size is written `.s`, which counts as a byte.
    pub(super) is_marked_short: bool,
    /// The operation with its size.
    pub(super) size_span: Span,
    pub(super) operands: SmallVec<[Operand; 2]>,
    pub(super) spans: SmallVec<[Span; 2]>,
    /// Whether each operand's value may decide the encoding. In ASM68K, a forward reference may not.
    pub(super) is_decisive: SmallVec<[bool; 2]>,
}

impl Request {
    pub(super) fn read(
        env: &mut Environment,
        mnemonic: &'static Mnemonic,
        statement: &Statement,
    ) -> Outcome<Request> {
        let mut request = Request {
            mnemonic,
            size: statement.size()?,
            is_marked_short: statement.suffix.is_some_and(|it| it.starts_with(['s', 'S'])),
            size_span: statement.name.span.to(statement.suffix.unwrap_or(statement.name).span),
            operands: SmallVec::new(),
            spans: SmallVec::new(),
            is_decisive: SmallVec::new(),
        };
        for token in env.operands(statement)?.iter() {
            env.dependencies.looks_ahead = false;
            request.operands.push(operand(env, token).map_err(|problem| problem.at(token))?);
            request.spans.push(token.span);
            request.is_decisive.push(env.dialect == Dialect::As || !env.dependencies.looks_ahead);
        }
        if mnemonic.shifts() {
            request.imply_single_shift();
        }
        Ok(request)
    }

    /// The forms that fit, the preferred first.
    pub(super) fn forms(&self) -> impl Iterator<Item = &'static Form> {
        self.mnemonic.candidates(self.size, &self.operands)
    }

    /// A register may be shifted once without a count, and memory with `#1`.
    fn imply_single_shift(&mut self) {
        let once = Operand::value(Mode::Immediate, Some(1));
        match self.operands[..] {
            [Operand { mode: Mode::Data, .. }] => {
                self.operands.insert(0, once);
                self.spans.insert(0, Span::default());
                self.is_decisive.insert(0, true);
            }
            [count, memory] if count == once && memory.mode != Mode::Data => {
                self.operands.remove(0);
                self.spans.remove(0);
                self.is_decisive.remove(0);
            }
            _ => {}
        }
    }
}

fn operand(env: &mut Environment, token: Token) -> Outcome<Operand> {
    let (operand, value) = m68k_operand(token, env.dialect)?;
    let value = match value {
        OperandValue::None => operand.value,
        OperandValue::Expression(expression) => env.integer(expression)?,
        OperandValue::ExtensionWord => Some(env.here.address.wrapping_add(2)),
    };
    Ok(Operand { value, ..operand })
}
