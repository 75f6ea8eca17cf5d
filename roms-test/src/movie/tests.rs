use std::io::{Cursor, Write};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use zip::write::SimpleFileOptions;

use super::*;

const HEADER: &str = "MovieVersion BizHawk v2.0.0\r\nPlatform GEN\r\nCore Genplus-gx\r\n";
const THREE_BUTTONS: &str = "#Power|Reset|#P1 Up|P1 Down|P1 Left|P1 Right|P1 A|P1 B|P1 C|P1 Start|";

fn zipped(members: &[(&str, &str)]) -> Vec<u8> {
    zipped_bytes(members)
}

fn zipped_bytes(members: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn log(key: &str, frames: &[&str]) -> String {
    format!("[Input]\r\nLogKey:{key}\r\n{}\r\n[/Input]\r\n", frames.join("\r\n"))
}

fn bk2(key: &str, frames: &[&str]) -> Vec<u8> {
    zipped(&[("Header.txt", HEADER), ("Input Log.txt", &log(key, frames))])
}

fn gmv(version: u8, pads: &[u8; 2], flags: u8, frames: &[[u8; 3]]) -> Vec<u8> {
    let mut bytes = [gmv::MAGIC, &[version, 0, 0, 0, 0], pads, &[flags]].concat();
    bytes.resize(64, 0);
    [&bytes, frames.as_flattened()].concat()
}

fn refusal(bytes: &[u8]) -> String {
    Movie::parse(bytes).unwrap_err().to_string()
}

#[test]
fn a_bk2_column_decides_its_button() {
    let frames = ["|P.|........|", "|..|...R.B..|", "|..|...x....|", "|.r|U......S|"];
    let movie = Movie::parse(&bk2(THREE_BUTTONS, &frames)).unwrap();
    assert_eq!(movie.script().to_string(), "2:B 2-3:Right 4:Up+Start+Reset");
    assert_eq!(movie.frames(), 4);
    assert_eq!((movie.pads, movie.region), ([PadKind::ThreeButton, PadKind::Unplugged], None));
}

#[test]
fn a_bk2_sets_up_its_pads_and_region() {
    let key = format!("{THREE_BUTTONS}#P2 Start|P2 X|P2 Mode|");
    let movie = Movie::parse(&zipped(&[
        ("run/Header", HEADER),
        ("run/SyncSettings.json", r#"{"o":{"UseSixButton":true,"Region":3}}"#),
        ("run/Input Log.txt", &format!("\u{FEFF}{}", log(&key, &["|..|........|.X.|"]))),
    ]))
    .unwrap();
    assert_eq!(movie.script().to_string(), "1:2.X");
    assert_eq!(movie.pads, [PadKind::ThreeButton, PadKind::SixButton]);
    assert_eq!(movie.region, Some(Region::Japan));
}

#[test]
fn a_forced_console_is_honoured_or_refused_by_name() {
    let log = log(THREE_BUTTONS, &["|..|........|"]);
    let with = |settings: &str| {
        let settings = format!(r#"{{"o":{{{settings}}}}}"#);
        zipped(&[("Header.txt", HEADER), ("Input Log.txt", &log), ("SyncSettings.json", &settings)])
    };
    let region = |settings| Movie::parse(&with(settings)).unwrap().region;
    assert_eq!(region(r#""Region":0,"ForceVDP":0,"LoadBIOS":false"#), None);
    assert_eq!(region(r#""Region":"Japan_PAL""#), Some(Region::Asia));
    assert_eq!(region(r#""Region":2,"ForceVDP":2"#), Some(Region::Europe));
    for (settings, named) in [
        (r#""Region":1,"ForceVDP":"PAL""#, "ForceVDP"),
        (r#""ForceVDP":1"#, "ForceVDP"),
        (r#""Region":9"#, "Region = 9"),
        (r#""LoadBIOS":true"#, "LoadBIOS"),
        (r#""Region""#, "no JSON"),
    ] {
        assert!(refusal(&with(settings)).contains(named), "{settings}");
    }
}

#[test]
fn a_movie_is_read_as_it_is_downloaded() {
    let (bk2, gmv) =
        (bk2(THREE_BUTTONS, &["|..|...R....|"]), gmv(b'A', b"33", 0, &[[0xF7, 0xFF, 0xFF]]));
    let with_stray_byte = [&gmv[..], &[0]].concat();
    for bytes in
        [zipped_bytes(&[("run.BK2", &bk2)]), zipped_bytes(&[("a/run.gmv", &gmv)]), with_stray_byte]
    {
        assert_eq!(Movie::parse(&bytes).unwrap().script().to_string(), "1:Right");
    }
    assert!(refusal(&zipped_bytes(&[("a.bk2", &bk2), ("b.gmv", &gmv)])).contains("several movies"));
    assert!(refusal(b"7z\xBC\xAF\x27\x1C").contains(".7z"));
}

#[test]
fn a_bk2_that_cannot_be_played_says_why() {
    let log = log(THREE_BUTTONS, &["|..|........|"]);
    let with =
        |header, name| zipped(&[("Header.txt", header), ("Input Log.txt", &log), (name, "")]);
    assert!(refusal(&with(HEADER, "Core.bin.zst")).contains("starts from a savestate"));
    assert!(refusal(&with(HEADER, "MovieSaveRam.bin")).contains("starts from a saved game"));
    assert!(refusal(&with("Platform NES", "Comments.txt")).contains("platform \"NES\""));
    assert!(refusal(&zipped(&[("game.bin", "")])).starts_with("neither"));
    assert!(refusal(&bk2(THREE_BUTTONS, &["|..|....|"])).contains("frame 1 has 6 buttons"));
    assert!(
        refusal(&bk2("#Power|#P3 A|", &["|.|.|", "|.|A|"])).starts_with("frame 2 uses \"P3 A\"")
    );
    assert!(refusal(&bk2("#Power|", &["|.|", "|P|"])).starts_with("frame 2 uses \"Power\""));
}

#[test]
fn a_gmv_bit_is_clear_while_its_button_is_held() {
    let frames = [[0xFF; 3], [0b1110_0111, 0x7F, 0xFF], [0xFF, 0xFF, 0b0111_1110]];
    let movie = Movie::parse(&gmv(b'A', b"36", 0x80, &frames)).unwrap();
    assert_eq!(movie.script().to_string(), "2:Right+A+2.Start 3:2.Mode");
    assert_eq!(movie.frames(), 3);
    assert_eq!(movie.pads, [PadKind::ThreeButton, PadKind::SixButton]);
    assert_eq!(movie.region, Some(Region::Europe));
}

#[test]
fn a_gmv_has_flags_from_version_a_on() {
    assert_eq!(Movie::parse(&gmv(b'9', b"33", 0xE0, &[[0; 3]])).unwrap().region, None);
    assert!(refusal(&gmv(b'A', b"33", 0x40, &[])).contains("starts from a savestate"));
    assert!(
        refusal(&gmv(b'A', b"33", 0x20, &[[0xFF; 3], [0; 3]]))
            .starts_with("frame 2 uses \"pad 3\"")
    );
    assert!(refusal(&gmv(b'A', b"33", 0, &[[0; 3]])[..66]).contains("cut short"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_movie_is_never_longer_than_it_was(place: prop::sample::Index, byte: u8, cut: bool) {
        let log = log(THREE_BUTTONS, &["|..|...R.B..|"; 4]);
        let damage = |mut bytes: Vec<u8>| {
            let place = place.index(bytes.len());
            if cut { bytes.truncate(place) } else { bytes[place] = byte }
            bytes
        };
        let damaged_log = String::from_utf8_lossy(&damage(log.into_bytes())).into_owned();
        for bytes in [
            damage(gmv(b'A', b"66", 0, &[[0xF7; 3]; 4])),
            damage(bk2(THREE_BUTTONS, &["|..|...R.B..|"; 4])),
            zipped(&[("Header.txt", HEADER), ("Input Log.txt", &damaged_log)]),
        ] {
            prop_assert!(Movie::parse(&bytes).map_or(0, |movie| movie.frames()) <= 4);
        }
    }
}
