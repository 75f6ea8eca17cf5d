//! Where ASM68K and AS take more, or less, than the instruction table does.
//!
//! Measured on ASM68K 2.53 and AS 1.42 build 212.

use super::request::Request;
use crate::dialect::Dialect::{self, As};
use crate::isa::{self, Form, Mode, Size, Slot};
use crate::problem::Problem;

/// The form that the dialect's assembler chooses. The request is corrected as that assembler would.
pub(super) fn choose_form(request: &mut Request, dialect: Dialect) -> Option<&'static Form> {
    if dialect == As {
        correct_as_slips(request);
    }
    // AS takes `add #1,d0` at its word; ASM68K makes it `addi`.
    let is_literal = |form: &&Form| dialect == As && form.name == request.mnemonic.name;
    let form = request.forms().find(is_literal).or_else(|| request.forms().next());
    form.or_else(|| general_form(request, dialect))
}

fn correct_as_slips(request: &mut Request) {
    match (request.mnemonic.name, request.size) {
        ("swap", Some(Size::Long)) => request.size = None,
        (_, Some(Size::Long)) if request.mnemonic.branches() && request.operands.len() == 1 => {
            request.size = Some(Size::Word);
        }
        ("movep", _) => {
            for operand in request.operands.iter_mut().filter(|it| it.mode == Mode::Indirect) {
                operand.mode = Mode::Displacement;
            }
        }
        _ => {}
    }
}

/// A special name that stands where only the general one fits, such as `addi #1,a0`.
fn general_form(request: &Request, dialect: Dialect) -> Option<&'static Form> {
    let [source, destination] = request.operands[..] else { return None };
    let is_to_memory = !matches!(destination.mode, Mode::Data | Mode::Address);
    let general = match (request.mnemonic.name, source.mode) {
        ("movea", _) if dialect == As => "move",
        (name, Mode::Immediate) => name.strip_suffix('i')?,
        (name, Mode::Data) if dialect == As && (is_to_memory || name == "eori") => {
            name.strip_suffix('i')?
        }
        _ => return None,
    };
    isa::mnemonic(general)?.candidates(request.size, &request.operands).next()
}

/// Why the dialect's assembler refuses an instruction that could be encoded.
pub(super) fn refusal(request: &Request, form: &Form, dialect: Dialect) -> Option<Problem> {
    misleading_size(request, form).or_else(|| sign_extended_displacement(request)).or_else(|| {
        let is_cmpm = dialect == As && form.name == "cmpm" && request.mnemonic.name == "cmp";
        is_cmpm.then(|| {
            Problem::new("AS compares memory with memory only as `cmpm`").at(request.size_span)
        })
    })
}

fn misleading_size(request: &Request, form: &Form) -> Option<Problem> {
    let works_on_bit = matches!(form.name.as_str(), "btst" | "bset" | "bclr" | "bchg");
    let is_register = request.operands.last()?.mode == Mode::Data;
    let (message, help) = match request.size? {
        Size::Byte if request.is_marked_short && !request.mnemonic.branches() => {
            ("`.s` is only for branches", "a byte is `.b`")
        }
        Size::Byte if works_on_bit && is_register => {
            ("in a register, this reaches all 32 bits", "write `.l`, or no size")
        }
        Size::Long if works_on_bit && !is_register => {
            ("in memory, this reaches only one byte", "write `.b`, or no size")
        }
        _ => return None,
    };
    Some(Problem::new(message).help(help).at(request.size_span))
}

/// A positive displacement whose top bit the 68000 will take for a sign.
fn sign_extended_displacement(request: &Request) -> Option<Problem> {
    request.operands.iter().zip(&request.spans).find_map(|(operand, &span)| {
        let value = operand.value.filter(|_| operand.mode == Mode::Displacement)?;
        Some(sign_extension("a displacement", value, 0x1_0000)?.at(span))
    })
}

/// Sources for ASM68K write `moveq #$A0` for a byte whose upper bits do not matter. AS refuses that
/// today, but took it in the builds that older Sonic 2 hacks carry.
pub(super) fn doubt(request: &Request, form: &Form, dialect: Dialect) -> Option<Problem> {
    (dialect == As && form.slots.first() == Some(&Slot::QuickByte)).then_some(())?;
    Some(
        sign_extension("the value of `moveq`", request.operands[0].value?, 0x100)?
            .at(request.spans[0]),
    )
}

fn sign_extension(what: &str, value: i64, wrap: i64) -> Option<Problem> {
    let (least, most) = (-wrap / 2, wrap / 2 - 1);
    (most + 1..wrap).contains(&value).then(|| {
        Problem::new(format!("{what} goes from {least} to {most}, and this is {value}"))
            .help(format!("the 68000 takes it for -${:X}; write that if it is meant", wrap - value))
    })
}
