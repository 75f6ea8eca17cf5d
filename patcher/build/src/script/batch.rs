//! Windows batch files.

use std::collections::HashMap;
use std::path::Path;

use mdspiral_asm::Dialect;

use super::pointers::{self, PointerFix};
use super::{Script, as_settings, names_source};
use crate::Asm68kCommand;
use crate::asm68k::path;

const ROM_EXTENSIONS: [&str; 3] = [".bin", ".gen", ".md"];
/// Commands that leave the ROM's bytes as they are.
const SHELL_COMMANDS: [&str; 14] = [
    "call", "copy", "del", "echo", "erase", "fc", "for", "goto", "move", "ren", "rename", "set",
    "start", "type",
];
/// Parts of the names of tools that set the header, pad the file or append debug symbols. The game
/// plays the same without them.
const FINISHING_TOOLS: [&str; 6] =
    ["fixhead", "romfix", "checkfix", "checksum", "rompad", "convsym"];

struct Command {
    /// In lower case, without folder and extension.
    program: String,
    arguments: Vec<String>,
}

pub(super) fn parse(text: &str, source: &Path) -> Result<Option<Script>, String> {
    let commands = commands(text);
    let assembles = |command: &Command| {
        let mut names = command.arguments.iter().flat_map(|word| word.split(','));
        dialect_of(&command.program).filter(|_| names.any(|name| names_source(name, source)))
    };
    let found = commands.iter().enumerate().find_map(|(index, it)| Some((index, assembles(it)?)));
    let Some((index, dialect)) = found else { return Ok(None) };
    let later = commands[index + 1..].iter().take_while(|it| dialect_of(&it.program).is_none());
    let (converters, tools): (Vec<_>, Vec<_>) = later.partition(|it| it.program.contains("p2bin"));
    let mut words = commands[index].arguments.clone();
    let mut settings = if dialect == Dialect::As {
        words.extend(converters.iter().flat_map(|it| it.arguments.clone()));
        as_settings(&words)?
    } else {
        Asm68kCommand::parse(words)?.settings
    };
    settings.dialect = Some(dialect);
    let (fixers, tools): (Vec<_>, Vec<_>) =
        tools.into_iter().partition(|it| it.program == pointers::PROGRAM);
    let pointer_fixes =
        fixers.first().map_or(Ok(Vec::new()), |it| PointerFix::all_of(&it.arguments))?;
    let mut later_programs: Vec<_> =
        tools.into_iter().filter(|it| changes_rom(it)).map(|it| it.program.clone()).collect();
    later_programs.dedup();
    Ok(Some(Script { settings, pointer_fixes, later_programs, ..Script::default() }))
}

fn dialect_of(program: &str) -> Option<Dialect> {
    match program {
        "asm68k" | "axm68k" => Some(Dialect::Asm68k),
        "asl" | "asw" => Some(Dialect::As),
        _ => None,
    }
}

fn changes_rom(command: &Command) -> bool {
    let is_rom = |word: &String| ROM_EXTENSIONS.iter().any(|it| word.to_lowercase().ends_with(it));
    command.arguments.iter().any(is_rom)
        && !SHELL_COMMANDS.contains(&command.program.as_str())
        && !FINISHING_TOOLS.iter().any(|part| command.program.contains(part))
}

/// Every command, whatever condition it stands under. A variable keeps the first value that it is
/// set to, as later ones depend on the script's own arguments.
fn commands(text: &str) -> Vec<Command> {
    let mut variables = HashMap::new();
    let mut commands = Vec::new();
    for line in text.split(['\r', '\n']) {
        let words = words(&expand(line.trim_start_matches([' ', '\t', '@']), &variables));
        let Some((program, arguments)) = without_conditions(&words).split_first() else { continue };
        let program =
            path(program).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        if program == "set" {
            let assignment = arguments.join(" ");
            if let Some((name, value)) = assignment.trim_start_matches("/a ").split_once('=') {
                variables.entry(name.trim().to_lowercase()).or_insert(value.to_owned());
            }
        } else if program != "rem" && !program.starts_with(':') {
            commands.push(Command { program, arguments: arguments.to_vec() });
        }
    }
    commands
}

/// Replaces each `%name%`. One that was never set is empty.
fn expand(line: &str, variables: &HashMap<String, String>) -> String {
    let (mut expanded, mut rest) = (String::new(), line);
    while let Some((before, after)) = rest.split_once('%') {
        expanded += before;
        rest = match after.split_once('%') {
            // The script's own arguments, `%1` and `%*`, and its folder, `%~dp0`.
            _ if after.starts_with(|it: char| it.is_ascii_digit() || it == '*') => &after[1..],
            _ if let Some(rest) = after.strip_prefix("~dp0") => rest,
            Some((name, rest)) if expanded.len() < super::MAX_FILE_BYTES => {
                expanded += variables.get(&name.to_lowercase()).map_or("", String::as_str);
                rest
            }
            _ => after,
        };
    }
    expanded + rest
}

/// The words up to a redirection or a further command, without their quotes.
fn words(line: &str) -> Vec<String> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    for character in line.chars() {
        match character {
            '"' => {
                is_quoted = !is_quoted;
                word.get_or_insert_default();
            }
            '>' | '|' | '&' if !is_quoted => break,
            ' ' | '\t' | '(' | ')' if !is_quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.into_iter().chain(word).collect()
}

fn without_conditions(mut words: &[String]) -> &[String] {
    let is = |word: &String, keyword| word.eq_ignore_ascii_case(keyword);
    loop {
        let condition = match words {
            [first, not, rest @ ..] if is(first, "if") && is(not, "not") => rest,
            [first, rest @ ..] if is(first, "if") => rest,
            _ => return words,
        };
        words = match condition {
            [comparison, command @ ..] if comparison.contains("==") => command,
            [_, operator, _, command @ ..] if operator == "==" || is(operator, "equ") => command,
            [_test, _operand, command @ ..] => command,
            _ => &[],
        };
    }
}
