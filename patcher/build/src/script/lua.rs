//! The Lua scripts of the Sonic Retro disassemblies and the hacks that are built on them.
//!
//! They call `build_rom(source, rom, AS's arguments, p2bin's arguments, ...)`, and make those
//! arguments from settings at their top. So this knows just enough Lua for that: strings, `true` and
//! `false`, variables, `..`, `and`, `or` and `not`.

use std::collections::HashMap;
use std::path::Path;

use super::pointers::{self, PointerFix};
use super::{Script, as_settings, names_source};

const BUILD_FUNCTIONS: [&str; 3] = ["build_rom", "build_rom_and_handle_failure", "assemble_file"];
const MAX_NESTING: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Token<'a> {
    Name(&'a str),
    Text(&'a str),
    Sign(&'a str),
}

#[derive(Clone, Debug, PartialEq)]
enum Value {
    Text(String),
    Truth(bool),
}

type Variables<'a> = HashMap<&'a str, Option<Value>>;

pub(super) fn parse(text: &str, source: &Path) -> Result<Option<Script>, String> {
    let tokens = tokens(text);
    let mut variables = Variables::new();
    for start in 0..tokens.len() {
        match &tokens[start..] {
            [Token::Name(name), Token::Sign("="), rest @ ..] => {
                let value = Reader { rest, variables: &variables, nesting: 0 }.either();
                // A later assignment stands under a condition, which is not followed.
                variables.entry(name).or_insert(value);
            }
            [Token::Name(name), Token::Sign("("), rest @ ..] if BUILD_FUNCTIONS.contains(name) => {
                if let Some(words) = call_words(rest, &variables, source)? {
                    return Ok(Some(Script {
                        settings: as_settings(&words)?,
                        pointer_fixes: pointer_fixes(rest)?,
                        ..Script::default()
                    }));
                }
            }
            _ => {}
        }
    }
    Ok(None)
}

/// The scripts call `os.execute(tools.fixpointer .. " ARGUMENTS")`.
fn pointer_fixes(tokens: &[Token]) -> Result<Vec<PointerFix>, String> {
    let arguments = tokens.windows(3).find_map(|tokens| match tokens {
        [Token::Name(pointers::PROGRAM), Token::Sign(".."), Token::Text(text)] => Some(*text),
        _ => None,
    });
    PointerFix::all_of(&Vec::from_iter(arguments.unwrap_or_default().split_whitespace()))
}

/// The command-line words among a call's arguments, if it builds `source`.
fn call_words(
    tokens: &[Token],
    variables: &Variables,
    source: &Path,
) -> Result<Option<Vec<String>>, String> {
    // The scripts' shared library always makes letter case count.
    let mut words = vec!["-U".to_owned()];
    let mut arguments = arguments(tokens).into_iter();
    let value = |argument| Reader { rest: argument, variables, nesting: 0 }.whole();
    match arguments.next().and_then(value) {
        Some(Value::Text(file)) if names_source(&file, source) => {}
        _ => return Ok(None),
    }
    for argument in arguments {
        let is_option = |token: &Token| matches!(token, Token::Text(text) if text.contains('='));
        match value(argument) {
            Some(Value::Text(text)) => words.extend(text.split_whitespace().map(str::to_owned)),
            None if argument.iter().any(is_option) => {
                return Err("the options for p2bin cannot be worked out without running it".into());
            }
            _ => {}
        }
    }
    Ok(Some(words))
}

/// The tokens between the commas, up to the bracket that closes the call.
fn arguments<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let (mut arguments, mut start, mut depth) = (Vec::new(), 0, 0);
    for (index, token) in tokens.iter().enumerate() {
        match token {
            Token::Sign("(" | "{") => depth += 1,
            Token::Sign(")" | "}") if depth > 0 => depth -= 1,
            Token::Sign(sign @ ("," | ")")) if depth == 0 => {
                arguments.push(&tokens[start..index]);
                start = index + 1;
                if *sign == ")" {
                    break;
                }
            }
            _ => {}
        }
    }
    arguments
}

/// Evaluates the expression at the start of some tokens. `None` is a value that is not known.
struct Reader<'r> {
    rest: &'r [Token<'r>],
    variables: &'r Variables<'r>,
    nesting: usize,
}

impl Reader<'_> {
    fn whole(mut self) -> Option<Value> {
        self.either().filter(|_| self.rest.is_empty())
    }

    fn either(&mut self) -> Option<Value> {
        let mut value = self.both()?;
        while self.accept(Token::Name("or")) {
            let other = self.both()?;
            value = if value == Value::Truth(false) { other } else { value };
        }
        Some(value)
    }

    fn both(&mut self) -> Option<Value> {
        let mut value = self.joined()?;
        while self.accept(Token::Name("and")) {
            let other = self.joined()?;
            value = if value == Value::Truth(false) { value } else { other };
        }
        Some(value)
    }

    fn joined(&mut self) -> Option<Value> {
        let mut value = self.term()?;
        while self.accept(Token::Sign("..")) {
            let (Value::Text(left), Value::Text(right)) = (value, self.term()?) else {
                return None;
            };
            value = Value::Text(Some(left + &right).filter(|it| it.len() < super::MAX_FILE_BYTES)?);
        }
        Some(value)
    }

    fn term(&mut self) -> Option<Value> {
        let token = self.rest.split_off_first().filter(|_| self.nesting < MAX_NESTING)?;
        self.nesting += 1;
        let value = match *token {
            Token::Text(text) => Value::Text(text.to_owned()),
            Token::Name("true") => Value::Truth(true),
            Token::Name("false" | "nil") => Value::Truth(false),
            Token::Name("not") => Value::Truth(self.term()? == Value::Truth(false)),
            Token::Name(name) => self.variables.get(name)?.clone()?,
            Token::Sign("(") => self.either().filter(|_| self.accept(Token::Sign(")")))?,
            Token::Sign(_) => return None,
        };
        self.nesting -= 1;
        Some(value)
    }

    fn accept(&mut self, token: Token) -> bool {
        self.rest.first() == Some(&token) && self.rest.split_off_first().is_some()
    }
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let through = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
        let is_in_name = |it: char| it.is_ascii_alphanumeric() || it == '_';
        let length = if rest.starts_with("--[[") || rest.starts_with("[[") {
            through("]]")
        } else if rest.starts_with("--") {
            rest.find(['\r', '\n']).unwrap_or(rest.len())
        } else if first == '"' || first == '\'' {
            let inside = string_contents(&rest[1..], first);
            tokens.push(Token::Text(inside));
            rest.len().min(inside.len() + 2)
        } else if is_in_name(first) {
            let length = rest.find(|it| !is_in_name(it)).unwrap_or(rest.len());
            tokens.push(Token::Name(&rest[..length]));
            length
        } else {
            let is_double = ["..", "==", "~=", "<=", ">="].iter().any(|it| rest.starts_with(it));
            let length = if is_double { 2 } else { first.len_utf8() };
            tokens.push(Token::Sign(&rest[..length]));
            length
        };
        rest = rest[length..].trim_start();
    }
    tokens
}

fn string_contents(text: &str, quote: char) -> &str {
    let mut is_escaped = false;
    let end = text.find(|character| {
        let closes = character == quote && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        closes
    });
    &text[..end.unwrap_or(text.len())]
}
