//! Our own open games, built from their 68000 source.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use mdspiral_asm::{Assembly, MemoryFiles, Options, assemble};
use mdspiral_formats::Rom;

/// Pairs each path in this crate's folder with the file's text.
macro_rules! sources {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../", $path)))),*]
    };
}

type Sources = &'static [(&'static str, &'static str)];

const COMMON_SOURCES: Sources = sources![
    "common/art.asm",
    "common/boot.asm",
    "common/font.asm",
    "common/frame.asm",
    "common/hardware.asm",
    "common/header.asm",
    "common/pad.asm",
    "common/ram.asm",
    "common/sound.asm",
    "common/video.asm",
];

const ALL: [Cartridge; 2] = [Cartridge::ARENA, Cartridge::FIELD];

/// A game that comes with mdspiral, so that everything can be tried without a commercial ROM.
#[derive(Clone, Copy, Debug)]
pub struct Cartridge {
    name: &'static str,
    summary: &'static str,
    own_sources: Sources,
}

/// No cartridge has the name that was asked for.
#[derive(Debug, thiserror::Error)]
#[error("there is no cartridge called {name:?}; the cartridges are: {}", names().join(", "))]
pub struct UnknownCartridge {
    name: String,
}

fn names() -> Vec<&'static str> {
    Cartridge::all().iter().map(Cartridge::name).collect()
}

impl Cartridge {
    /// The side-view game that the homing attacks and `walk` can patch.
    pub const ARENA: Self = Self {
        name: "arena",
        summary: "A side-view game to try mods in, with the tile collision",
        own_sources: sources![
            "arena.asm",
            "arena/act.asm",
            "arena/angles.asm",
            "arena/art_act.asm",
            "arena/art_backdrop.asm",
            "arena/art_blocks.asm",
            "arena/art_creatures.asm",
            "arena/level.asm",
            "arena/main.asm",
            "arena/map.asm",
            "arena/objects.asm",
            "arena/player.asm",
            "arena/ram.asm",
            "movement/tile_collision.asm",
        ],
    };

    /// The game seen from above that shows the terrain and the walking model.
    pub const FIELD: Self = Self {
        name: "field",
        summary: "A top-down game with the terrain heights and the walking model",
        own_sources: sources![
            "field.asm",
            "field/actions.asm",
            "field/art.asm",
            "field/ground.asm",
            "field/main.asm",
            "field/map.asm",
            "field/materials.asm",
            "field/player.asm",
            "field/ram.asm",
            "field/relief.asm",
            "field/sprites.asm",
            "field/textures.asm",
            "field/things.asm",
            "field/world.asm",
            "field/world_map.asm",
            "field/world_tiles.asm",
            "movement/terrain.asm",
            "movement/walking.asm",
        ],
    };

    /// Every cartridge.
    pub fn all() -> &'static [Self] {
        &ALL
    }

    /// The cartridge with this name, in any letter case.
    pub fn named(name: &str) -> Result<Self, UnknownCartridge> {
        let found = Self::all().iter().find(|cartridge| cartridge.name.eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| UnknownCartridge { name: name.to_owned() })
    }

    /// Its name on the command line and in scenarios.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// One line on what it is.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// The source file that includes all the others.
    pub fn main_source(&self) -> &'static str {
        self.own_sources[0].0
    }

    /// The relative path and the text of each source file.
    pub fn sources(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        self.own_sources.iter().chain(COMMON_SOURCES).copied()
    }

    /// Assembles the game.
    pub fn rom(&self) -> Rom {
        Rom::from_image(self.assembly().image().to_vec()).expect("the source has a header")
    }

    /// The value of a label or an equate that the source is known to have.
    ///
    /// # Panics
    /// If it has no such symbol.
    pub fn symbol(&self, name: &str) -> u32 {
        let value = self.assembly().symbol(name);
        value.unwrap_or_else(|| panic!("{} has no symbol {name}", self.name))
    }

    /// The assembled source. It is built once, since every scenario of a test run asks for it.
    pub fn assembly(&self) -> Arc<Assembly> {
        static ASSEMBLIES: [OnceLock<Arc<Assembly>>; ALL.len()] = [const { OnceLock::new() }; _];
        let index = ALL.iter().position(|other| other.name == self.name).expect("it is listed");
        Arc::clone(ASSEMBLIES[index].get_or_init(|| Arc::new(self.assemble())))
    }

    fn assemble(&self) -> Assembly {
        let files =
            self.sources().fold(MemoryFiles::new(), |files, (path, text)| files.with(path, text));
        assemble(Path::new(self.main_source()), &files, &Options::default())
            .unwrap_or_else(|errors| panic!("the built-in source does not assemble:\n{errors}"))
    }
}
