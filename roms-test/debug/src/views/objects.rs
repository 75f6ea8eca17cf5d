pub(super) fn text(_: &mdspiral_run::Session) -> String {
    String::new()
}
