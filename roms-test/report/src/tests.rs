mod browser;
mod samples;

use self::samples::{results, run, sweep as sample_sweep};
use crate::plot::Plot;
use crate::{Cell, Page, Table, junit, sweep_page, test_page};
use mdspiral_roms_test::Trace;
use mdspiral_roms_test::sweep::Axis;

/// The texts between each `start` and the next `end`.
fn between<'page>(page: &'page str, start: &str, end: &str) -> Vec<&'page str> {
    page.split(start).skip(1).filter_map(|rest| Some(rest.split_once(end)?.0)).collect()
}

#[test]
fn failures_come_first_and_the_title_counts_them() {
    let page = test_page(&results());
    assert_eq!(between(&page, "<h1>", "<"), ["1 of 3 scenarios failed"]);
    assert_eq!(between(&page, "class=\"badge ", "\"")[..3], ["failed", "passed", "skipped"]);
    assert!(test_page(&[]).contains("0 of 0 scenarios passed"));
}

#[test]
fn settings_are_ranked_by_passes_and_then_by_time() {
    let axes = vec![Axis::range("jump", 1..=4), Axis::range("turn", 60..=63)];
    let results = sample_sweep(axes, &["turn"], |indices| match *indices {
        [jump, 0] => (jump == 0).then_some(10),
        [_, 1] => Some(30),
        [jump, 2] => Some(20 + jump as u32),
        _ => None,
    });
    let page = sweep_page(&results);
    let ranked = ["turn = 62", "turn = 61", "turn = 60", "turn = 63"];
    assert_eq!(between(&page, "<td class=\"code\">", "<"), ranked);
    assert_eq!(
        between(&page, "<td class=\"number\">", "<"),
        ["1", "21.5", "2", "30.0", "3", "10.0", "4", ""]
    );
    assert_eq!(
        between(&page, "<title>", "<")[9..11],
        ["jump = 1: 1 of 1 pass", "jump = 2: 0 of 1 pass"]
    );
}

#[test]
fn a_long_axis_shares_cells_and_a_shard_leaves_gaps() {
    let axes = vec![Axis::range("delay", 1..=2), Axis::range("jump", 1..=640)];
    let mut results = sample_sweep(axes, &[], |indices| (indices[1] < 15).then_some(1));
    results.outcomes.drain(..640);
    results.first = 640;
    let page = sweep_page(&results);
    let cells = &between(&page, "<title>", "<")[1..];
    assert_eq!((cells.len(), cells[1]), (64, "jump = 11 to 20, delay = 2: 5 of 10 pass"));
    assert!(page.contains("640 of the sweep&#x27;s 1280 combinations"));
}

#[test]
fn a_long_run_is_thinned_but_keeps_a_spike_of_one_tick() {
    let mut trace = Trace::new(["tick", "rings"]);
    (1..=50_000).for_each(|tick| trace.push(&[tick, if tick == 31_337 { 99 } else { tick % 2 }]));
    let svg = Plot::new().run("run", &trace).svg("");
    let [ticks, values] =
        ["data-ticks=\"", "data-values=\""].map(|start| between(&svg, start, "\"")[0].split(' '));
    assert!(ticks.clone().count() < 1100);
    assert!(ticks.zip(values).any(|point| point == ("31337", "99")));
}

#[test]
fn odd_traces_give_finite_coordinates() {
    let mut extreme = Trace::new(["tick", "x", "y", "score"]);
    extreme.push(&[i64::MAX - 1, i64::MAX, 0, i64::MIN]);
    extreme.push(&[i64::MAX, i64::MIN, 0, i64::MAX]);
    for trace in [run(0, 0), run(1, 0), extreme] {
        let svg = Plot::new().run("run", &trace).first_difference(1).svg("");
        assert!(!svg.contains("NaN") && !svg.contains("inf"), "{trace:?}");
    }
}

#[test]
fn a_link_leads_to_a_file_whatever_its_name() {
    let mut table = Table::new(["File"]);
    table.push([Cell::code("goal").linked_to_file("javascript:a/#1 \"x\".toml")]);
    let page = Page::new("").table(table).html();
    assert_eq!(between(&page, "<a href=\"", "\""), ["./javascript%3Aa&#x2f;%231%20%22x%22.toml"]);
}

/// The attributes that Jenkins' `junit-10.xsd` allows on the elements that we write.
#[test]
fn junit_has_only_the_attributes_of_jenkins_schema() {
    let xml = junit(&results());
    for (element, allowed) in [
        ("<testsuites ", "name time tests failures errors"),
        ("<testsuite ", "name time tests failures errors skipped"),
        ("<testcase ", "name time classname"),
        ("<failure ", "message type"),
        ("<skipped ", "message type"),
    ] {
        let names = between(&xml, element, ">")[0].split('"').step_by(2);
        for name in names.filter_map(|name| name.trim().strip_suffix('=')) {
            assert!(allowed.split(' ').any(|it| it == name), "{element}{name}");
        }
    }
    assert!(!xml.contains("<i ") && !xml.contains('\u{1}'));
}
