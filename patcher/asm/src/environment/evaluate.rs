//! Running the steps of a parsed expression.

use smallvec::SmallVec;

use super::Environment;
use super::functions::built_in;
use super::symbols::Kind;
use super::value::Value;
use crate::dialect::Dialect;
use crate::limits;
use crate::problem::{Outcome, Problem, bail};
use crate::syntax::{
    Expression, Inquiry, Keyword, Number, Operator, Prefix, Step, escaped_byte, register_operand,
};
use crate::token::Token;

/// What AS's `symtype` gives for a register.
const REGISTER_SEGMENT: i64 = 8;

type Stack = SmallVec<[Value; 4]>;

pub(super) struct Evaluator<'e, 'a> {
    env: &'e mut Environment<'a>,
    /// The arguments of the function whose body this is.
    parameters: &'e [(&'e str, Value)],
    /// How many function bodies and string symbols lead here.
    depth: usize,
}

impl<'e, 'a> Evaluator<'e, 'a> {
    pub(super) fn new(env: &'e mut Environment<'a>) -> Self {
        Evaluator { env, parameters: &[], depth: 0 }
    }

    /// With `is_argument`, the name of an ASM68K string symbol means its text.
    pub(super) fn evaluate(&mut self, token: Token, is_argument: bool) -> Outcome<Value> {
        let (env, mut expression) = (&*self.env, Expression::default());
        let is_own_function = |name: &str| env.functions.get(env.key(name)).is_some();
        expression.parse(token, env.dialect, is_argument, &is_own_function)?;
        let mut stack = Stack::new();
        for &(step, token) in &expression.0 {
            let value = self.run(step, token, &mut stack).map_err(|problem| problem.at(token))?;
            stack.push(value);
        }
        Ok(pop(&mut stack))
    }

    fn run(&mut self, step: Step, token: Token, stack: &mut Stack) -> Outcome<Value> {
        match step {
            Step::Number(Number::Whole(number)) => Ok(self.whole_number(number, token)),
            Step::Number(Number::Real(number)) => Value::float(number),
            Step::Quoted => self.quoted(token),
            Step::Here => Ok(self.env.address_value(self.env.here.address)),
            Step::Name => self.name(token),
            Step::NameArgument { may_be_register } => self.name_argument(token, may_be_register),
            Step::NamelessLabel => Ok(self.env.nameless_label(token)),
            Step::Inquiry(inquiry) => Ok(self.inquire(inquiry, token)),
            Step::Prefix(prefix) => self.prefixed(prefix, &pop(stack)),
            Step::Binary(operator) => {
                let (right, left) = (pop(stack), pop(stack));
                self.apply(operator, &left, &right)
            }
            Step::Call { arguments } => {
                let arguments = stack.drain(stack.len() - arguments as usize..).collect();
                self.call(token, arguments)
            }
        }
    }

    /// Evaluates other text in the middle of this expression.
    fn nested(&mut self, token: Token, parameters: &[(&str, Value)]) -> Outcome<Value> {
        if self.depth == limits::EXPRESSION_DEPTH {
            return Err(limits::too_deep_expression());
        }
        self.env.spend(token.len())?;
        Evaluator { env: self.env, parameters, depth: self.depth + 1 }.evaluate(token, false)
    }

    fn apply(&self, operator: Operator, left: &Value, right: &Value) -> Outcome<Value> {
        operator.apply(left, right, self.env.dialect, &self.env.target.charset)
    }

    fn prefixed(&self, prefix: Prefix, value: &Value) -> Outcome<Value> {
        let byte = |shift: u32| {
            let number = value.integer(&self.env.target.charset)?;
            Ok(number.map_or(Value::Unknown, |number| Value::Integer(number >> shift & 0xFF)))
        };
        match prefix {
            Prefix::Negate => self.apply(Operator::Subtract, &Value::Integer(0), value),
            Prefix::BitwiseNot => self.apply(Operator::Xor, &Value::Integer(-1), value),
            Prefix::LogicalNot => self.apply(Operator::Equal, &Value::Integer(0), value),
            Prefix::LowByte => byte(0),
            Prefix::HighByte => byte(u8::BITS),
        }
    }

    fn whole_number(&mut self, number: u64, token: Token) -> Value {
        if self.env.dialect == Dialect::Asm68k && u32::try_from(number).is_err() {
            let message =
                format!("`{token}` does not fit in 32 bits, so it is ${:X}", number as u32);
            self.env.warn(Problem::new(message).at(token));
        }
        Value::Integer(self.env.dialect.wrap(number as i64))
    }

    fn quoted(&mut self, token: Token) -> Outcome<Value> {
        let (quote, inside) = (&token[..1], token.slice(1..token.len() - 1));
        Ok(Value::Text(match self.env.dialect {
            Dialect::As if inside.contains('\\') => return self.unescape(inside),
            Dialect::Asm68k if inside.contains(quote) => {
                inside.replace(&quote.repeat(2), quote).into()
            }
            _ => inside.text.into(),
        }))
    }

    fn unescape(&mut self, mut rest: Token) -> Outcome<Value> {
        let mut text = String::new();
        while let Some((plain, escape)) = rest.split_once('\\') {
            text.push_str(&plain);
            let Some((expression, after)) =
                escape.strip_prefix('{').and_then(|it| it.split_once('}'))
            else {
                let (code, length) = escaped_byte(&escape)?;
                text.push(code.into());
                rest = escape.after(length);
                continue;
            };
            match self.nested(expression, self.parameters)? {
                Value::Integer(number) => text.push_str(&format!("{number:X}")),
                Value::Float(number) => text.push_str(&number.to_string()),
                Value::Text(inner) => text.push_str(&inner),
                Value::Register => {
                    bail!(at expression, "a register has no value to put in a string")
                }
                Value::Unknown => return Ok(Value::Unknown),
            }
            limits::check_text(&text)?;
            rest = after;
        }
        Ok(Value::Text((text + rest.text).into()))
    }

    fn parameter(&self, name: &str) -> Option<&Value> {
        let is_named = |it: &&(&str, Value)| self.env.switches.same_name(it.0, name.as_bytes());
        self.parameters.iter().find(is_named).map(|(_, value)| value)
    }

    fn name(&mut self, name: Token) -> Outcome<Value> {
        if let Some(value) = self.parameter(&name) {
            return Ok(value.clone());
        }
        match self.env.symbol(name) {
            // An ASM68K string symbol stands for the source text that it holds.
            Value::Text(text) if self.env.dialect == Dialect::Asm68k => {
                self.nested(name.standing_for(&text), &[])
            }
            value => Ok(value),
        }
    }

    fn name_argument(&mut self, name: Token, may_be_register: bool) -> Outcome<Value> {
        if may_be_register
            && register_operand(&name).is_some()
            && self.parameter(&name).is_none()
            && self.env.kind_above(&name).is_none()
        {
            return Ok(Value::Register);
        }
        match self.env.text_symbol(&name).filter(|_| self.env.dialect == Dialect::Asm68k) {
            Some(text) => Ok(Value::Text(text)),
            None => self.name(name),
        }
    }

    fn inquire(&mut self, inquiry: Inquiry, name: Token) -> Value {
        let dialect = self.env.dialect;
        match inquiry {
            Inquiry::IsDefined => Value::truth(self.env.is_known(&name), dialect),
            Inquiry::IsReferenced => Value::truth(self.env.is_awaited(&name), dialect),
            Inquiry::FileSize => {
                let file = self.env.sources.find(name.without_quotes(), self.env.here.file);
                Value::Integer(file.map_or(-1, |(_, bytes)| bytes.len() as i64))
            }
            // The number of the name's segment, by which macros tell a register from a value.
            Inquiry::SymbolType => Value::Integer(match self.parameter(&name) {
                Some(Value::Register) => REGISTER_SEGMENT,
                Some(_) => -1,
                None => self.env.kind_above(&name).map_or(-1, |kind| (kind == Kind::Label).into()),
            }),
        }
    }

    fn call(&mut self, name: Token, arguments: Stack) -> Outcome<Value> {
        let (count, dialect) = (arguments.len(), self.env.dialect);
        if let Some(function) = self.env.functions.get(self.env.key(&name)) {
            let wanted = function.parameters.len();
            if count != wanted {
                bail!("`{name}` takes {wanted} arguments, not {count}");
            }
            let names = function.parameters.iter().map(String::as_str);
            let bound: SmallVec<[_; 4]> = names.zip(arguments).collect();
            return self.nested(name.standing_for(&function.body), &bound);
        }
        if arguments.contains(&Value::Unknown) {
            return Ok(Value::Unknown);
        }
        match (Keyword::new(&name).as_str(), &arguments[..]) {
            ("val", [text]) => self.nested(name.standing_for(&text.text()?), &[]),
            ("offset", [address]) if dialect == Dialect::Asm68k => {
                self.apply(Operator::Subtract, address, &Value::Integer(self.env.section_start))
            }
            (keyword, _) => match built_in(keyword, &arguments, dialect, &self.env.target.charset)?
            {
                Some(value) => Ok(value),
                None => bail!("there is no function `{name}` of {count} arguments"),
            },
        }
    }
}

fn pop(stack: &mut Stack) -> Value {
    stack.pop().expect("the parser gives every step its inputs")
}
