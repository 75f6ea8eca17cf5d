use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn search(signature: &str, words: &[u16]) -> Vec<u32> {
    let rom: Vec<u8> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
    let known = Known::from([("mode".to_owned(), 0xFFFF_F600)]);
    signature.parse::<Signature>().unwrap().search(&rom, &known).into_iter().collect()
}

#[test]
fn matches_only_at_even_addresses() {
    assert_eq!(search("1212", &[0x0012, 0x1212, 0x1200]), [2]);
}

#[test]
fn a_branch_has_either_size() {
    let code = [0x4A40, 0x6702, 0x4E75, 0x4A40, 0x6600, 0x0010, 0x4E75, 0x4A40, 0x6102, 0x4E75];
    assert_eq!(search("4A40 branch 4E75", &code), [0, 6]);
}

#[test]
fn every_form_of_call_leads_to_its_target() {
    let calls: [&[u16]; 5] =
        [&[0x61FA], &[0x6100, 0xFFFA], &[0x4EBA, 0xFFFA], &[0x4EB8, 2], &[0x4EB9, 0, 2]];
    for call in calls {
        let code = [&[0x4E71, 0x7005, 0x4A40], call, &[0x4E75]].concat();
        assert_eq!(search("4A40 <call> 4E75", &code), [2]);
        assert_eq!(search("4A40 call(70??<byte>) 4E75", &code), [5]);
        assert_eq!(search("4A40 call(7006) 4E75", &code), []);
    }
}

#[test]
fn results_are_read_from_operands() {
    assert_eq!(search("5278 <ram>", &[0x5278, 0xFE04, 0x5278, 0x0004]), [0xFFFF_FE04]);
    assert_eq!(search("4A38 {mode} <word>", &[0x4A38, 0xF600, 7, 0x4A38, 0xF601, 8]), [7]);
    assert_eq!(search("43F9 <long> 4E75", &[0x43F9, 1, 2, 0x4E75]), [0x1_0002]);
    assert_eq!(search("323B <entry1>", &[0x323B, 0x0004, 0x4E75, 0x0010, 0x0020]), [0x26]);
}

#[test]
fn a_gap_is_as_short_as_possible_and_bounded() {
    assert_eq!(search("4A40 ... <here> 4E75", &[0x4A40, 0, 0x4E75, 0x4E75]), [4]);
    let far = [&[0x4A40], &[0; 65][..], &[0x4E75]].concat();
    assert_eq!(search("4A40 ... 4E75", &far), []);
}

#[test]
fn malformed_signatures_are_refused() {
    for text in ["", "4E7", "4E7G", "<ram> <word>", "call(4E75", "call(call(4E75))", "<entry>"] {
        assert!(text.parse::<Signature>().is_err(), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn operands_that_point_outside_the_rom_match_nothing(operands: [u16; 2]) {
        let code = [0x4A40, 0x4EB9, operands[0] | 1, operands[1]];
        prop_assert_eq!(search("4A40 call(????)", &code), []);
        prop_assert_eq!(search("4A40 <entry3>", &code), []);
    }
}
