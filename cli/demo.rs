//! `mdspiral demo`: the whole tool at work, with no input.

use std::fs;
use std::path::PathBuf;

use mdspiral_explore::DemoHunt;
use mdspiral_report::Demo;

use crate::{Verdict, destinations, output};

/// Patch each homing attack into an open game, check its trace, and draw it all on one page
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder for the page, the ROMs and the traces
    #[arg(short, long, value_name = "DIR", default_value = "demo")]
    out: PathBuf,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<Verdict> {
        output::create_folder(&self.out)?;
        let explored = DemoHunt::run()?;
        let demo = Demo::run(explored.hunt());
        let files = [demo.files(), explored.files().into()].concat();
        self.refuse_to_replace_others(&files)?;
        for (name, contents) in &files {
            output::write_whole(&self.out.join(name), contents)?;
        }
        explored.write_results(&self.out)?;
        output::print(&demo)?;
        output::message(format_args!(
            "\nOpen {} in a browser. The ROMs and the traces are beside it.",
            output::shown(&self.out.join(Demo::PAGE))
        ));
        Ok(Verdict::of(demo.has_passed()))
    }

    /// An earlier demo's folder is written anew. In any other, a file of the same name is the user's.
    fn refuse_to_replace_others(&self, files: &[(String, Vec<u8>)]) -> anyhow::Result<()> {
        let page = fs::read_to_string(self.out.join(Demo::PAGE));
        if page.is_ok_and(|page| page.contains(Demo::TITLE)) {
            return Ok(());
        }
        files.iter().try_for_each(|(name, contents)| {
            destinations::check_unchanged(&self.out.join(name), contents)
        })
    }
}
