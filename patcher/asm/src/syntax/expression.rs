//! Expressions, parsed into steps in postfix order: `2*(a+1)` is `2 a 1 + *`.

use smallvec::SmallVec;

use super::literal::{self, Number};
use super::operator::Operator;
use super::scan::{Keyword, name_length, starts_name, string_end};
use crate::dialect::Dialect;
use crate::limits;
use crate::problem::{Outcome, Problem, bail};
use crate::token::Token;

/// Each step takes its inputs from a stack of values, and leaves one value there.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Number(Number),
    /// The token is a string with its quotes.
    Quoted,
    /// `*` or `$`: the line's address.
    Here,
    Name,
    /// A name that is a whole argument, so that it may mean a string's text or a register.
    NameArgument {
        may_be_register: bool,
    },
    /// AS's `+`, `++`, `-` and so on.
    NamelessLabel,
    /// The token is the name that is asked about.
    Inquiry(Inquiry),
    Prefix(Prefix),
    /// The token is the whole operation, both sides included.
    Binary(Operator),
    /// The token is the function's name.
    Call {
        arguments: u32,
    },
}

/// The functions that take a name rather than a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Inquiry {
    IsDefined,
    IsReferenced,
    FileSize,
    SymbolType,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Prefix {
    Negate,
    BitwiseNot,
    LogicalNot,
    LowByte,
    HighByte,
}

/// The steps of an expression, each with the token that it comes from.
#[derive(Default)]
pub(crate) struct Expression<'a>(pub(crate) SmallVec<[(Step, Token<'a>); 4]>);

impl<'a> Expression<'a> {
    /// `is_own_function` tells the source's functions, which hide built-in ones of the same name.
    /// With `is_argument`, a lone name is read as it is between a function's brackets.
    pub(crate) fn parse(
        &mut self,
        token: Token<'a>,
        dialect: Dialect,
        is_argument: bool,
        is_own_function: &dyn Fn(&str) -> bool,
    ) -> Outcome {
        let mut parser =
            Parser { whole: token, rest: token, dialect, is_own_function, depth: 0, parsed: self };
        if is_argument { parser.argument(false) } else { parser.expression(0) }?;
        if parser.peek().is_none() { Ok(()) } else { Err(parser.unexpected("an operator")) }
    }
}

struct Parser<'a, 'p> {
    whole: Token<'a>,
    rest: Token<'a>,
    dialect: Dialect,
    is_own_function: &'p dyn Fn(&str) -> bool,
    /// How many brackets, signs and calls are open.
    depth: usize,
    parsed: &'p mut Expression<'a>,
}

impl<'a> Parser<'a, '_> {
    /// Takes operators as long as they bind tighter than `floor`.
    fn expression(&mut self, floor: u8) -> Outcome {
        let start = self.rest;
        self.term()?;
        while self.peek().is_some()
            && let Some((operator, length, strength)) = Operator::read(&self.rest, self.dialect)
            && strength > floor
        {
            self.take(length);
            self.expression(strength)?;
            self.push(Step::Binary(operator), self.taken_since(start));
        }
        Ok(())
    }

    fn term(&mut self) -> Outcome {
        let is_as = self.dialect == Dialect::As;
        match self.peek() {
            // A macro argument that was left out.
            Some(b'(') if is_as && self.rest.starts_with("()") => {
                self.leaf(Step::Number(Number::Whole(0)), "()".len())
            }
            Some(b'(') => {
                self.take(1);
                self.nested(|parser| parser.expression(0))?;
                self.expect(')')
            }
            Some(sign @ (b'+' | b'-' | b'~' | b'!')) => self.signed(sign),
            // These take all that follows. Macros rely on it unawares: when the argument is left
            // out, `length<>0` is 0.
            Some(b'<') if !is_as => self.prefixed(Prefix::LowByte, 1, |it| it.expression(0)),
            Some(b'>') if !is_as => self.prefixed(Prefix::HighByte, 1, |it| it.expression(0)),
            Some(b'*') => self.leaf(Step::Here, 1),
            _ if starts_name(&self.rest) => self.named(),
            Some(b'$') if !self.rest[1..].starts_with(|it: char| it.is_ascii_hexdigit()) => {
                self.leaf(Step::Here, 1)
            }
            Some(b'$' | b'%' | b'0'..=b'9') => {
                let token = self.take(literal::number_length(&self.rest, self.dialect));
                self.push(Step::Number(literal::number(token, self.dialect)?), token);
                Ok(())
            }
            Some(b'"' | b'\'') => match string_end(self.rest.as_bytes(), 0, self.dialect) {
                Some(end) => self.leaf(Step::Quoted, end),
                None => bail!(at self.rest, "this string has no closing quote"),
            },
            _ => Err(self.unexpected("a value")),
        }
    }

    fn signed(&mut self, sign: u8) -> Outcome {
        let is_as = self.dialect == Dialect::As;
        let run = self.rest.bytes().take_while(|&byte| byte == sign).count();
        if is_as && let Some(length) = nameless_length(&self.rest, run) {
            return self.leaf(Step::NamelessLabel, length);
        }
        match sign {
            b'+' => {
                self.take(1);
                self.nested(Self::term)
            }
            // To AS, a minus sign is a subtraction from nothing: `-1&3` is -1.
            b'-' if is_as => self
                .prefixed(Prefix::Negate, 1, |it| it.expression(Operator::Subtract.as_strength())),
            b'-' => self.prefixed(Prefix::Negate, 1, Self::term),
            b'~' if is_as && run > 1 => self.prefixed(Prefix::LogicalNot, 2, Self::term),
            b'~' => self.prefixed(Prefix::BitwiseNot, 1, Self::term),
            _ => self.prefixed(Prefix::LogicalNot, 1, Self::term),
        }
    }

    fn prefixed(
        &mut self,
        prefix: Prefix,
        length: usize,
        read: fn(&mut Self) -> Outcome,
    ) -> Outcome {
        let start = self.rest;
        self.take(length);
        self.nested(read)?;
        self.push(Step::Prefix(prefix), self.taken_since(start));
        Ok(())
    }

    fn named(&mut self) -> Outcome {
        let name = self.take(name_length(&self.rest));
        if !self.accept('(') {
            self.push(Step::Name, name);
            return Ok(());
        }
        let is_own = (self.is_own_function)(&name);
        match inquiry(&name, self.dialect).filter(|_| !is_own) {
            Some(inquiry) => self.inquiry(inquiry)?,
            None => {
                let mut arguments = 0;
                while arguments == 0 || self.accept(',') {
                    self.nested(|parser| parser.argument(is_own))?;
                    arguments += 1;
                }
                self.push(Step::Call { arguments }, name);
            }
        }
        self.expect(')')
    }

    fn inquiry(&mut self, inquiry: Inquiry) -> Outcome {
        let length = match self.peek() {
            _ if inquiry != Inquiry::FileSize => name_length(&self.rest),
            Some(b'"') => self.rest[1..].find('"').map_or(0, |end| end + 2),
            _ => self.rest.find(')').unwrap_or(0),
        };
        self.leaf(Step::Inquiry(inquiry), length)
    }

    fn argument(&mut self, may_be_register: bool) -> Outcome {
        self.peek();
        let length = name_length(&self.rest);
        let next = self.rest[length..].trim_ascii_start().bytes().next();
        match starts_name(&self.rest) && matches!(next, None | Some(b',' | b')')) {
            true => self.leaf(Step::NameArgument { may_be_register }, length),
            false => self.expression(0),
        }
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        if self.depth == limits::EXPRESSION_DEPTH {
            return Err(limits::too_deep_expression());
        }
        self.depth += 1;
        read(self)?;
        self.depth -= 1;
        Ok(())
    }

    fn leaf(&mut self, step: Step, length: usize) -> Outcome {
        let token = self.take(length);
        self.push(step, token);
        Ok(())
    }

    fn push(&mut self, step: Step, token: Token<'a>) {
        self.parsed.0.push((step, token));
    }

    fn peek(&mut self) -> Option<u8> {
        self.rest = self.rest.trim_start();
        self.rest.bytes().next()
    }

    fn take(&mut self, length: usize) -> Token<'a> {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    /// All that has been taken since `self.rest` was `start`.
    fn taken_since(&self, start: Token<'a>) -> Token<'a> {
        start.first(start.len() - self.rest.len()).trim()
    }

    fn accept(&mut self, character: char) -> bool {
        self.peek();
        self.rest.strip_prefix(character).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, character: char) -> Outcome {
        if self.accept(character) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`{character}`")))
        }
    }

    fn unexpected(&self, wanted: &str) -> Problem {
        let Parser { whole, rest, .. } = *self;
        match (whole.text, rest.text) {
            ("", _) => Problem::new("a value is missing"),
            (_, "") => Problem::new(format!("expected {wanted} after `{whole}`")).at(whole),
            _ => Problem::new(format!("expected {wanted}, found `{rest}`")).at(rest),
        }
    }
}

fn inquiry(function: &str, dialect: Dialect) -> Option<Inquiry> {
    match (Keyword::new(function).as_str(), dialect) {
        ("def" | "defined", _) => Some(Inquiry::IsDefined),
        ("ref", _) => Some(Inquiry::IsReferenced),
        ("filesize", _) => Some(Inquiry::FileSize),
        ("symtype", Dialect::As) => Some(Inquiry::SymbolType),
        _ => None,
    }
}

/// How much of a run of signs names a label. In `+-Table` and `--Table`, a last `-` subtracts.
fn nameless_length(text: &str, run: usize) -> Option<usize> {
    match (text.as_bytes()[0], text.as_bytes().get(run)) {
        (b'+' | b'-', None | Some(b')' | b',')) | (b'+', Some(b'-')) => Some(run),
        (b'-', _) if run > 1 => Some(run - 1),
        _ => None,
    }
}
