//! The core options.

use std::ffi::CStr;

use mdspiral_emu::Region;

use crate::frontend::Frontend;

pub(crate) const RECORD: (&CStr, &CStr) =
    (c"mdspiral_record", c"Record a pad script; disabled|enabled");
pub(crate) const REGION: (&CStr, &CStr) =
    (c"mdspiral_region", c"Region (reload the game); auto|americas|japan|europe|asia");

pub(crate) fn is_recording(frontend: &Frontend) -> bool {
    frontend.option(RECORD.0).is_some_and(|value| value == "enabled")
}

/// `None` leaves it to the ROM's header.
pub(crate) fn region(frontend: &Frontend) -> Option<Region> {
    match frontend.option(REGION.0)?.as_str() {
        "americas" => Some(Region::Americas),
        "japan" => Some(Region::Japan),
        "europe" => Some(Region::Europe),
        "asia" => Some(Region::Asia),
        _ => None,
    }
}
