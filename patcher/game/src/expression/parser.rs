//! Precedence climbing over the tokens of an expression.

use super::{Binary, Form, Formula, Term, Unary, tokens};
use crate::syntax::{Cause, unknown};

/// From the loosest binding to the tightest. Unlike in C, `status & 2 != 0` tests the bit.
const LEVELS: [&[(&str, Binary)]; 9] = [
    &[("||", Binary::Or)],
    &[("&&", Binary::And)],
    &[
        ("==", Binary::Equal),
        ("!=", Binary::NotEqual),
        ("<", Binary::Less),
        ("<=", Binary::LessOrEqual),
        (">", Binary::Greater),
        (">=", Binary::GreaterOrEqual),
    ],
    &[("|", Binary::BitOr)],
    &[("^", Binary::BitXor)],
    &[("&", Binary::BitAnd)],
    &[("<<", Binary::ShiftLeft), (">>", Binary::ShiftRight)],
    &[("+", Binary::Add), ("-", Binary::Subtract)],
    &[("*", Binary::Multiply), ("/", Binary::Divide), ("%", Binary::Remainder)],
];
const COMPARISON_LEVEL: usize = 2;
const FUNCTIONS: [&str; 6] = ["abs", "min", "max", "prev", "count", "nearest"];

pub(super) fn parse(text: &str) -> Result<Formula, Cause> {
    let tokens = tokens::split(text)?;
    let mut parser = Parser { tokens: &tokens, position: 0 };
    let formula = parser.binary(0)?;
    match parser.peek() {
        None => Ok(formula),
        Some(_) => Err(parser.expected("an operator such as && or +")),
    }
}

struct Parser<'a> {
    tokens: &'a [&'a str],
    position: usize,
}

impl<'a> Parser<'a> {
    fn binary(&mut self, loosest_level: usize) -> Result<Formula, Cause> {
        let mut left = self.operand()?;
        let mut previous_level = None;
        while let Some((level, operator)) = self.operator().filter(|next| next.0 >= loosest_level) {
            if previous_level.replace(level) == Some(level) && level == COMPARISON_LEVEL {
                return Err("comparisons cannot be chained; join them with &&".into());
            }
            self.position += 1;
            left = Formula::Binary(operator, Box::new([left, self.binary(level + 1)?]));
        }
        Ok(left)
    }

    fn operator(&self) -> Option<(usize, Binary)> {
        let token = self.peek()?;
        LEVELS.iter().enumerate().find_map(|(level, operators)| {
            operators.iter().find(|(sign, _)| *sign == token).map(|found| (level, found.1))
        })
    }

    fn operand(&mut self) -> Result<Formula, Cause> {
        for (sign, operator) in [("-", Unary::Negate), ("!", Unary::Not), ("~", Unary::Complement)]
        {
            if self.take(sign) {
                return Ok(Formula::Unary(operator, Box::new(self.operand()?)));
            }
        }
        if self.take("(") {
            return self.until(")");
        }
        let start = self.position;
        let word = self.word("a number or a name")?;
        if let Some(number) = tokens::number(word) {
            number.map(Formula::Number)
        } else if self.take("(") {
            self.function(word, start)
        } else if self.take("[") {
            let address = Box::new(self.until("]")?);
            Ok(self.term(start, Form::Memory { type_name: word.into(), address }))
        } else {
            Ok(self.term(start, Form::Name))
        }
    }

    fn function(&mut self, name: &str, start: usize) -> Result<Formula, Cause> {
        let form = match name.to_ascii_lowercase().as_str() {
            "abs" => return Ok(Formula::Unary(Unary::Abs, Box::new(self.until(")")?))),
            "min" => return self.of_two(Binary::Min),
            "max" => return self.of_two(Binary::Max),
            "prev" => Form::Previous(Box::new(self.until(")")?)),
            "count" => Form::Count { kind: self.kind()? },
            "nearest" => Form::Nearest { kind: self.kind()?, field: self.field()? },
            _ => return Err(unknown("function", name, FUNCTIONS)),
        };
        Ok(self.term(start, form))
    }

    fn of_two(&mut self, operator: Binary) -> Result<Formula, Cause> {
        Ok(Formula::Binary(operator, Box::new([self.until(",")?, self.until(")")?])))
    }

    fn kind(&mut self) -> Result<String, Cause> {
        let kind = self.word("a kind of object, such as badnik")?;
        self.require(")").map(|()| kind.into())
    }

    fn field(&mut self) -> Result<String, Cause> {
        let field = self.peek().and_then(|token| token.strip_prefix('.'));
        let field = field.ok_or_else(|| self.expected("a field, as in nearest(badnik).x"))?;
        self.position += 1;
        Ok(field.into())
    }

    /// The term that began at the token `start` and has just ended.
    fn term(&self, start: usize, form: Form) -> Formula {
        Formula::Operand(Term { text: self.tokens[start..self.position].concat(), form })
    }

    fn word(&mut self, what: &str) -> Result<&'a str, Cause> {
        let word = self.peek().filter(|token| tokens::is_word(token));
        let word = word.ok_or_else(|| self.expected(what))?;
        self.position += 1;
        Ok(word)
    }

    fn until(&mut self, closing: &str) -> Result<Formula, Cause> {
        let inside = self.binary(0)?;
        self.require(closing).map(|()| inside)
    }

    fn peek(&self) -> Option<&'a str> {
        self.tokens.get(self.position).copied()
    }

    fn take(&mut self, sign: &str) -> bool {
        let found = self.peek() == Some(sign);
        self.position += usize::from(found);
        found
    }

    fn require(&mut self, sign: &str) -> Result<(), Cause> {
        if self.take(sign) { Ok(()) } else { Err(self.expected(&format!("`{sign}`"))) }
    }

    fn expected(&self, what: &str) -> Cause {
        match self.peek() {
            Some(token) => format!("expected {what}, but found `{token}`"),
            None => format!("expected {what} at the end"),
        }
    }
}
