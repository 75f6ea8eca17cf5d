//! How a linker adds symbols and directives of its own.

use std::cell::RefCell;

use crate::diagnostics::Place;
use crate::environment::{Environment, Kind, Outside};
use crate::layout::Layout;
use crate::problem::{Outcome, Problem};
use crate::syntax::Statement;
use crate::text::{held, readable};
use crate::token::Token;

/// A program that takes part in an assembly.
///
/// The source is read several times. Only the last pass counts, and the errors of earlier ones are
/// dropped, so a host starts afresh in [`begin_pass`](Self::begin_pass).
pub trait Host {
    /// Called before each pass.
    fn begin_pass(&mut self) {}

    /// The value of a name that the source does not define. The first pass also asks about names
    /// that the source defines further down, and then the source's definition wins.
    fn symbol(&mut self, _name: &str) -> Option<u32> {
        None
    }

    /// A name that the host has, and of which `name` is probably a misspelling.
    fn similar_symbol(&self, _name: &str) -> Option<String> {
        None
    }

    /// Whether the address only stands in for one that is not chosen yet, so that messages should
    /// give no distance to it.
    fn is_provisional(&self, _address: u32) -> bool {
        false
    }

    /// Offered every operation before macros and built-in ones, except those that form blocks.
    /// Returns whether the host has dealt with the line, its label included, or what is wrong with it.
    fn directive(&mut self, _directive: &mut Directive) -> Result<bool, String> {
        Ok(false)
    }
}

/// A line that is offered to a [`Host`], and what the host can do there.
pub struct Directive<'a, 'e> {
    layout: &'a mut Layout,
    env: &'a mut Environment<'e>,
    statement: &'a Statement<'a>,
    operands: &'a [&'a str],
    has_met_unknown: bool,
}

impl<'a> Directive<'a, '_> {
    /// The operation as it is written, without a size.
    pub fn name(&self) -> &'a str {
        self.statement.name.text
    }

    /// What follows the operation's dot, such as `w`.
    pub fn size(&self) -> Option<&'a str> {
        self.statement.suffix.map(|suffix| suffix.text)
    }

    /// The label on the line.
    pub fn label(&self) -> Option<&'a str> {
        self.statement.label.map(|label| label.text)
    }

    /// The texts between the commas, trimmed, with any quotes still on.
    pub fn operands(&self) -> &'a [&'a str] {
        self.operands
    }

    /// The file and line; inside a macro, those of its call.
    pub fn place(&self) -> Place {
        let location = self.env.reports.outermost();
        let file =
            self.env.sources.path(location).expect("a directive comes from a line of a file");
        Place { file, line: location.line }
    }

    /// The value of an expression. In ASM68K it is a signed 32-bit number.
    ///
    /// One that uses a name with no value yet gives 0. Then the host's own error for this line is
    /// dropped, as either another pass follows or the name is reported.
    pub fn evaluate(&mut self, expression: &str) -> Result<i64, String> {
        let text = held(expression);
        let value = self.env.integer(self.token(&text)).map_err(|it| readable(&it.0.message))?;
        self.has_met_unknown |= value.is_none();
        Ok(value.unwrap_or(0))
    }

    /// Defines a constant.
    pub fn define(&mut self, name: &str, value: i64) {
        let (name, value) = (held(name), self.env.address_value(value));
        let outcome = self.env.define(self.token(&name), value, Kind::Constant);
        self.report(outcome);
    }

    /// Gives the line's label, if it has one, the current address.
    pub fn define_label(&mut self) {
        self.layout.place_label(self.env, self.statement);
    }

    /// The address of the next byte.
    pub fn address(&self) -> u32 {
        self.layout.output.address() as u32
    }

    /// Moves the origin, as `org` does.
    pub fn set_address(&mut self, address: u32) {
        self.layout.output.set_address(address.into());
    }

    /// Assembles bytes at the current address.
    pub fn emit(&mut self, bytes: &[u8]) {
        let outcome = self.layout.emit(self.env, bytes);
        self.report(outcome);
    }

    /// The host deals in plain text. If that is a field of the line, faults in it point there.
    fn token<'t>(&self, text: &'t str) -> Token<'t>
    where
        'a: 't,
    {
        let mut fields = self.statement.label.into_iter().chain(self.statement.split());
        fields.find(|field| field.text == text).unwrap_or(Token::outside(text))
    }

    fn report(&mut self, outcome: Outcome) {
        if let Err(problem) = outcome {
            self.env.reports.error(problem);
        }
    }
}

/// A host, which both the passes and the expressions in them need to reach.
pub(crate) struct SharedHost<'h>(pub(crate) RefCell<&'h mut dyn Host>);

impl SharedHost<'_> {
    /// Returns whether the host has dealt with the line.
    pub(crate) fn offer(
        &self,
        layout: &mut Layout,
        env: &mut Environment,
        statement: &Statement,
    ) -> Outcome<bool> {
        let texts: Vec<String> = statement.split().map(|operand| readable(&operand)).collect();
        let operands: Vec<&str> = texts.iter().map(String::as_str).collect();
        let mut directive =
            Directive { layout, env, statement, operands: &operands, has_met_unknown: false };
        let answer = self.0.borrow_mut().directive(&mut directive);
        let has_met_unknown = directive.has_met_unknown;
        if let Some(outside) = &mut env.outside {
            outside.catch_up(&mut env.names.table);
        }
        match answer {
            Err(_) if has_met_unknown => Ok(true),
            answer => answer.map_err(|message| Problem::new(held(&message))),
        }
    }
}

impl Outside for SharedHost<'_> {
    fn symbol(&self, name: &str) -> Option<Option<u32>> {
        self.0.try_borrow_mut().ok().map(|mut host| host.symbol(name))
    }

    fn is_provisional(&self, address: u32) -> bool {
        self.0.borrow().is_provisional(address)
    }
}
