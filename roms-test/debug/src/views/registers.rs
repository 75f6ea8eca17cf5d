//! The registers of the VDP and the Z80, in words.

use mdspiral_emu::{Chip, Machine, Z80Registers};

const SHOWN_CODE_BYTES: usize = 8;

fn on_or_off(name: &str, is_on: bool) -> String {
    format!("{name} {}", if is_on { "on" } else { "off" })
}

pub(super) fn of_vdp(machine: &Machine) -> String {
    let values = machine.vdp_registers();
    let lines = values.iter().enumerate().map(|(number, value)| {
        let line = format!(
            "  {number:>2}  ${:02X}{value:02X}  {}",
            0x80 + number,
            meaning(machine, number)
        );
        line.trim_end().to_owned() + "\n"
    });
    let beam = machine.beam();
    format!("{}the beam is on line {}\n", lines.collect::<String>(), beam.line)
}

fn meaning(machine: &Machine, number: usize) -> String {
    let (values, layout) = (machine.vdp_registers(), machine.vdp_layout());
    let value = usize::from(values[number]);
    let bit = |bit: u8| value >> bit & 1 != 0;
    let switches = |bits: &[(u8, &str)]| {
        bits.iter()
            .map(|&(number, name)| on_or_off(name, bit(number)))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let window = |before: &str, beyond: &str, pixels: usize| match (bit(7), (value & 0x1F) * pixels)
    {
        (false, 0) => format!("no window at the {before}"),
        (false, edge) => format!("window at the {before}, up to pixel {edge}"),
        (true, edge) => format!("window at the {beyond}, from pixel {edge}"),
    };
    let pair = |low: usize| usize::from(u16::from_le_bytes([values[low], values[low + 1]]));
    match number {
        0 => switches(&[
            (4, "line interrupt"),
            (1, "counter latch"),
            (2, "full colour"),
            (5, "left blank"),
        ]),
        1 => {
            let switches = switches(&[(6, "display"), (5, "vertical interrupt"), (4, "DMA")]);
            let memory = if bit(7) { ", 128 KiB of VRAM" } else { "" };
            format!("{switches}, {} lines, mode {}{memory}", layout.lines, 4 + u8::from(bit(2)))
        }
        2 => format!("plane A at ${:04X}", layout.plane_tables[0]),
        3 => format!("window at ${:04X}", layout.window_table),
        4 => format!("plane B at ${:04X}", layout.plane_tables[1]),
        5 => format!("sprites at ${:04X}", layout.sprite_table),
        7 => format!(
            "backdrop is colour {} of palette {}",
            layout.backdrop % 16,
            layout.backdrop / 16
        ),
        10 => format!("lines from one line interrupt to the next: {}", value + 1),
        11 => format!(
            "horizontal scroll by {}, vertical by {}, {}",
            ["screen", "the first 8 lines", "cell", "line"][value & 3],
            if bit(2) { "2 cells" } else { "screen" },
            switches(&[(3, "external interrupt")]),
        ),
        12 => format!(
            "{} pixels wide, {}, interlace {}",
            layout.width_pixels,
            switches(&[(3, "shadow and highlight")]),
            ["off", "on", "off", "with double resolution"][value >> 1 & 3],
        ),
        13 => format!("horizontal scroll at ${:04X}", layout.scroll_table),
        15 => format!("the address steps by {value}"),
        16 => format!("planes of {} x {} cells", layout.plane_cells[0], layout.plane_cells[1]),
        17 => window("left", "right", 16),
        18 => window("top", "bottom", 8),
        19 => format!("DMA length ${:04X}, with register 20", pair(19)),
        23 if !bit(7) => {
            format!("DMA from ${:06X}, with registers 21 and 22", value << 17 | pair(21) << 1)
        }
        23 if bit(6) => format!("DMA copies from ${:04X} of VRAM", pair(21)),
        23 => "DMA fills".into(),
        _ => String::new(),
    }
}

pub(super) fn of_z80(machine: &Machine) -> String {
    let z80 = machine.z80_registers();
    let Z80Registers { af, bc, de, hl, ix, iy, sp, pc, i, r, interrupt_mode, bank_address, .. } =
        z80;
    let [af2, bc2, de2, hl2] = z80.shadows;
    let ram = machine.chip_memory(Chip::Z80Ram).iter().cycle();
    let code = ram.skip(pc.into()).take(SHOWN_CODE_BYTES).map(|byte| format!(" {byte:02X}"));
    let state = match z80 {
        Z80Registers { reset_held: true, .. } => "is held in reset",
        Z80Registers { bus_requested: true, .. } => "stands still, as the 68000 has its bus",
        Z80Registers { halted: true, .. } => "waits for an interrupt",
        _ => "runs",
    };
    let lines = [
        format!("pc  {pc:04X}:{}", code.collect::<String>()),
        format!("af  {af:04X}  bc  {bc:04X}  de  {de:04X}  hl  {hl:04X}"),
        format!("af' {af2:04X}  bc' {bc2:04X}  de' {de2:04X}  hl' {hl2:04X}"),
        format!("ix  {ix:04X}  iy  {iy:04X}  sp  {sp:04X}  i {i:02X}  r {r:02X}"),
        format!("{}, mode {interrupt_mode}", on_or_off("interrupts", z80.interrupts_enabled)),
        format!("bank at ${bank_address:06X}"),
    ];
    format!("{}the Z80 {state}\n", lines.map(|line| format!("  {line}\n")).concat())
}
