//! Explaining why the 68000 has no such instruction, and what it has instead.

use super::request::Request;
use crate::isa::{Form, Misfit, Mode, Modes, Size, Slot, signed};
use crate::problem::Problem;
use crate::syntax::count_operands;

pub(super) fn explain_illegal(request: &Request) -> Problem {
    let (name, count) = (request.mnemonic.name, request.operands.len());
    let all = || request.mnemonic.forms.iter().copied();
    let forms: Vec<_> = all().filter(|form| form.slots.len() == count).collect();
    if forms.is_empty() {
        let wanted = count_operands(request.mnemonic.forms[0].slots.len());
        return Problem::new(format!("`{name}` takes {wanted}, not {count}"));
    }
    let fitting: Vec<_> = all().filter(|form| form.takes_operands(&request.operands)).collect();
    let sized: Vec<_> =
        forms.iter().copied().filter(|form| form.takes_size(request.size)).collect();
    match (fitting.is_empty(), sized.is_empty()) {
        (true, false) => illegal_mode(request, &sized),
        (true, true) => illegal_size(name, &forms).at(request.size_span),
        (false, _) => illegal_size(name, &fitting).at(request.size_span),
    }
}

fn illegal_size(name: &str, forms: &[&Form]) -> Problem {
    let mut suffixes: Vec<_> =
        forms.iter().filter_map(|form| Some((form.size as u8, form.size_suffix()?))).collect();
    suffixes.sort_unstable();
    suffixes.dedup();
    let suffixes: Vec<_> = suffixes.into_iter().map(|(_, suffix)| suffix).collect();
    let problem = Problem::new(format!("`{name}` cannot have this size here"));
    match suffixes.is_empty() {
        true => problem.help("it takes no size"),
        false => problem.help(format!("with these operands it takes {}", suffixes.join(" "))),
    }
}

/// Blames the last operand that could be changed alone to make the instruction legal.
fn illegal_mode(request: &Request, forms: &[&Form]) -> Problem {
    let operands = &request.operands;
    let legal_at = |position: usize, alone: bool| {
        let others_fit = |form: &&&Form| {
            let fits = |other: usize| form.slots[other].modes().contains(operands[other].mode);
            !alone || (0..operands.len()).all(|other| other == position || fits(other))
        };
        forms
            .iter()
            .filter(others_fit)
            .fold(Modes::default(), |all, form| all.union(form.slots[position].modes()))
    };
    let mut positions = (0..operands.len()).rev();
    let culprit = positions.find(|&position| legal_at(position, true) != Modes::default());
    let position = culprit.unwrap_or(0);
    let legal: Vec<_> = legal_at(position, culprit.is_some()).iter().map(Mode::spelling).collect();
    let role = match (operands.len(), position) {
        (1, _) => "operand",
        (_, 0) => "source",
        _ => "destination",
    };
    let (name, found) = (request.mnemonic.name, operands[position].mode.spelling());
    Problem::new(format!("`{name}` cannot take {found} as its {role} here"))
        .at(request.spans[position])
        .help(format!("it can take {}", legal.join(", ")))
}

/// `is_half_placed`: only one of the instruction and its target has its final address yet.
pub(super) fn explain_misfit(misfit: &Misfit, form: &Form, is_half_placed: bool) -> Problem {
    match misfit {
        Misfit::Range { what, value, allowed } => Problem::new(format!(
            "{what} goes from {} to {}, and this is {value}",
            allowed.start(),
            allowed.end()
        )),
        Misfit::Immediate { value, size } => too_large(*value, *size),
        Misfit::ShortAddress(address) => {
            let in_ram = u16::try_from(*address).map(|low| format!(", or $FFFF{low:X} for RAM"));
            Problem::new(format!("${:X} is not a short address", *address as u32)).help(format!(
                "`.w` reaches $0 to $7FFF and $FF8000 to $FFFFFF: use `.l`{}",
                in_ram.unwrap_or_default()
            ))
        }
        Misfit::Distance { slot, distance, allowed } => {
            let (least, most) = (allowed.start(), allowed.end());
            let message = match is_half_placed {
                true => "the target is out of reach, as free space may be anywhere".to_owned(),
                false => format!(
                    "the target is {distance} bytes away, out of the range {least} to {most}"
                ),
            };
            Problem::new(message).help(match (slot, form.name.as_str()) {
                (Slot::ShortBranch, name) if !is_half_placed => format!("use `{name}.w`"),
                (_, "bsr") => "use `jsr`".to_owned(),
                (_, "bra") => "use `jmp`".to_owned(),
                (Slot::ShortBranch | Slot::WordBranch, _) => "branch to a `jmp` nearby".to_owned(),
                _ => "move the target closer, or load its absolute address with `lea`".to_owned(),
            })
        }
        Misfit::BranchToNext => {
            Problem::new("a short branch cannot go to the very next instruction")
                .help(format!("use `{}.w`, or remove the branch", form.name))
        }
        Misfit::OddTarget(address) => {
            Problem::new(format!("the target is at the odd address ${:X}", *address as u32))
                .help("put `even` before its label")
        }
    }
}

pub(crate) fn too_large(value: i64, size: Size) -> Problem {
    let limit = 1i64 << (8 * size.bytes());
    let hexadecimal = if value > 0 { format!(" (${value:X})") } else { String::new() };
    Problem::new(format!("{}{hexadecimal} does not fit in a {}", signed(value), size.name()))
        .help(format!("a {} holds {} to {}", size.name(), -limit / 2, limit - 1))
}
