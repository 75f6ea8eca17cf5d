//! The commands after GDB's `monitor`.

use std::convert::Infallible;

use gdbstub::target::ext::monitor_cmd::{ConsoleOutput, MonitorCmd};
use mdspiral_formats::printable;
use mdspiral_game::syntax::{Cause, unknown};
use mdspiral_run::Condition;

use super::target::Genesis;
use crate::table::aligned;
use crate::views::View;

/// Besides these, each view that has a text is a command.
const COMMANDS: [[&str; 3]; 6] = [
    ["help", "", "This list"],
    ["when", "", "The tick, the frame and the beam"],
    ["print", "EXPRESSION", "Its value, in the language of conditions"],
    ["until", "[CONDITION]", "Makes `continue` stop after a frame on which this is true"],
    ["hazards", "", "What lint has found so far"],
    ["views", "", "Saves every view as a file"],
];

impl MonitorCmd for Genesis {
    fn handle_monitor_cmd(
        &mut self,
        line: &[u8],
        mut out: ConsoleOutput,
    ) -> Result<(), Infallible> {
        let line = String::from_utf8_lossy(line);
        let (command, argument) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        let answer = self.answer(&command.to_ascii_lowercase(), argument.trim());
        for line in answer.unwrap_or_else(|cause| format!("error: {cause}")).lines() {
            gdbstub::outputln!(out, "{}", printable(line));
            out.flush();
        }
        Ok(())
    }
}

impl Genesis {
    fn answer(&mut self, command: &str, argument: &str) -> Result<String, Cause> {
        let now = self.debugger.now();
        Ok(match (command, argument) {
            ("print", text) => {
                let expression = self.condition(text)?;
                let value = now.evaluate(&expression).ok_or("it has no value")?;
                format!("{value} (${value:X}), from {}", now.describe_values(&expression))
            }
            ("until", "") => {
                self.debugger.stop_when(None);
                "`continue` now stops at breakpoints alone".into()
            }
            ("until", text) => {
                self.debugger.stop_when(Some(self.condition(text)?));
                format!("`continue` will stop after the next frame on which `{text}`")
            }
            (_, "") => return self.show(command),
            _ => return Err("only `print` and `until` take an argument".into()),
        })
    }

    fn show(&mut self, command: &str) -> Result<String, Cause> {
        let now = self.debugger.now();
        Ok(match command {
            "" | "help" => help(),
            "when" => {
                let (beam, frame) = (now.console().beam(), now.frame() + 1);
                let cycle = now.console().cpu_cycles();
                format!("after {}: frame {frame}, line {}, cycle {cycle}", now.moment(), beam.line)
            }
            "hazards" if !now.console().checks_hazards() => {
                return Err("this run looks for none; start it with --lint".into());
            }
            "hazards" => match &self.debugger.findings()[..] {
                [] => "none so far".into(),
                findings => findings.iter().map(|it| it.failure(None).to_string()).collect(),
            },
            "views" => self.host.save_views(&self.debugger.scene()),
            name => {
                let names = COMMANDS.iter().map(|it| it[0]).chain(View::ALL.map(View::name));
                let view: View = name.parse().map_err(|_| unknown("command", name, names))?;
                let text = view.text(&self.debugger.scene());
                text.ok_or("that is a picture; `monitor views` saves it")?
            }
        })
    }

    fn condition(&self, text: &str) -> Result<Condition, Cause> {
        self.debugger.now().clone().condition(text).map_err(|error| error.to_string())
    }
}

fn help() -> String {
    let views = View::WITH_TEXT.map(|view| [view.name(), "", view.title()]);
    let line =
        |[name, argument, meaning]: [&str; 3]| vec![format!("{name} {argument}"), meaning.into()];
    aligned(&COMMANDS.into_iter().chain(views).map(line).collect::<Vec<_>>(), &[0, 1])
}
