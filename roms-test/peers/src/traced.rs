//! One emulator playing a script.

use mdspiral_roms_test::Trace;
use mdspiral_run::{Controls, Halt, Pilot, Row, Session, Setup, SetupError};

use crate::Emulator;

/// An emulator that is traced by the same code as `mdspiral trace`, one frame at a time.
pub struct TracedEmulator {
    /// The rows so far.
    pub trace: Trace,
    session: Session<Emulator>,
    pilot: Pilot,
}

impl TracedEmulator {
    /// Begins with the emulator as it is.
    pub fn new(emulator: Emulator, setup: &Setup, controls: &Controls) -> Result<Self, SetupError> {
        let mut session = Session::start_on(Box::new(emulator), setup)?;
        let pilot = Pilot::new(controls, &mut session, u32::MAX)?;
        Ok(Self { trace: Trace::new(session.column_names()), session, pilot })
    }

    /// The emulator as it is now.
    pub fn emulator(&mut self) -> &mut Emulator {
        self.session.console_mut()
    }

    /// Runs a frame, and returns the row that it completed, if any.
    pub fn frame(&mut self) -> Result<Option<&Row>, Halt> {
        let input = self.pilot.next_input(&self.session);
        self.session.play_frame(&input);
        self.session.halt().cloned().map_or(Ok(()), Err)?;
        Ok(self.session.row().inspect(|row| self.trace.push(row.values())))
    }

    /// Runs until the trace has `rows` rows.
    pub fn until(&mut self, rows: usize) -> Result<(), Halt> {
        while self.trace.len() < rows {
            self.frame()?;
        }
        Ok(())
    }
}
