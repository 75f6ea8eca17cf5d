//! Signatures: short fingerprints of code, which find a routine or a variable wherever a hack
//! has moved it.

mod matching;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::Deserialize;

const WORD_DIGITS: usize = 4;

/// The values of the `{names}` in a signature.
pub type Known = BTreeMap<String, u32>;

/// A pattern of words that code may match.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Signature(Vec<Token>);

#[derive(Clone, Debug)]
enum Token {
    /// One word, whose bits under `mask` equal `bits`.
    Word {
        bits: u16,
        mask: u16,
        result: Option<Reading>,
    },
    /// One word that equals the low word of a name.
    Named(String),
    Branch,
    /// A `bsr` or `jsr` whose target starts with `target`, which may be empty.
    Call {
        target: Vec<Token>,
        is_result: bool,
    },
    Gap,
    Here,
}

/// How a matched word becomes the signature's result.
#[derive(Clone, Copy, Debug)]
enum Reading {
    Byte,
    Word,
    /// The word and the next one.
    Long,
    /// An `(address).w` operand.
    Ram,
    /// The address of the table in a `table(pc,d0.w)` operand.
    Table,
    /// A `table(pc,d0.w)` operand, and which of that table's word offsets to follow.
    Entry(u8),
}

impl Signature {
    /// Also takes what a hex editor shows, such as `4E 75`: pairs of bytes become words.
    pub fn parse_bytes_or_words(text: &str) -> Result<Self, String> {
        let digits: String =
            text.chars().filter(|c| !c.is_whitespace() && !"$,".contains(*c)).collect();
        if !digits.len().is_multiple_of(2)
            || !digits.chars().all(|c| c == '?' || c.is_ascii_hexdigit())
        {
            return text.parse();
        }
        let word = |digits: &[u8]| format!("{:?<WORD_DIGITS$} ", String::from_utf8_lossy(digits));
        digits.as_bytes().chunks(WORD_DIGITS).map(word).collect::<String>().parse()
    }

    /// The length of the shortest match.
    pub fn least_bytes(&self) -> usize {
        2 * self.0.iter().filter(|token| !matches!(token, Token::Gap | Token::Here)).count()
    }

    /// Whether its result is a place in the middle of the code that it matches.
    pub(crate) fn marks_inner_place(&self) -> bool {
        self.0.iter().skip(1).any(|token| matches!(token, Token::Here))
    }

    /// The names that matching needs.
    pub fn names(&self) -> Vec<&str> {
        flatten(&self.0)
            .into_iter()
            .filter_map(|token| if let Token::Named(name) = token { Some(&**name) } else { None })
            .collect()
    }

    /// The bytes that every match starts with. A search of the whole ROM needs some.
    pub fn fixed_start(&self) -> Vec<u8> {
        let fixed = self.0.iter().map_while(|token| match token {
            Token::Word { result: Some(Reading::Long), .. } => None,
            Token::Word { bits, mask: u16::MAX, .. } => Some(bits.to_be_bytes()),
            _ => None,
        });
        fixed.flatten().collect()
    }
}

fn flatten(tokens: &[Token]) -> Vec<&Token> {
    let inner = tokens.iter().flat_map(|token| match token {
        Token::Call { target, .. } => target.as_slice(),
        _ => &[],
    });
    tokens.iter().chain(inner).collect()
}

impl TryFrom<String> for Signature {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl FromStr for Signature {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let spaced = text.replace('(', "( ").replace(')', " ) ");
        let mut words = spaced.split_whitespace();
        let mut tokens = Vec::new();
        while let Some(word) = words.next() {
            tokens.push(if word == "call(" { parse_call(&mut words)? } else { word.parse()? });
        }
        match flatten(&tokens).into_iter().filter(|token| token.is_result()).count() {
            _ if tokens.is_empty() => Err("a signature cannot be empty".to_owned()),
            0 | 1 => Ok(Self(tokens)),
            _ => Err("a signature can have only one <result>".to_owned()),
        }
    }
}

fn parse_call<'a>(words: &mut impl Iterator<Item = &'a str>) -> Result<Token, String> {
    let mut target = Vec::new();
    loop {
        match words.next().ok_or("`call(` has no closing `)`")? {
            ")" => return Ok(Token::Call { target, is_result: false }),
            "call(" => return Err("`call(` cannot be nested".to_owned()),
            word => target.push(word.parse()?),
        }
    }
}

impl Token {
    fn is_result(&self) -> bool {
        matches!(
            self,
            Self::Here | Self::Word { result: Some(_), .. } | Self::Call { is_result: true, .. }
        )
    }
}

impl FromStr for Token {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let token = match text {
            "branch" => Some(Self::Branch),
            "call" => Some(Self::Call { target: Vec::new(), is_result: false }),
            "<call>" => Some(Self::Call { target: Vec::new(), is_result: true }),
            "..." => Some(Self::Gap),
            "<here>" => Some(Self::Here),
            _ => match text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
                Some(name) => Some(Self::Named(name.to_owned())),
                None => parse_word(text),
            },
        };
        token.ok_or_else(|| {
            format!(
                "{text:?} cannot be part of a signature: expected four hexadecimal digits or `?`, \
                 `branch`, `call`, `...`, a {{name}} or a <result>"
            )
        })
    }
}

/// Reads `4E7?`, `<ram>`, or both at once as in `70??<byte>`.
fn parse_word(text: &str) -> Option<Token> {
    let (digits, result) = match text.split_once('<') {
        Some((digits, reading)) => (digits, Some(parse_reading(reading.strip_suffix('>')?)?)),
        None => (text, None),
    };
    if digits.len() != WORD_DIGITS && !digits.is_empty() {
        return None;
    }
    let (bits, mask) = digits.chars().try_fold((0, 0), |(bits, mask), digit| match digit {
        '?' => Some((bits << 4, mask << 4)),
        _ => Some((bits << 4 | digit.to_digit(16)? as u16, mask << 4 | 0xF)),
    })?;
    Some(Token::Word { bits, mask, result })
}

fn parse_reading(text: &str) -> Option<Reading> {
    match text {
        "byte" => Some(Reading::Byte),
        "word" => Some(Reading::Word),
        "long" => Some(Reading::Long),
        "ram" => Some(Reading::Ram),
        "table" => Some(Reading::Table),
        _ => text.strip_prefix("entry")?.parse().ok().map(Reading::Entry),
    }
}
