//! The 68000's instructions: read the operands, optimise, choose a form of the table, encode.

mod dialects;
mod illegal;
mod optimise;
mod request;

pub(crate) use illegal::too_large;
pub(crate) use optimise::UnsizedBranches;

use crate::dialect::Dialect;
use crate::environment::Environment;
use crate::isa::{ADDRESS_MASK, Form, Misfit, Mnemonic, Mode, Size};
use crate::layout::Layout;
use crate::problem::{Outcome, Problem};
use crate::syntax::{OperandKind, Statement};
use illegal::{explain_illegal, explain_misfit};
use optimise::Optimiser;
use request::Request;

const NOP: [u8; 2] = [0x4E, 0x71];

pub(crate) fn assemble(
    layout: &mut Layout,
    env: &mut Environment,
    branches: &mut UnsizedBranches,
    mnemonic: &'static Mnemonic,
    statement: &Statement,
) -> Outcome {
    let has_operands = !mnemonic.forms[0].slots.is_empty();
    let statement = env.drop_remark(
        statement,
        if has_operands { OperandKind::Addresses } else { OperandKind::None },
    );
    align(layout, env)?;
    layout.place_label(env, &statement);
    let mut request = Request::read(env, mnemonic, &statement)?;
    let (dialect, address) = (env.dialect, env.here.address as u32);
    Optimiser { dialect, switches: env.switches, address }.optimise(&mut request, branches);
    let form =
        dialects::choose_form(&mut request, dialect).ok_or_else(|| explain_illegal(&request))?;
    if let Some(problem) = dialects::refusal(&request, form, dialect) {
        env.reports.error(problem);
    }
    if let Some(problem) = dialects::doubt(&request, form, dialect) {
        env.warn(problem);
    }
    let encoding = form.encode(&request.operands, address);
    match &encoding.misfit {
        Some((_, Misfit::BranchToNext)) if dialect == Dialect::As && form.name != "bsr" => {
            return layout.emit(env, &NOP);
        }
        Some((position, misfit)) => {
            let target = request.operands[*position].value.unwrap_or_default() as u32;
            let is_half_placed = is_provisional(env, address) != is_provisional(env, target);
            env.reports
                .error(explain_misfit(misfit, form, is_half_placed).at(request.spans[*position]));
        }
        None => warn_of_odd_addresses(env, &request, form),
    }
    layout.emit(env, encoding.bytes())
}

fn align(layout: &mut Layout, env: &mut Environment) -> Outcome {
    let pads = env.dialect == Dialect::As && env.switches.auto_even;
    if layout.output.is_odd() && !pads {
        let address = env.here.address as u32;
        let problem = Problem::new(format!("this instruction is at the odd address ${address:X}"));
        env.reports
            .error(problem.help("the 68000 cannot run it there: put `even` after the data above"));
    }
    layout.carry_label_over_padding(env);
    layout.pad_to_even(env)
}

/// Only a warning, as games hold such lines where they never run, or to test their crash screen.
fn warn_of_odd_addresses(env: &mut Environment, request: &Request, form: &Form) {
    let action = match (form.name.as_str(), form.size) {
        ("lea" | "pea", _) => return,
        ("jmp" | "jsr", _) => "jumps to",
        (_, Size::Byte) => return,
        (_, Size::Word) => "accesses a word at",
        (_, Size::Long) => "accesses a longword at",
    };
    for (operand, &span) in request.operands.iter().zip(&request.spans) {
        if matches!(operand.mode, Mode::AbsoluteShort | Mode::AbsoluteLong | Mode::PcDisplacement)
            && let Some(address) = operand.value.map(|it| it as u32).filter(|it| it % 2 == 1)
        {
            let place = match is_provisional(env, address) {
                true => "an odd address".to_owned(),
                false => format!("the odd address ${:X}", address & ADDRESS_MASK),
            };
            let problem = Problem::new(format!("this {action} {place}")).at(span);
            env.warn(
                problem.help(
                    "the 68000 crashes with an address error; a label needs `even` before it",
                ),
            );
        }
    }
}

/// Whether the address only stands in for one that the host has not chosen yet.
fn is_provisional(env: &Environment, address: u32) -> bool {
    env.outside.as_ref().is_some_and(|outside| outside.host.is_provisional(address))
}
