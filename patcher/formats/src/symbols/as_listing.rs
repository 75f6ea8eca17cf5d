//! The symbol table at the end of a listing by the Macro Assembler AS.

use std::collections::HashSet;

use super::{Symbols, Z80_ADDRESS_SPACE, hexadecimal, is_name};

const HEADING: &str = "symbol table (* = unused)";
const CODE_SEGMENT: &str = "C";
/// The width of the bytes that stand between a line's address and its source.
const BYTES_COLUMNS: usize = 20;

pub(super) fn parse(text: &str) -> Option<Symbols> {
    let is_heading = |line: &str| {
        line.trim_start()
            .get(..HEADING.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(HEADING))
    };
    let mut lines = text.lines();
    lines.find(|line| is_heading(line))?;
    let relocated = relocated_labels(text.lines().take_while(|line| !is_heading(line)));
    let mut symbols = Symbols::default();
    for (name, value, segment) in lines.flat_map(|line| line.split('|')).filter_map(cell) {
        let parent = name.split('.').next().unwrap_or(name).to_ascii_lowercase();
        let is_z80_address = value < Z80_ADDRESS_SPACE && relocated.contains(&parent);
        if segment == CODE_SEGMENT && !is_z80_address {
            symbols.insert(name, value);
        } else {
            symbols.insert_constant(name, value);
        }
    }
    Some(symbols)
}

/// The labels in Z80 code or after `phase`, in lower case. The table does not tell them from the
/// labels of the ROM.
fn relocated_labels<'a>(lines: impl Iterator<Item = &'a str>) -> HashSet<String> {
    let (mut labels, mut saved) = (HashSet::new(), Vec::new());
    let (mut is_z80, mut is_phased) = (false, false);
    for source in lines.filter_map(|line| line.split_once(" : ")?.1.get(BYTES_COLUMNS..)) {
        let mut words = source.split_whitespace().peekable();
        let label = words.next_if(|word| word.ends_with(':') || source.starts_with(word));
        if is_z80 || is_phased {
            labels.extend(label.map(|label| label.trim_end_matches(':').to_ascii_lowercase()));
        }
        match words.next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "cpu" => is_z80 = words.next().is_some_and(|name| name.starts_with(['z', 'Z'])),
            "save" => saved.push(is_z80),
            "restore" => is_z80 = saved.pop().unwrap_or_default(),
            "phase" => is_phased = true,
            "dephase" => is_phased = false,
            _ => {}
        }
    }
    labels
}

/// `*Name : 1F00 C`, where the star marks an unused name. Strings and fractions are passed over.
fn cell(text: &str) -> Option<(&str, u32, &str)> {
    let (name, definition) = text.split_once(':')?;
    let name = name.trim().trim_start_matches('*');
    let (value, segment) = definition.trim().split_once(' ')?;
    // AS makes up names with two underscores for its nameless labels.
    let is_wanted = is_name(name) && !name.starts_with("__") && segment.len() == 1;
    is_wanted.then_some((name, hexadecimal(value)?, segment))
}
