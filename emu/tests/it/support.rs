//! Turning a few lines of assembly into a running console.

use mdspiral_emu::{Event, Fault, Machine, Options};

/// Where programs leave their results; `a6` points here at the start.
pub(crate) const RESULTS: u32 = 0xFF_0000;

/// A ROM that runs `program` with interrupts masked. The program may define `VBlank`, `HBlank` and
/// `Exception`; `Done` waits for ever.
pub(crate) fn rom(program: &str) -> Vec<u8> {
    let default = |name: &str, code: &str| {
        if program.contains(&format!("{name}:")) {
            String::new()
        } else {
            format!("{name}: {code}")
        }
    };
    let source = format!(
        "
VDP_DATA    equ $C00000
VDP_CONTROL equ $C00004
VDP_COUNTER equ $C00008
        dc.l    $FFFE00, Start
        dcb.l   26, Exception
        dc.l    HBlank, Exception, VBlank
        dcb.l   33, Exception
        dc.b    'SEGA'
        dcb.b   $FC, ' '
Start:  lea     {RESULTS}, a6
{program}
        even
Done:   bra.s   Done
{}
{}
{}
",
        default("VBlank", "rte"),
        default("HBlank", "rte"),
        default("Exception", "bra.w Done"),
    );
    mdspiral_asm::assemble_text(&source)
        .unwrap_or_else(|errors| panic!("{errors}"))
        .image()
        .to_vec()
}

/// The address of the instruction after `exg a6,a6`, which does nothing and serves as a mark.
pub(crate) fn marked(rom: &[u8]) -> u32 {
    let mark = rom.as_chunks().0.iter().position(|word| *word == [0xCD, 0x4E]);
    2 * mark.expect("the program has a mark") as u32 + 2
}

pub(crate) fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

pub(crate) fn run_rom(rom: &[u8], options: &Options, frames: u32) -> Machine {
    let mut machine = Machine::new(rom, options).unwrap();
    (0..frames).for_each(|_| machine.run_frame());
    machine
}

pub(crate) fn run(program: &str, frames: u32) -> Machine {
    run_rom(&rom(program), &Options::default(), frames)
}

/// The first `N` bytes of the results.
pub(crate) fn bytes<const N: usize>(machine: &Machine) -> [u8; N] {
    std::array::from_fn(|index| machine.peek(RESULTS + index as u32))
}

/// The first `N` words of the results.
pub(crate) fn words<const N: usize>(machine: &Machine) -> [u16; N] {
    std::array::from_fn(|index| {
        u16::from_be_bytes([0, 1].map(|half| machine.peek(RESULTS + 2 * index as u32 + half)))
    })
}

pub(crate) fn faults(machine: &mut Machine) -> Vec<Fault> {
    let fault = |event| if let Event::Fault(fault) = event { Some(fault) } else { None };
    machine.take_events().into_iter().filter_map(fault).collect()
}

/// A program that keeps every chip busy, and whose RAM depends on their timing and on pad 1.
pub(crate) fn busy_rom() -> Vec<u8> {
    rom(include_str!("busy.asm"))
}
