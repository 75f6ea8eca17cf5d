//! Directives that move the address: origins, alignment, phases, sections and structures.

use std::path::{Component, PathBuf};

use crate::dialect::Dialect;
use crate::environment::Environment;
use crate::layout::{Group, Layout};
use crate::problem::{Outcome, Problem, bail};
use crate::syntax::{Keyword, Statement};
use crate::text::readable;
use crate::token::Token;

pub(super) fn origin(layout: &mut Layout, env: &mut Environment, statement: &Statement) -> Outcome {
    if let Some(address) = env.integer(statement.operands)? {
        // Only newer builds of AS take it for an address within the phase.
        if env.dialect == Dialect::Asm68k || env.sources.has_flat_phases {
            layout.output.cancel_phases();
        }
        layout.output.set_address(address);
    }
    layout.place_label(env, statement);
    Ok(())
}

/// ASM68K pads before it places the label.
pub(super) fn even(layout: &mut Layout, env: &mut Environment, statement: &Statement) -> Outcome {
    if env.dialect == Dialect::Asm68k {
        layout.pad_to_even(env)?;
    }
    layout.place_label(env, statement);
    layout.pad_to_even(env)
}

/// How far it is to `offset` past the last multiple of `boundary`, or else past the next.
fn padding(
    layout: &Layout,
    env: &mut Environment,
    offset: usize,
    boundary: Token,
) -> Outcome<usize> {
    let step = env.integer(boundary)?.unwrap_or(1);
    if step < 1 {
        bail!(at boundary, "an alignment is at least 1, and this is {step}");
    }
    let past = layout.output.address().rem_euclid(step) as usize;
    Ok(offset.checked_sub(past).unwrap_or_else(|| step as usize - past + offset))
}

pub(super) fn align(layout: &mut Layout, env: &mut Environment, statement: &Statement) -> Outcome {
    let ([boundary], [fill]) = statement.take()?;
    let length = padding(layout, env, 0, boundary)?;
    if fill.is_none() && env.dialect == Dialect::As {
        layout.output.skip(length as i64);
        return Ok(());
    }
    let fill = fill.map_or(Ok(0), |fill| env.integer_or_zero(fill))?;
    layout.emit_repeated(env, &[fill as u8], length)
}

pub(super) fn cnop(layout: &mut Layout, env: &mut Environment, statement: &Statement) -> Outcome {
    let ([offset, boundary], []) = statement.take()?;
    let offset = env.count(offset)?;
    let length = padding(layout, env, offset, boundary)?;
    layout.emit_repeated(env, &[0], length)
}

/// The phase opens even if its address is faulty, so that its end causes no further error.
pub(super) fn begin_phase(
    layout: &mut Layout,
    env: &mut Environment,
    statement: &Statement,
) -> Outcome {
    let address = env.integer_or_zero(statement.operands);
    if env.sources.has_flat_phases {
        layout.output.end_phase();
    }
    layout.output.begin_phase(address.clone().unwrap_or(0));
    address.map(drop)
}

pub(super) fn end_phase(layout: &mut Layout, env: &mut Environment, _: &Statement) -> Outcome {
    if !layout.output.end_phase() && env.dialect == Dialect::Asm68k {
        bail!("`objend` has no `obj` before it");
    }
    Ok(())
}

pub(super) fn group(layout: &mut Layout, env: &mut Environment, statement: &Statement) -> Outcome {
    let mut group = Group { name: statement.required_label()?.to_string(), ..Group::default() };
    for attribute in statement.split() {
        let (name, value) = attribute.split_at(attribute.find('(').unwrap_or(attribute.len()));
        match Keyword::new(&name).as_str() {
            "org" => group.origin = env.integer(value)?,
            "size" => group.size_bytes = Some(env.count(value)?),
            "bss" => group.is_blank = true,
            "file" => group.file = Some(file_path(env, value).map_err(|it| it.at(attribute))?),
            // Overlays are told apart by their files here, and placed by their `org`.
            "over" if statement.operands.to_ascii_lowercase().contains("org(") => {}
            "word" => {}
            _ => {
                let problem = Problem::new(format!("the attribute `{name}` is not supported"));
                return Err(problem.at(attribute).help(
                    "the attributes are org(address), size(bytes), file(path), bss, word, \
                     and over(group) beside org",
                ));
            }
        }
    }
    layout.sections.add_group(group)
}

/// A source may come from a stranger, so it can write only within its own folder.
fn file_path(env: &Environment, bracketed: Token) -> Outcome<PathBuf> {
    if env.outside.is_some() {
        bail!("there is only one output here");
    }
    let name = bracketed.between('(', ')').unwrap_or(bracketed).without_quotes();
    let path = PathBuf::from(readable(&name).replace('\\', "/"));
    let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if path.file_name().is_none() || !path.components().all(stays_inside) {
        bail!("`{name}` is not a file within the main source's folder");
    }
    Ok(env.sources.main_folder().join(path))
}

/// `section name,group`, or `name section attributes` for one with a group of its own.
pub(super) fn section(
    layout: &mut Layout,
    env: &mut Environment,
    statement: &Statement,
) -> Outcome {
    let (name, group_name) = match statement.label {
        Some(name) => (name, name),
        None => statement.take().map(|([name], [group])| (name, group.unwrap_or(name.first(0))))?,
    };
    let number = match layout.sections.find(&name) {
        Some(known) => known,
        None => {
            if statement.label.is_some() {
                group(layout, env, statement)?;
            }
            layout.sections.add(env, &name, group_name)?
        }
    };
    layout.sections.switch(env, &mut layout.output, number);
    Ok(())
}

pub(super) fn push_section(layout: &mut Layout, _: &mut Environment, _: &Statement) -> Outcome {
    layout.sections.saved.push(layout.sections.current);
    Ok(())
}

pub(super) fn pop_section(layout: &mut Layout, env: &mut Environment, _: &Statement) -> Outcome {
    let Some(saved) = layout.sections.saved.pop() else { bail!("`pops` has no `pushs` before it") };
    layout.sections.switch(env, &mut layout.output, saved);
    Ok(())
}

pub(super) fn begin_structure(
    layout: &mut Layout,
    _: &mut Environment,
    statement: &Statement,
) -> Outcome {
    let separator = if statement.has_flag("dots") { "." } else { "_" };
    layout.begin_structure(
        &statement.required_label()?,
        separator,
        !statement.has_flag("noextnames"),
    );
    Ok(())
}

pub(super) fn end_structure(
    layout: &mut Layout,
    env: &mut Environment,
    statement: &Statement,
) -> Outcome {
    layout.end_structure(env, Some(statement.operands).filter(|name| !name.is_empty()))
}
