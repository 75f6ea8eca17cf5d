//! Results as JUnit XML, which CI services show.

use std::time::Duration;

use mdspiral_roms_test::scenario::TestResult;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::markup::xml_safe;

/// One test suite with a test case for each scenario. It is valid in Jenkins' `junit-10.xsd`.
pub fn junit(results: &[TestResult]) -> String {
    let time = results.iter().map(duration).fold(Duration::ZERO, Duration::saturating_add);
    let mut suite = TestSuite::new("mdspiral");
    suite.set_time(time).add_test_cases(results.iter().map(test_case));
    let mut report = Report::new("mdspiral");
    report.set_time(time).add_test_suite(suite);
    let xml = report.to_string().expect("memory takes every write");
    // The schema allows this count on a suite, but not on the root.
    xml.replacen(&format!(r#" skipped="{}""#, report.skipped), "", 1)
}

fn test_case(result: &TestResult) -> TestCase {
    let mut case = TestCase::new(xml_safe(&result.name), status(result));
    case.set_classname("scenarios").set_time(duration(result));
    let output = [&result.notes[..], &result.messages[..]].concat();
    if !output.is_empty() {
        case.set_system_out(xml_safe(&output.join("\n")));
    }
    case
}

fn status(result: &TestResult) -> TestCaseStatus {
    let mut status;
    if let Some(first) = result.failures.first() {
        let all: Vec<String> = result.failures.iter().map(ToString::to_string).collect();
        status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_message(xml_safe(&first.summary)).set_description(xml_safe(&all.join("\n")));
    } else if let Some(reason) = &result.skipped {
        status = TestCaseStatus::skipped();
        status.set_message(xml_safe(reason));
    } else {
        status = TestCaseStatus::success();
    }
    status
}

fn duration(result: &TestResult) -> Duration {
    Duration::try_from_secs_f64(result.seconds).unwrap_or_default()
}
