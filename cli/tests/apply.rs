//! `apply` and `diff`.

use crate::sandbox::{Sandbox, assert_contains, blank_rom};

/// Three ROMs, each a change of the one before, none with a right checksum.
fn sandbox_with_versions() -> Sandbox {
    let sandbox = Sandbox::new();
    let mut rom = blank_rom(0x4000);
    sandbox.write("v1.bin", &rom);
    rom[0x300..0x304].copy_from_slice(b"move");
    sandbox.write("v2.bin", &rom);
    rom.extend(b"a longer ROM");
    sandbox.write("v3.bin", &rom);
    sandbox
}

#[test]
fn patches_of_every_format_apply_in_a_row_and_give_exactly_their_target() {
    let sandbox = sandbox_with_versions();
    for (first, second) in [("a.ips", "b.BPS"), ("a.bps", "b.ups"), ("a.ups", "b.ips")] {
        sandbox.succeeds(&format!("diff v1.bin v2.bin -o {first}"));
        sandbox.succeeds(&format!("diff v2.bin v3.bin -o {second}"));
        sandbox.succeeds(&format!("apply v1.bin {first} {second} -o out.bin"));
        assert_eq!(sandbox.read("out.bin"), sandbox.read("v3.bin"));
    }
}

#[test]
fn damage_a_wrong_rom_and_a_patched_rom_get_three_messages() {
    let sandbox = sandbox_with_versions();
    for name in ["p.bps", "p.ups"] {
        sandbox.succeeds(&format!("diff v1.bin v2.bin -o {name}"));
        let wrong = sandbox.refuses(&format!("apply v3.bin {name} -o out.bin"));
        assert_contains(&wrong, &format!("cannot apply {name} to v3.bin: wrong ROM"));
        assert_contains(
            &sandbox.refuses(&format!("apply v2.bin {name} -o out.bin")),
            "already has this patch",
        );

        let mut patch = sandbox.read(name);
        *patch.last_mut().unwrap() ^= 1;
        sandbox.write(name, patch);
        assert_contains(
            &sandbox.refuses(&format!("apply v1.bin {name} -o out.bin")),
            "the patch is damaged",
        );
    }
}

#[test]
fn a_forced_patch_warns_writes_and_succeeds() {
    let sandbox = sandbox_with_versions();
    sandbox.succeeds("diff v1.bin v2.bin -o p.bps");
    let mut other = sandbox.read("v1.bin");
    other[0x1000] = 1;
    sandbox.write("other.bin", &other);
    let refusal = sandbox.refuses("apply other.bin p.bps -o out.bin");
    for rom in [&other, &sandbox.read("v1.bin")] {
        assert_contains(&refusal, &mdspiral_formats::Fingerprint::of(rom).to_string());
    }

    let run = sandbox.succeeds("apply other.bin p.bps --force -o out.bin");
    assert_contains(&run.stderr, "warning: p.bps: wrong ROM");
    other[0x300..0x304].copy_from_slice(b"move");
    assert_eq!(sandbox.read("out.bin"), other);
}

#[test]
fn an_ips_patch_says_what_the_header_checksum_suggests() {
    let sandbox = sandbox_with_versions();
    sandbox.succeeds("checksum v2.bin -o summed.bin");
    sandbox.succeeds("diff v1.bin summed.bin -o summed.ips");
    sandbox.succeeds("diff v1.bin v2.bin -o plain.ips");
    let mut other = sandbox.read("v1.bin");
    other[0x1000] = 1;
    sandbox.write("other.bin", other);
    for (files, evidence) in [
        ("v1.bin summed.ips", "checksum is right"),
        ("other.bin summed.ips", "it probably is not"),
        ("other.bin plain.ips", "tells nothing"),
    ] {
        let messages = sandbox.succeeds(&format!("apply {files} -o out.bin")).stderr;
        assert_contains(&messages, "IPS patch cannot check that the ROM is the right one");
        assert_contains(&messages, evidence);
    }
}

#[test]
fn a_result_that_can_be_no_rom_is_refused() {
    let sandbox = sandbox_with_versions();
    sandbox.write("empty.ips", b"PATCHEOF\0\0\0");
    sandbox.write("short.ips", b"PATCHEOF\0\0\x04");
    sandbox.write("wipe.ips", b"PATCH\0\0\0\0\0\x02\0\x55EOF");
    for (patch, cause) in [
        ("empty.ips --force", "an empty file"),
        ("short.ips", "not a Genesis ROM: it has 4 bytes"),
        ("wipe.ips", "not a Genesis ROM: no \"SEGA\""),
    ] {
        assert_contains(&sandbox.refuses(&format!("apply v1.bin {patch} -o out.bin")), cause);
        assert!(!sandbox.path("out.bin").exists());
    }
    sandbox.succeeds("apply v1.bin short.ips --force -o out.bin");
    assert_eq!(sandbox.read("out.bin").len(), 4);
}

#[test]
fn an_ips_patch_does_not_go_over_a_mod() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("cartridge arena -o arena.bin");
    sandbox.succeeds("patch arena.bin --mod spiral -o spiral.bin");
    sandbox.succeeds("patch arena.bin --mod direct -o direct.ips");
    let refusal = sandbox.refuses("apply spiral.bin direct.ips -o out.bin");
    assert_contains(&refusal, "it overwrites the mod spiral at $");
}

#[test]
fn a_ups_patch_is_reversed_only_when_asked() {
    let sandbox = sandbox_with_versions();
    sandbox.succeeds("diff v1.bin v2.bin -o a.ups");
    sandbox.succeeds("diff v2.bin v3.bin -o b.ups");
    assert_contains(&sandbox.refuses("apply v3.bin b.ups -o out.bin"), "--reverse");
    sandbox.succeeds("apply v3.bin b.ups --force -o out.bin");
    assert_eq!(sandbox.read("out.bin"), sandbox.read("v3.bin"));
    sandbox.succeeds("apply v3.bin a.ups b.ups --reverse -o out.bin");
    assert_eq!(sandbox.read("out.bin"), sandbox.read("v1.bin"));
}

#[test]
fn a_failure_late_in_a_row_leaves_the_input_as_it_was() {
    let sandbox = sandbox_with_versions();
    sandbox.succeeds("diff v1.bin v2.bin -o p.bps");
    let before = sandbox.read("v1.bin");
    assert_contains(
        &sandbox.refuses("apply v1.bin p.bps p.bps -o v1.bin"),
        "to the result of p.bps",
    );
    assert_eq!(sandbox.read("v1.bin"), before);
}

#[test]
fn a_swapped_dump_is_patched_in_raw_form() {
    let sandbox = sandbox_with_versions();
    let mut swapped = sandbox.read("v1.bin");
    swapped.chunks_mut(2).for_each(<[u8]>::reverse);
    sandbox.write("swapped.md", swapped);
    sandbox.succeeds("diff v1.bin v2.bin -o p.ips");
    let run = sandbox.succeeds("apply swapped.md p.ips -o out.bin");
    assert_contains(&run.stderr, "note: swapped.md: swapped byte pairs back");
    assert_eq!(sandbox.read("out.bin"), sandbox.read("v2.bin"));
}

#[test]
fn files_of_the_wrong_kind_are_named() {
    let sandbox = sandbox_with_versions();
    assert_contains(&sandbox.refuses("apply v1.bin v2.bin -o out.bin"), "v2.bin: not an IPS, BPS");
    assert_contains(&sandbox.refuses("diff v1.bin v2.bin -o p.txt"), "p.txt: the name of a patch");
    assert_contains(&sandbox.refuses("diff v1.bin v2.bin -o p.xdelta"), "applied but not made");
    assert_contains(&sandbox.refuses("diff v1.bin gone.bin -o p.bps"), "gone.bin");
}

#[test]
fn a_wrong_revision_of_sonic_1_is_named() {
    let (Some(rev00), Some(rev01)) =
        (mdspiral_needs::rom(0xF939_4E97), mdspiral_needs::rom(0xAFE0_5EEE))
    else {
        return;
    };
    let sandbox = sandbox_with_versions();
    sandbox.write("rev00.bin", std::fs::read(rev00).unwrap());
    sandbox.write("rev01.bin", std::fs::read(rev01).unwrap());
    sandbox.succeeds("diff rev00.bin v1.bin -o p.bps");
    let refusal = sandbox.refuses("apply rev01.bin p.bps -o out.bin");
    assert_contains(&refusal, "this patch is for Sonic the Hedgehog REV00");
    assert_contains(&refusal, "this ROM is Sonic the Hedgehog REV01");
}

#[test]
fn a_patch_that_was_made_from_a_copiers_dump_applies_to_the_file_as_it_is() {
    let sandbox = sandbox_with_versions();
    sandbox.write("v1.smd", [vec![0; 0x200], sandbox.read("v1.bin")].concat());
    sandbox.write("old.ips", b"PATCH\x00\x05\x00\x00\x04moveEOF");
    sandbox.succeeds("apply v1.smd old.ips --as-is -o out.smd");
    assert_eq!(sandbox.read("out.smd")[0x200..], sandbox.read("v2.bin"));
}
