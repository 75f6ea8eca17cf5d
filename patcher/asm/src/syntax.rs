//! Parsing: from the text of one line to its fields, operands and expressions.
//!
//! Nothing here knows a symbol's value. Every piece is a [`Token`](crate::token::Token) with its span.

mod editor;
mod expression;
mod literal;
mod m68k_operand;
mod operator;
mod scan;
mod statement;

pub(crate) use editor::Editor;
pub(crate) use expression::{Expression, Inquiry, Prefix, Step};
pub(crate) use literal::{Number, escaped_byte};
pub(crate) use m68k_operand::{OperandValue, m68k_operand, register_operand};
pub(crate) use operator::Operator;
pub(crate) use scan::{
    Keyword, is_local, is_name, name_length, string_end, strip_comment, symbol_length, unquoted,
    word_length,
};
pub(crate) use statement::{OperandKind, Statement, count_operands, split_operands};
