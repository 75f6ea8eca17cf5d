use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

#[test]
fn both_ends_count_and_overlapping_spans_add_up() {
    let script: PadScript = "2-4:right 4-6:A+RIGHT\r\n# a remark\n5:2.Left+Reset".parse().unwrap();
    let jump = Buttons::RIGHT | Buttons::A;
    let first_pad: Vec<Buttons> = (1..=7).map(|time| script.buttons_at(time)[0]).collect();
    let [none, right] = [Buttons::NONE, Buttons::RIGHT];
    assert_eq!(first_pad, [none, right, right, jump, jump, jump, none]);
    assert_eq!([4, 5].map(|time| script.buttons_at(time)[1]), [none, Buttons::LEFT]);
    assert_eq!([4, 5, 6].map(|time| script.resets_at(time)), [false, true, false]);
    assert_eq!(script.to_string(), "2-6:Right 4-6:A 5:2.Left+Reset");
}

#[test]
fn only_the_extra_buttons_ask_for_a_larger_pad() {
    let script: PadScript = "1:Start+A 2:2.Mode".parse().unwrap();
    assert_eq!(script.needs_six_buttons(), [false, true]);
}

#[test]
fn mistakes_name_their_span() {
    let texts = [
        "1:A Right",
        "5:",
        "9-5:A",
        "0:A",
        "5-:A",
        "x:A",
        "1:Rigth",
        "1:Jump",
        "1:A+",
        "1:3.A",
        "1:A,B",
        "1-99999999999:A",
    ];
    let messages = texts.map(|text| text.parse::<PadScript>().unwrap_err().to_string());
    insta::assert_snapshot!(messages.join("\n"));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

    #[test]
    fn a_recording_survives_being_written_down(
        steps in prop::collection::vec(prop::collection::vec((0..2_usize, 0..12_usize), 0..4), 0..30)
    ) {
        let steps: Vec<[Buttons; 2]> = steps.into_iter().map(buttons_of).collect();
        let script: PadScript = PadScript::from_buttons(steps.clone()).to_string().parse().unwrap();
        for (time, buttons) in (1..).zip(steps.into_iter().chain([RELEASED])) {
            prop_assert_eq!(script.buttons_at(time), buttons);
        }
    }
}
