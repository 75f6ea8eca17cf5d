//! The game's live objects.

use mdspiral_run::Session;

use crate::table::aligned;

/// Those of these that the profile has.
const FIELDS: [&str; 6] = ["x_vel", "y_vel", "routine", "subtype", "collision", "status"];

pub(super) fn text(session: &Session) -> String {
    let objects = match session.objects() {
        Ok(objects) => objects,
        Err(cause) => return format!("{cause}\n"),
    };
    let known = FIELDS.into_iter().filter_map(|name| Some((name, objects.field(name).ok()?)));
    let (names, fields): (Vec<_>, Vec<_>) = known.unzip();
    let header = ["slot", "id", "name", "x", "y"].into_iter().chain(names).map(String::from);
    let mut rows = vec![header.collect()];
    for object in objects.live(session.console()) {
        let name = objects.name(object.id()).unwrap_or_default();
        let mut row = vec![object.slot().to_string(), format!("${:02X}", object.id()), name.into()];
        row.extend(object.position().map(|pixels| pixels.to_string()));
        row.extend(fields.iter().map(|field| object.get(field).to_string()));
        rows.push(row);
    }
    aligned(&rows, &[2])
}
