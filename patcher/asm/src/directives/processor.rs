//! AS's directives for the target processor and its character set.

use crate::environment::{Charset, Cpu, Environment, Value};
use crate::layout::Layout;
use crate::problem::{Outcome, Problem, bail};
use crate::syntax::{Keyword, Statement};
use crate::text::bytes_of;
use crate::token::Token;

pub(super) fn cpu(layout: &mut Layout, env: &mut Environment, statement: &Statement) -> Outcome {
    let name = statement.operands;
    let Some(cpu) = Cpu::ALL.into_iter().find(|cpu| cpu.name().eq_ignore_ascii_case(&name)) else {
        let problem = Problem::new(format!("the Genesis has no `{name}`")).at(name);
        return Err(problem.help("the processors are 68000, z80 and z80undoc"));
    };
    select(layout, env, cpu);
    Ok(())
}

/// As in AS, choosing a processor turns padding back on.
fn select(layout: &mut Layout, env: &mut Environment, cpu: Cpu) {
    env.target.cpu = cpu;
    env.switches.auto_even = true;
    layout.output.end_run();
}

pub(super) fn padding(env: &mut Environment, statement: &Statement) -> Outcome {
    env.switches.auto_even = match Keyword::new(&statement.operands).as_str() {
        "on" => true,
        "off" => false,
        _ => bail!(at statement.operands, "`padding` takes `on` or `off`"),
    };
    Ok(())
}

pub(super) fn save(env: &mut Environment, _: &Statement) -> Outcome {
    env.target.save();
    Ok(())
}

pub(super) fn restore(layout: &mut Layout, env: &mut Environment, _: &Statement) -> Outcome {
    let Some(cpu) = env.target.restore() else { bail!("`restore` has no `save` before it") };
    if cpu != env.target.cpu {
        select(layout, env, cpu);
    }
    Ok(())
}

/// `charset` alone resets; `code,value`, `code,"values"` and `first,last,value` map characters.
/// As in AS, a quoted character in the operands is itself mapped first.
pub(super) fn charset(env: &mut Environment, statement: &Statement) -> Outcome {
    let (first, codes): (_, Vec<u8>) = match statement.take::<0, 3>()?.1 {
        [None, ..] => (0, Charset::default().0.into()),
        [Some(first), Some(last), Some(start)] => {
            let (first, last, start) = (code(env, first)?, code(env, last)?, code(env, start)?);
            (first, (first..=last).map(|it| start.wrapping_add(it - first)).collect())
        }
        [Some(first), Some(values), None] => match env.evaluate(values)? {
            Value::Text(text) => (code(env, first)?, bytes_of(&text).collect()),
            _ => (code(env, first)?, vec![code(env, values)?]),
        },
        _ => bail!("`charset` takes a character and what it assembles to"),
    };
    for (entry, code) in env.target.charset.0[first.into()..].iter_mut().zip(codes) {
        *entry = code;
    }
    Ok(())
}

fn code(env: &mut Environment, token: Token) -> Outcome<u8> {
    let number = env.integer_or_zero(token)?;
    let Ok(code) = u8::try_from(number) else {
        bail!(at token, "a character goes from 0 to 255, and this is {number}");
    };
    Ok(code)
}

pub(super) fn code_page(env: &mut Environment, statement: &Statement) -> Outcome {
    let ([name], [base]) = statement.take()?;
    let key = |name: Token| {
        if name.eq_ignore_ascii_case("standard") { String::new() } else { name.to_string() }
    };
    env.target.switch_page(key(name), base.map(key));
    Ok(())
}
