//! Why mods cannot be linked.

use std::collections::BTreeSet;

use mdspiral_asm::Diagnostics;
use mdspiral_formats::CheatError;
use mdspiral_game::{Game, StaleSymbols, how_to_supply};

use crate::mods::Mod;

const NO_PROFILE: &str = "no profile recognises it (one can be given with --profile)";

/// Mods cannot go into a ROM. The caller adds the ROM's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    /// The ROM holds a mod of this name, shown with its settings.
    #[error("it already has the mod {0}; patch the original ROM instead")]
    AlreadyInstalled(String),
    /// Two of the mods have this name.
    #[error("the mod {0} is given twice")]
    GivenTwice(String),
    /// The record at this address cannot be read, so what the ROM holds is not known.
    #[error("its record of mods at ${0:06X} is damaged or from a newer mdspiral")]
    UnreadableRecord(u32),
    /// Another tool has changed the hook at this address, and linking would undo that.
    #[error(
        "the hook of its mods at ${0:06X} has since been overwritten; make that change to the \
         original ROM, and add the mods last"
    )]
    OverwrittenHook(u32),
    /// The game lacks names that the mod needs.
    #[error("the mod {mod_name} does not fit this ROM, which is {game}: {cause}")]
    DoesNotFit {
        /// The mod.
        mod_name: String,
        /// The game's description.
        game: String,
        /// Which names are missing, and why.
        cause: String,
    },
    /// The mod's source has errors, or one of its guards failed.
    #[error("the mod {mod_name} cannot be assembled{hint}\n\n{diagnostics}")]
    Assembly {
        /// The mod.
        mod_name: String,
        /// A likely cause that the assembler cannot know, with its punctuation; often empty.
        hint: String,
        /// The errors.
        diagnostics: Diagnostics,
    },
    /// Two mods, or two lines of one, want the same addresses.
    #[error("{first} and {second} both {action}")]
    Conflict {
        /// The first of them.
        first: String,
        /// The second.
        second: String,
        /// What both do, and where.
        action: String,
    },
    /// A line of a mod asks for something that cannot be done.
    #[error("{owner} {cause}")]
    Impossible {
        /// The mod and its line.
        owner: String,
        /// What it asks for, and why that cannot be.
        cause: String,
    },
    /// The ROM is full.
    #[error(
        "there is no room for {purpose}: {needed_bytes} bytes are needed, the largest free space \
         has {largest_bytes}, and the ROM cannot grow past {} KiB; list unused parts of it as \
         free_space in a profile",
        limit_bytes >> 10
    )]
    NoRoom {
        /// What the room is for.
        purpose: String,
        /// How much is needed in one piece.
        needed_bytes: usize,
        /// The most that there is in one piece.
        largest_bytes: usize,
        /// The size at which save memory or the end of the cartridge's addresses is reached.
        limit_bytes: usize,
    },
    /// Code would lie at these addresses, under save memory that one of the mods declares.
    #[error(
        "the save memory that these mods declare would hide their code at {0}; link the mod that \
         declares it first, and the others into the result"
    )]
    UnderSaveMemory(String),
    /// The symbols are from another build.
    #[error(transparent)]
    StaleSymbols(#[from] StaleSymbols),
    /// A cheat code cannot be written into the ROM.
    #[error(transparent)]
    Cheat(#[from] CheatError),
}

impl LinkError {
    pub(super) fn impossible(owner: impl Into<String>, cause: impl Into<String>) -> Self {
        Self::Impossible { owner: owner.into(), cause: cause.into() }
    }

    /// Why a mod did not assemble. If the game lacks something, that is blamed and not the source.
    pub(super) fn explain(
        game: &Game,
        of: &Mod,
        diagnostics: Diagnostics,
        missing: &BTreeSet<String>,
    ) -> Self {
        let mod_name = of.name().to_owned();
        let has_no_profile = game.profile().is_none() && !missing.is_empty();
        let cause = match failed_signatures(game, missing) {
            Some(cause) => cause,
            None if missing.is_empty() || of.is_users_source() => {
                let hint = has_no_profile.then(|| format!(" for this ROM: {NO_PROFILE}"));
                return Self::Assembly { mod_name, hint: hint.unwrap_or_default(), diagnostics };
            }
            None if has_no_profile => NO_PROFILE.to_owned(),
            None => format!("its profile has no {}", Vec::from_iter(missing.clone()).join(", ")),
        };
        Self::DoesNotFit { mod_name, game: game.description(), cause }
    }
}

/// One line for each of the names that the profile has but cannot find.
fn failed_signatures(game: &Game, missing: &BTreeSet<String>) -> Option<String> {
    let failure = |name| Some((name, game.why_missing(name).failed_signature()? + "\n  "));
    let (names, lines): (Vec<&str>, String) =
        missing.iter().map(|n| &**n).filter_map(failure).unzip();
    let advice = how_to_supply(names.first()?);
    let doubt = match game.has_given_symbols() {
        true => "\n  Check too that the given symbols are from this very build.",
        false => "",
    };
    Some(format!("names are missing\n  {lines}For each, {advice}.{doubt}"))
}
