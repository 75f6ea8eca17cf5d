//! Why a session cannot go on, and the traps that it may be told to let pass.

use mdspiral_emu::{Fault, FaultKind};
use mdspiral_formats::printable;
use mdspiral_game::expression::UNDEFINED;
use mdspiral_game::syntax::{Cause, choose};

/// How long the start may take: two minutes.
pub(crate) const MAX_BOOT_FRAMES: u64 = 7200;
/// How long the tick counter may stand still: half a minute.
pub const MAX_STILL_FRAMES: u64 = 1800;

/// `trap` stands for all sixteen.
const TRAPS: [(&str, FaultKind); 10] = [
    ("address-error", FaultKind::AddressError),
    ("illegal", FaultKind::IllegalInstruction),
    ("line-a", FaultKind::LineA),
    ("line-f", FaultKind::LineF),
    ("zero-divide", FaultKind::ZeroDivide),
    ("chk", FaultKind::Chk),
    ("trapv", FaultKind::Trapv),
    ("privilege", FaultKind::PrivilegeViolation),
    ("lock-up", FaultKind::LockUp),
    ("trap", FaultKind::Trap(0)),
];
const TRAP_NUMBERS: std::ops::Range<u8> = 0..16;

/// Why a session cannot go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    /// The game made a fault that is not allowed.
    #[error("{0}")]
    Crash(Box<Fault>),
    /// The start condition, which is given, never held.
    #[error("the start, `{}`, did not come within {MAX_BOOT_FRAMES} frames", printable(.0))]
    NoStart(String),
    /// The counter has not stepped since this tick.
    #[error("the tick counter stood still for {MAX_STILL_FRAMES} frames after tick {0}")]
    Stalled(u64),
    /// The player cannot be put where the setup says, for this reason.
    #[error("{0}")]
    Position(String),
    /// This poke or condition has no value.
    #[error("`{}` has no value: {UNDEFINED}", printable(.0))]
    Undefined(String),
}

/// The faults that a name such as `illegal` or `trap3` stands for.
pub(crate) fn traps_named(name: &str) -> Result<Vec<FaultKind>, Cause> {
    let number = name.to_ascii_lowercase().strip_prefix("trap").and_then(|it| it.parse().ok());
    if let Some(number) = number.filter(|number| TRAP_NUMBERS.contains(number)) {
        return Ok(vec![FaultKind::Trap(number)]);
    }
    Ok(match choose("trap", name, &TRAPS)? {
        FaultKind::Trap(_) => TRAP_NUMBERS.map(FaultKind::Trap).collect(),
        kind => vec![kind],
    })
}

/// What `allow` calls a kind of fault, if a game can go on after it.
pub fn trap_name(kind: FaultKind) -> Option<String> {
    match kind {
        FaultKind::Trap(number) => Some(format!("trap{number}")),
        _ => TRAPS.iter().find(|trap| trap.1 == kind).map(|trap| trap.0.into()),
    }
}
