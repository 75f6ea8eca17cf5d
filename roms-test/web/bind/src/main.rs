//! `bind MODULE FOLDER`: wasm-bindgen, in the very version that the lock file gave the module.

use anyhow::Context;

fn main() -> anyhow::Result<()> {
    let argument = |index| std::env::args_os().nth(index).context("usage: bind MODULE FOLDER");
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(argument(1)?)
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .generate(argument(2)?)
}
