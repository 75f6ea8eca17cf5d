//! Version 1 held the same values as version 2, in `postcard` form: in order, and without names.
//!
//! [`LAYOUT`] gives them their names. It describes files that exist, so it never changes.

use std::iter::repeat;

use rmp::encode;
use serde::de::DeserializeOwned;

use Shape::{Array, Bool, Byte, Bytes, Enum, Optional, Queue, Signed, Struct, Timed, Unsigned};

#[derive(Clone, Copy)]
enum Shape {
    Bool,
    Byte,
    /// Any wider integer.
    Unsigned,
    Signed,
    /// A memory, after its length.
    Bytes,
    Optional(&'static Shape),
    Array(u32, &'static Shape),
    /// Items after their count.
    Queue(&'static Shape),
    /// A time, and the event at that time.
    Timed(&'static Shape),
    /// Names of fields, with a space between them, and the shape that they share.
    Struct(&'static [(&'static str, Shape)]),
    /// The names of all variants, and the data of the one that has any.
    Enum(&'static str, Option<(&'static str, &'static Shape)>),
}

#[rustfmt::skip]
const LAYOUT: Shape = Struct(&[
    ("region", Enum("Japan Americas Europe Asia", None)),
    ("m68k", M68K),
    ("clock", Struct(&[("cycle stalled_mclk", Unsigned)])),
    ("work_ram", Bytes),
    ("cartridge", CARTRIDGE),
    ("vdp", VDP),
    ("sound", SOUND),
    ("io", Struct(&[("version", Byte), ("ports", Array(3, &IO_PORT))])),
    ("sound_link", Struct(&[
        ("caught_up_mclk shares_bus_until_mclk watches_vdp_until_mclk", Unsigned),
        ("interrupt_mclk", Optional(&Unsigned)),
    ])),
    ("tmss", Optional(&Array(4, &Byte))),
    ("kdebug", Struct(&[("message", Queue(&Byte)), ("timer_start_mclk", Optional(&Unsigned))])),
    ("frames_finished", Unsigned),
    ("interrupt_just_enabled", Bool),
]);

#[rustfmt::skip]
const M68K: Shape = Struct(&[
    ("registers", Array(16, &Unsigned)), ("pc", Unsigned), ("flags", Byte),
    ("system other_stack_pointer", Unsigned), ("activity", Enum("Running Stopped Halted", None)),
    ("stale_prefetch", Optional(&Array(2, &Unsigned))), ("idle_cycles", Unsigned),
]);

#[rustfmt::skip]
const CARTRIDGE: Shape = Struct(&[
    ("mapping", Enum("Flat Banked FlatAndBanked", None)), ("banks", Array(8, &Byte)),
    ("sram", Optional(&Struct(&[("start", Unsigned), ("wired", Array(2, &Bool)), ("bytes", Bytes)]))),
    ("sram_control", Byte),
]);

#[rustfmt::skip]
const VDP: Shape = Struct(&[
    ("registers", Array(24, &Byte)),
    ("beam", Struct(&[
        ("pal", Bool), ("now_mclk frame_start_mclk", Unsigned),
        ("phase", Enum("Display BeforeInterrupt Blanking", None)),
        ("phase_end_mclk display_lines", Unsigned), ("interlace", Enum("Off Normal Double", None)),
        ("odd_field", Bool), ("vblank_count", Unsigned),
    ])),
    ("interrupts", Struct(&[("line_pending vertical_pending", Bool), ("underflow_mclk", Unsigned)])),
    ("command", Struct(&[
        ("code", Byte), ("address", Unsigned), ("address_bank", Byte), ("awaits_second_word", Bool),
        ("fetched_mclk", Unsigned),
    ])),
    ("fifo", Struct(&[("words exits_mclk", Array(4, &Unsigned))])),
    ("dma", Enum(
        "Idle AwaitingFillData Filling Copying",
        Some(("Copying", &Struct(&[("has_read", Bool)]))),
    )),
    ("sprite_flags", Struct(&[("overflow collision", Bool), ("lines_checked", Unsigned)])),
    ("latched_counters", Unsigned),
    ("debug_write", Optional(&Array(2, &Byte))),
    ("memory", Struct(&[
        ("colours scroll sprite_cache", Bytes), ("sprite_table", Struct(&[("start end", Unsigned)])),
        ("vram", Bytes),
    ])),
    ("events_moved", Bool),
]);

#[rustfmt::skip]
const SOUND: Shape = Struct(&[
    ("z80", Z80),
    ("devices", Struct(&[
        ("ram", Bytes), ("bank", Unsigned), ("ym2612", YM2612), ("psg", PSG),
        ("synthesizer", Optional(&SYNTHESIZER)), ("stolen_mclk main_bus_free_mclk", Unsigned),
    ])),
    ("synced_cycle interrupt_end_cycle", Unsigned), ("bus_requested reset_held", Bool),
    ("master_clock_hz", Unsigned),
]);

#[rustfmt::skip]
const Z80: Shape = Struct(&[
    ("registers", Struct(&[
        ("bytes shadows", Array(2, &Array(6, &Byte))), ("sp wz", Unsigned),
        ("i refresh_top interrupt_mode", Byte), ("iff1 iff2", Bool),
        ("previous", Struct(&[
            ("flags", Byte), ("kind", Enum("Ordinary EnabledInterrupts ReadIff2", None)),
        ])),
    ])),
    ("pc", Unsigned), ("refresh", Byte), ("cycle", Unsigned),
    ("next", Enum("Instruction Indexed Halted", Some(("Indexed", &Enum("IX IY", None))))),
]);

#[rustfmt::skip]
const YM2612: Shape = Struct(&[
    ("registers", Struct(&[
        ("bytes", Bytes), ("frequency_latches", Array(2, &Byte)), ("keys", Array(6, &Byte)),
    ])),
    ("timers", Struct(&[("a b", Struct(&[("start overflow_mclk flag_mclk", Unsigned)]))])),
    ("selected busy_end_mclk", Unsigned),
]);

#[rustfmt::skip]
const PSG: Shape = Struct(&[
    ("tones", Array(4, &Unsigned)), ("attenuations", Array(4, &Byte)), ("selection", Byte),
]);

#[rustfmt::skip]
const SYNTHESIZER: Shape = Struct(&[
    ("sample", Unsigned),
    ("fm_log", Queue(&Timed(&Enum(
        "Write Reset",
        Some(("Write", &Struct(&[("register", Unsigned), ("value", Byte)]))),
    )))),
    ("psg_log", Queue(&Timed(&Byte))),
    ("fm", Struct(&[
        ("chip", YM2612), ("channels", Array(6, &FM_CHANNEL)),
        ("lfo", Struct(&[("step samples_in_step", Byte)])), ("levels", Array(2, &Signed)),
    ])),
    ("tones", Struct(&[
        ("psg", PSG), ("counters", Array(4, &Struct(&[("mclk_to_edge", Unsigned), ("high", Bool)]))),
        ("shift_register", Unsigned), ("levels", Array(4, &Signed)),
    ])),
    ("resampler", Struct(&[
        ("position", Unsigned), ("tails", Array(3, &Array(16, &Signed))), ("levels", Array(2, &Signed)),
    ])),
]);

#[rustfmt::skip]
const FM_CHANNEL: Shape = Struct(&[
    ("operators", Array(4, &Struct(&[
        ("phase", Unsigned),
        ("envelope", Struct(&[
            ("stage", Enum("Attack Decay Sustain Release", None)), ("attenuation", Unsigned),
            ("alternated", Bool),
        ])),
    ]))),
    ("histories", Array(4, &Array(2, &Signed))),
]);

#[rustfmt::skip]
const IO_PORT: Shape = Struct(&[
    ("pad", Struct(&[
        ("kind", Enum("ThreeButton SixButton Unplugged", None)), ("held", Unsigned),
        ("select_high", Bool), ("pulses", Byte), ("last_pulse_mclk", Unsigned),
    ])),
    ("data direction serial_transmit serial_control", Byte),
]);

/// The body of a version 2 snapshot with the same state, unless `old` is damaged.
pub(super) fn migrate(mut old: &[u8]) -> Option<Vec<u8>> {
    let mut new = Vec::new();
    convert(LAYOUT, &mut old, &mut new)?;
    old.is_empty().then_some(new)
}

fn convert(shape: Shape, old: &mut &[u8], new: &mut Vec<u8>) -> Option<()> {
    match shape {
        Bool => encode::write_bool(new, take(old)?).ok(),
        Byte => encode::write_uint(new, take::<u8>(old)?.into()).ok().map(drop),
        Unsigned => encode::write_uint(new, take(old)?).ok().map(drop),
        Signed => encode::write_sint(new, take(old)?).ok().map(drop),
        Bytes => {
            let length: u32 = take(old)?;
            encode::write_bin(new, old.split_off(..length as usize)?).ok()
        }
        Optional(&shape) if take(old)? => convert(shape, old, new),
        Optional(_) => encode::write_nil(new).ok(),
        Array(count, &shape) => {
            encode::write_array_len(new, count).ok()?;
            (0..count).try_for_each(|_| convert(shape, old, new))
        }
        Queue(shape) => convert(Array(take(old)?, shape), old, new),
        Timed(&event) => {
            encode::write_array_len(new, 2).ok()?;
            [Unsigned, event].into_iter().try_for_each(|shape| convert(shape, old, new))
        }
        Struct(groups) => {
            let mut fields =
                groups.iter().flat_map(|&(names, shape)| names.split(' ').zip(repeat(shape)));
            encode::write_map_len(new, fields.clone().count() as u32).ok()?;
            fields.try_for_each(|(name, shape)| {
                encode::write_str(new, name).ok()?;
                convert(shape, old, new)
            })
        }
        Enum(names, with_data) => {
            let name = names.split(' ').nth(take::<u32>(old)? as usize)?;
            let Some((_, &data)) = with_data.filter(|&(variant, _)| variant == name) else {
                return encode::write_str(new, name).ok();
            };
            encode::write_map_len(new, 1).ok()?;
            encode::write_str(new, name).ok()?;
            convert(data, old, new)
        }
    }
}

fn take<T: DeserializeOwned>(old: &mut &[u8]) -> Option<T> {
    let value;
    (value, *old) = postcard::take_from_bytes(old).ok()?;
    Some(value)
}
