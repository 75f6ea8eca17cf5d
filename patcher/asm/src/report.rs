//! Where the assembler is, and what it has to say. Only the reports of the last pass are shown.

mod excerpt;
mod render;

use std::rc::Rc;

use crate::diagnostics::Severity;
use crate::limits;
use crate::problem::{Details, Location, Problem, ProblemKind};

/// The line that is being assembled.
#[derive(Clone, Default)]
pub(crate) struct Position {
    pub(crate) location: Location,
    /// Its code after substitution, which is what spans refer to.
    pub(crate) text: Rc<str>,
    /// Whether it lies in a conditional that asks which pass this is.
    pub(crate) depends_on_pass: bool,
}

struct Report {
    severity: Severity,
    position: Position,
    details: Box<Details>,
}

/// What remains of a macro's expansion, to show the way to an error.
struct Call {
    name: Rc<str>,
    from: Location,
    /// The line of a file on which the chain of calls began.
    outermost: Location,
}

#[derive(Default)]
pub(crate) struct Reports {
    pub(crate) position: Position,
    calls: Vec<Call>,
    reports: Vec<Report>,
    /// Reports that later passes will not make again, because the source asks which pass it is.
    lasting: Vec<Report>,
    /// Undefined names in constants, which are errors only if such a constant is used.
    deferred: Vec<Report>,
    missing_files: Vec<Report>,
    error_count: usize,
    is_aborted: bool,
}

impl Reports {
    pub(crate) fn for_next_pass(self) -> Reports {
        Reports { lasting: self.lasting, ..Reports::default() }
    }

    pub(crate) fn location(&self) -> Location {
        self.position.location
    }

    /// Makes the reports that follow point at a whole line.
    pub(crate) fn move_to(&mut self, location: Location) {
        self.position = Position { location, ..Position::default() };
    }

    /// Notes that this line calls a macro, and returns the call's number.
    pub(crate) fn add_call(&mut self, name: Rc<str>) -> u32 {
        self.calls.push(Call { name, from: self.location(), outermost: self.outermost() });
        self.calls.len() as u32 - 1
    }

    /// This line or, inside a macro, the line of a file on which the calls began.
    pub(crate) fn outermost(&self) -> Location {
        self.outermost_of(self.location())
    }

    fn outermost_of(&self, location: Location) -> Location {
        location.call.map_or(location, |call| self.calls[call as usize].outermost)
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.error_count > 0
    }

    /// Whether a fatal error has ended the assembly.
    pub(crate) fn is_aborted(&self) -> bool {
        self.is_aborted
    }

    pub(crate) fn error(&mut self, problem: Problem) {
        match problem.0.kind {
            ProblemKind::Fatal => {
                // The pass is cut short, so the names that it has missed may only lie further down.
                self.reports.retain(|it| it.details.kind != ProblemKind::MissingName);
                self.reports.truncate(limits::REPORTS - 1);
                self.is_aborted = true;
            }
            ProblemKind::MissingFile if self.missing_files.len() < limits::REPORTS => {
                self.missing_files.push(self.report(Severity::Error, problem.clone()));
            }
            _ => {}
        }
        self.error_with(|| problem);
    }

    /// The first pass meets thousands of names that are not defined yet: most need no message.
    pub(crate) fn error_with(&mut self, problem: impl FnOnce() -> Problem) {
        self.error_count += 1;
        if self.reports.len() < limits::REPORTS {
            self.reports.push(self.report(Severity::Error, problem()));
        }
    }

    /// Adds a warning, or something that the source itself has to say.
    pub(crate) fn add(&mut self, severity: Severity, problem: Problem) {
        if severity == Severity::Error && !self.position.depends_on_pass {
            return self.error(problem);
        }
        let mut report = self.report(severity, problem);
        let reports = if self.position.depends_on_pass {
            // The calls are forgotten with their pass.
            if report.position.location.call.is_some() {
                (report.position.location, report.details.span) = (self.outermost(), None);
            }
            &mut self.lasting
        } else {
            &mut self.reports
        };
        // Half of the room is kept for errors.
        let room = if severity == Severity::Error { limits::REPORTS } else { limits::REPORTS / 2 };
        if reports.len() < room {
            reports.push(report);
        }
    }

    /// Holds a problem back until [`Self::release_deferred`]. Too many of them are errors at once.
    pub(crate) fn defer(&mut self, problem: impl FnOnce() -> Problem) {
        match self.deferred.len() < limits::REPORTS {
            true => self.deferred.push(self.report(Severity::Warning, problem())),
            false => self.error_with(problem),
        }
    }

    pub(crate) fn has_deferred(&self) -> bool {
        !self.deferred.is_empty()
    }

    pub(crate) fn release_deferred(&mut self, severity: Severity) {
        for index in 0..self.deferred.len() {
            let Report { position, details, .. } = &self.deferred[index];
            self.position = Position { depends_on_pass: false, ..position.clone() };
            self.add(severity, Problem(details.clone()));
        }
    }

    fn report(&self, severity: Severity, problem: Problem) -> Report {
        Report { severity, position: self.position.clone(), details: problem.0 }
    }
}
