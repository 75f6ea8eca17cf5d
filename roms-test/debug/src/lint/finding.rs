//! A hazard, put into words.

use mdspiral_emu::Hazard;
use mdspiral_run::Session;
use serde::Serialize;

use super::advice;
use crate::code;
use crate::failure::Failure;
use crate::table::counted;

/// A hazard with all that is known about its place. It serialises as `lint --json` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// What the console saw.
    #[serde(skip)]
    pub hazard: Hazard,
    #[serde(rename = "hazard")]
    name: &'static str,
    pc: u32,
    cpu: &'static str,
    frame: u64,
    count: u64,
    address: Option<u32>,
    symbol: Option<String>,
    source: Option<String>,
    instruction: Option<String>,
    noticed_pc: Option<u32>,
    event: String,
    effect: &'static str,
    cure: &'static str,
    /// The instruction's address with its symbol and source, and the same for `noticed_pc`.
    #[serde(skip)]
    places: (String, Option<String>),
}

impl Finding {
    pub(super) fn new(hazard: Hazard, session: &Session) -> Self {
        let (game, machine) = (session.game(), session.console());
        let pc = Some(hazard.pc).filter(|_| !hazard.on_z80);
        let [effect, cure] = advice::effect_and_cure(hazard.kind);
        let noticed = hazard.noticed_pc.map(|pc| {
            format!("{}:  {}", code::place(game, pc), code::instruction(game, machine, pc))
        });
        Self {
            hazard,
            name: hazard.kind.name(),
            pc: hazard.pc,
            cpu: if hazard.on_z80 { "z80" } else { "68000" },
            frame: hazard.frame,
            count: hazard.count,
            address: hazard.address,
            symbol: pc.and_then(|pc| code::label(game, pc)),
            source: pc.and_then(|pc| game.source_line(pc)).map(|line| line.to_string()),
            instruction: pc.map(|pc| code::instruction(game, machine, pc)),
            noticed_pc: hazard.noticed_pc,
            event: advice::event(&hazard, |address| code::data(game, address)),
            effect,
            cure,
            places: (code::place_of_either(game, hazard.pc, hazard.on_z80), noticed),
        }
    }

    /// One line: `rom-write at $0002E0 Draw+$4 (draw.asm:7): a write to ROM at $000010`.
    pub fn summary(&self) -> String {
        format!("{} at {}: {}", self.name, self.places.0, self.event)
    }

    /// With its effect and cure. `time` is the tick or frame at which it showed.
    pub fn failure(&self, time: Option<u64>) -> Failure {
        let when = format!("frame {}; {} in all", self.frame, counted(self.count, "time"));
        let lines = [
            ("instruction", self.instruction.as_deref()),
            ("shows at", self.places.1.as_deref()),
            ("first in", Some(when.as_str())),
            ("on a console", Some(self.effect)),
            ("usual cure", Some(self.cure)),
        ];
        let lines =
            lines.iter().filter_map(|(key, text)| Some(format!("  {key:<13} {}\n", (*text)?)));
        Failure::new(self.summary(), lines.collect(), time)
    }
}
