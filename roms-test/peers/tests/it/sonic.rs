//! The patched Sonic games boot and chase on Genesis Plus GX as they do on our console.

use mdspiral_formats::Rom;
use mdspiral_peers::Checks;

use crate::support::{agreed_trace, patched, scoring_tick};

/// Each attack must score, and not just by falling on the enemy as the stock game might.
fn assert_chases(crc32: u32, script: &str, ticks: usize) {
    let Some(stock) = mdspiral_needs::rom(crc32).map(|path| Rom::read(&path).unwrap()) else {
        return;
    };
    let trace = |rom: &Rom| agreed_trace(rom, script, ticks, &Checks::default());
    let Some(plain) = trace(&stock) else { return };
    for name in ["direct", "distance", "spiral"] {
        let hit = scoring_tick(&trace(&patched(&stock, name, &[])).unwrap());
        assert!(hit.is_some() && hit != scoring_tick(&plain), "{name}: {hit:?}");
    }
}

const AT_THE_MOTOBUG: &str = "68-248:Right 249-252:A 255-284:A";

#[test]
fn sonic_1_rev00() {
    assert_chases(0xF939_4E97, AT_THE_MOTOBUG, 340);
}

#[test]
fn sonic_1_rev01() {
    assert_chases(0xAFE0_5EEE, AT_THE_MOTOBUG, 340);
}

#[test]
fn sonic_1_revxb() {
    assert_chases(0x6382_B2C5, AT_THE_MOTOBUG, 340);
}

#[test]
fn sonic_2() {
    assert_chases(0x7B90_5383, "1-129:Right 130-139:A 142-180:A", 180);
}

#[test]
fn sonic_3() {
    assert_chases(0x9BC1_92CE, "1-1331:Right 1332-1341:A 1348-1400:A", 1390);
}
