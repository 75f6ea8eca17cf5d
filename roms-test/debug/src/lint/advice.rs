//! What each hazard does on a console, and what is usually done about it.

use mdspiral_emu::{Hazard, HazardKind};

/// What happened, with `address` spelt out by `name`.
pub(super) fn event(hazard: &Hazard, name: impl Fn(u32) -> String) -> String {
    let number = hazard.address.unwrap_or_default();
    let address = name(number);
    match hazard.kind {
        HazardKind::DmaBoundary => format!("a DMA from {address} crosses a multiple of 128 KiB"),
        HazardKind::RomWrite => format!("a write to ROM at {address}"),
        HazardKind::Z80Bus => format!("{address} is used without holding the Z80's bus"),
        HazardKind::Uninitialised => format!("{address} was never written, and decides something"),
        HazardKind::Stack => format!("the stack is out of bounds, or in other data, at {address}"),
        HazardKind::SpriteList => format!("the link of sprite {number} loops or leaves the table"),
        HazardKind::YmBusy => {
            let (part, register) = (1 + (number >> 8), number & 0xFF);
            format!(
                "the YM2612 is still busy at a write to register ${register:02X} of part {part}"
            )
        }
        HazardKind::OpenBus => format!("bits at {address} that nothing drives decide something"),
        HazardKind::Tmss if number < 0x200 => "the header does not begin with SEGA".into(),
        HazardKind::Tmss => "the VDP is used before SEGA is written to $A14000".into(),
        HazardKind::DmaEmpty => format!("a DMA from {address} has length 0"),
        HazardKind::Z80Word => format!("a word is written to {address}"),
        HazardKind::Tas => format!("`tas` on {address}"),
    }
}

/// What a console does, and the usual cure.
pub(super) fn effect_and_cure(kind: HazardKind) -> [&'static str; 2] {
    match kind {
        HazardKind::DmaBoundary => [
            "The source wraps to the start of its 128 KiB, so the rest of the art is garbage.",
            "Align the data so that it does not cross, or split the transfer there.",
        ],
        HazardKind::RomWrite => [
            "A ROM chip ignores it. Some flash cartridges and emulators take it, and so spoil the game.",
            "Look for a null or stale pointer, or a missing # or RAM address.",
        ],
        HazardKind::Z80Bus => [
            "The write is lost and a read gives garbage, so sounds go missing or the driver hangs.",
            "Write $100 to $A11100, wait until bit 0 there is clear, and release the bus afterwards.",
        ],
        HazardKind::Uninitialised => [
            "RAM holds garbage at power-on, or what a flash cartridge's menu left, so runs differ.",
            "Write the variable before its first use. `--ram-fill noise` shows the effect.",
        ],
        HazardKind::Stack => [
            "Return addresses and variables overwrite each other, at times that depend on interrupts.",
            "Balance pushes and pops on every path, or move the variable out of the stack's room.",
        ],
        HazardKind::SpriteList => [
            "Sprites are drawn again until a line is full, or the list ends early, so others vanish.",
            "End the list with link 0, and keep links below 80, or 64 in a 256-pixel picture.",
        ],
        HazardKind::YmBusy => [
            "The chip may drop the earlier write, so notes hang or instruments sound wrong.",
            "Wait until bit 7 of its status is clear before each write.",
        ],
        HazardKind::OpenBus => [
            "Those bits hold what was last on the bus, which differs between consoles and cartridges.",
            "Mask them away, or correct the address.",
        ],
        HazardKind::Tmss => [
            "Every console but the earliest shows a black screen.",
            "Keep SEGA at $100, and write it to $A14000 first if the low 4 bits of $A10001 are not 0.",
        ],
        HazardKind::DmaEmpty => [
            "Length 0 means 65,536 words, which overwrite all of that memory and take many frames.",
            "Skip the transfer when there is nothing to send.",
        ],
        HazardKind::Z80Word => [
            "The Z80's bus has 8 bits, so only the upper byte arrives.",
            "Write one byte at a time.",
        ],
        HazardKind::Tas => [
            "The bit is set on a Genesis 3 and in some emulators, and on no other console.",
            "Use `bset #7` or `tst`.",
        ],
    }
}
