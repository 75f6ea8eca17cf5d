//! A frame from left to right, with the routines under their callers.

use std::ops::Range;

use mdspiral_emu::Chip;

use super::canvas::{ALARM, BACKGROUND, Canvas, FAINT, INK, LETTER_WIDTH};
use super::frame_use::{FrameUse, LINE_MCLK, MAX_DEPTH};

const LINE_PIXELS: i32 = 4;
const ROW_PIXELS: i32 = 16;
const LEFT: i32 = 8 * LETTER_WIDTH;
const LINES_PER_MARK: u64 = 16;
const ROWS: [&str; 6] = ["", "line", "beam", "DMA", "68000", "calls"];
const ROUTINE_COLOURS: [u32; 7] =
    [0x8E_C5FC, 0xF6_C177, 0x9C_DCA0, 0xE8_A0C8, 0xC4_B0F5, 0x7F_DBD4, 0xE6_DB84];

pub(super) fn draw(frame: &FrameUse) -> Canvas {
    let [heading, axis, beam, dma, cpu, calls] = std::array::from_fn(|row| row as i32);
    let whole = 0..frame.lines * LINE_MCLK;
    let size = [x_at(whole.end) + ROW_PIXELS, (calls + MAX_DEPTH as i32) * ROW_PIXELS + 4];
    let mut canvas = Canvas::new(size, BACKGROUND);
    for (row, label) in (0..).zip(ROWS) {
        canvas.text([4, text_top(row)], label, INK);
    }
    canvas.text([LEFT, text_top(heading)], &frame.heading(), INK);
    let starts: Vec<u64> = whole.clone().step_by(LINE_MCLK as usize).collect();
    for &start in starts.iter().filter(|&&it| frame.line_at(it).is_multiple_of(LINES_PER_MARK)) {
        canvas.fill([x_at(start), axis * ROW_PIXELS + 4], [1, size[1]], FAINT);
        canvas.text([x_at(start) + 3, text_top(axis)], &frame.line_at(start).to_string(), INK);
    }
    let is_shown = |start: u64| frame.line_at(start) < frame.display_lines;
    for run in starts.chunk_by(|&a, &b| is_shown(a) == is_shown(b)) {
        let (label, colour) =
            if is_shown(run[0]) { ("display", INK) } else { ("blanking", 0x90_96A4) };
        bar(&mut canvas, beam, &(run[0]..run[run.len() - 1] + LINE_MCLK), colour, label);
    }
    for transfer in &frame.transfers {
        bar(&mut canvas, dma, &transfer.mclk, ALARM, transfer.dma.chip.map_or("", Chip::name));
    }
    bar(&mut canvas, cpu, &whole, INK, "works");
    frame.waits.iter().for_each(|wait| bar(&mut canvas, cpu, wait, 0x70_7684, "waits"));
    for span in &frame.spans {
        let colour = ROUTINE_COLOURS[span.routine as usize % ROUTINE_COLOURS.len()];
        bar(&mut canvas, calls + span.depth as i32, &span.mclk, colour, &span.name);
    }
    canvas
}

fn x_at(mclk: u64) -> i32 {
    LEFT + (mclk * LINE_PIXELS as u64 / LINE_MCLK) as i32
}

fn text_top(row: i32) -> i32 {
    row * ROW_PIXELS + 3
}

/// With as much of its label as fits, unless that is too little to read.
fn bar(canvas: &mut Canvas, row: i32, mclk: &Range<u64>, colour: u32, label: &str) {
    let left = x_at(mclk.start);
    let width = (x_at(mclk.end) - left - 1).max(1);
    canvas.fill([left, row * ROW_PIXELS + 1], [width, ROW_PIXELS - 2], colour);
    if let letters @ 3.. = (width - 2) / LETTER_WIDTH {
        let label: String = label.chars().take(letters as usize).collect();
        canvas.text([left + 2, text_top(row)], &label, BACKGROUND);
    }
}
