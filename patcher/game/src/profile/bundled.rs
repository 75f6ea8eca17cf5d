//! The profiles that come with mdspiral.

use std::sync::LazyLock;

use super::Profile;
use crate::units::Units;

/// A profile comes after its base.
const TEXTS: &[(&str, &str)] = &[
    ("sonic", include_str!("../../profiles/sonic.toml")),
    ("sonic1", include_str!("../../profiles/sonic1.toml")),
    ("sonic2", include_str!("../../profiles/sonic2.toml")),
    ("sonic3", include_str!("../../profiles/sonic3.toml")),
    ("sonic3_knuckles", include_str!("../../profiles/sonic3_knuckles.toml")),
    ("sonic_knuckles", include_str!("../../profiles/sonic_knuckles.toml")),
    ("arena", include_str!("../../profiles/arena.toml")),
    ("field", include_str!("../../profiles/field.toml")),
];

pub(super) static PROFILES: LazyLock<Vec<Profile>> = LazyLock::new(|| {
    let mut profiles = Vec::new();
    for (id, text) in TEXTS {
        let profile = Profile::parse_with_bases(id, text, &profiles);
        profiles
            .push(profile.unwrap_or_else(|error| panic!("a bundled profile is wrong: {error}")));
    }
    profiles
});

pub(super) static UNITS: LazyLock<Units> =
    LazyLock::new(|| PROFILES.iter().map(Profile::units).fold(Units::default(), Units::or));
