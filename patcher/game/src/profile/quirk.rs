//! The hazards that a game commits as it was released.

use serde::Deserialize;

use crate::signature::Signature;

/// A hazard in the game's own code, which `lint` leaves out.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Quirk {
    /// The hazard's name, such as `rom-write`.
    pub hazard: String,
    /// Why it does no harm, or what harm it does.
    pub why: String,
    /// The code around the instruction, with `<here>` before it. Any of these may match.
    #[serde(default)]
    pub find: Vec<Signature>,
    /// The instruction's address, such as `MyRoutine+4`.
    pub at: Option<String>,
    /// Whether it is the Z80's instruction, so that signatures match in the Z80's RAM.
    #[serde(default)]
    pub z80: bool,
}
