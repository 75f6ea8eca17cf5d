//! The template engine, which is the only way from text to HTML and SVG.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value};
use serde::Serialize;

const TEMPLATES: [(&str, &str); 3] = [
    ("page.html", include_str!("templates/page.html")),
    ("sheet.svg", include_str!("templates/sheet.svg")),
    ("figures.svg", include_str!("templates/figures.svg")),
];
/// These are inserted unchanged, since the template engine would misread their braces.
const ASSETS: [(&str, &str); 3] = [
    ("page_css", include_str!("templates/page.css")),
    ("figures_css", include_str!("templates/figures.css")),
    ("hover_js", include_str!("templates/hover.js")),
];

static ENGINE: LazyLock<Environment> = LazyLock::new(|| {
    let mut engine = Environment::new();
    engine.set_auto_escape_callback(|_| AutoEscape::Html);
    engine.set_undefined_behavior(UndefinedBehavior::Strict);
    engine.set_trim_blocks(true);
    engine.set_lstrip_blocks(true);
    engine.set_formatter(|output, state, value| match value.as_str() {
        Some(text) if !value.is_safe() => {
            minijinja::escape_formatter(output, state, &Value::from(xml_safe(text)))
        }
        _ => minijinja::escape_formatter(output, state, value),
    });
    for (name, text) in ASSETS {
        engine.add_global(name, Value::from_safe_string(text.to_owned()));
    }
    for (name, source) in TEMPLATES {
        engine.add_template(name, source).expect("the templates are well formed");
    }
    engine
});

/// Replaces the characters that XML cannot hold, not even escaped.
pub(crate) fn xml_safe(text: &str) -> String {
    let is_banned =
        |it: char| (it.is_control() && !"\n\r\t".contains(it)) || "\u{FFFE}\u{FFFF}".contains(it);
    text.replace(is_banned, "\u{FFFD}")
}

pub(crate) fn render(template: &str, values: impl Serialize) -> String {
    let rendered = ENGINE.get_template(template).and_then(|template| template.render(values));
    rendered.expect("the templates fit the values that they are given") + "\n"
}

/// A file's bytes as the end of a `data:` address.
pub(crate) fn base64(file: &[u8]) -> String {
    BASE64_STANDARD.encode(file)
}
