//! How to assemble a source: what flags, scenario keys and build scripts all come down to.

use std::path::PathBuf;

use mdspiral_asm::{Convention, Dialect, Listing, Options, Z80Block};
use mdspiral_game::Profile;
use serde::Deserialize;

/// The assembler's options. As a TOML table, its keys are the flags of `mdspiral asm`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// A build script from which to take all that is not given here.
    pub script: Option<PathBuf>,
    /// Whose syntax the source is in.
    pub dialect: Option<Dialect>,
    /// Constants, each as `NAME=VALUE` or, for 1, as `NAME`.
    #[serde(rename = "define")]
    pub defines: Vec<String>,
    /// Switches as `opt` takes them, such as `ae-` or `ae-,c+`.
    #[serde(rename = "opt")]
    pub switches: Vec<String>,
    /// Further folders in which to look for included files.
    #[serde(rename = "include")]
    pub include_folders: Vec<PathBuf>,
    /// The byte for gaps.
    pub fill: Option<u8>,
    /// Where blocks of Z80 code go.
    #[serde(rename = "z80")]
    pub z80_blocks: Vec<Z80Block>,
    /// Whether to make a listing.
    #[serde(skip)]
    pub listing: Option<Listing>,
}

impl Settings {
    /// These settings, completed from `base`. Where both say something, these win.
    pub fn over(self, base: Settings) -> Settings {
        let is_replaced =
            |old: &String| self.defines.iter().any(|new| split(new).0 == split(old).0);
        let kept_defines: Vec<_> = base.defines.into_iter().filter(|it| !is_replaced(it)).collect();
        Settings {
            script: self.script.or(base.script),
            dialect: self.dialect.or(base.dialect),
            defines: [kept_defines, self.defines].concat(),
            switches: [base.switches, self.switches].concat(),
            include_folders: [self.include_folders, base.include_folders].concat(),
            fill: self.fill.or(base.fill),
            z80_blocks: if self.z80_blocks.is_empty() { base.z80_blocks } else { self.z80_blocks },
            listing: self.listing.or(base.listing),
        }
    }

    pub(crate) fn into_options(self) -> Options {
        let defines = self.defines.iter().map(|it| split(it));
        let switches = self.switches.iter().flat_map(|list| list.split(','));
        let mut options = Options::default();
        options.dialect = self.dialect.unwrap_or_default();
        options.defines = defines.map(|(name, value)| (name.into(), value.into())).collect();
        options.switches = switches.filter(|it| !it.is_empty()).map(str::to_owned).collect();
        options.include_folders = self.include_folders;
        options.listing = self.listing;
        options.fill = self.fill;
        options.z80_blocks = self.z80_blocks;
        options.conventions = Profile::bundled().iter().filter_map(convention).collect();
        options
    }
}

fn split(define: &str) -> (&str, &str) {
    let (name, value) = define.split_once('=').unwrap_or((define, "1"));
    (name.trim(), value)
}

fn convention(profile: &Profile) -> Option<Convention> {
    let driver = profile.sound_driver()?;
    Some(Convention {
        marker: driver.known_by.clone(),
        fill: driver.fill,
        block: driver.z80.parse().expect("a bundled profile's `z80` is well-formed"),
        size_instruction: driver.size_instruction.clone(),
    })
}
