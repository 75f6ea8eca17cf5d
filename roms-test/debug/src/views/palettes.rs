//! CRAM, as four rows of sixteen colours.

use mdspiral_emu::{Chip, Machine};

use super::canvas::{BACKGROUND, Canvas, INK, LETTER_HEIGHT};

const COLOURS_EACH: usize = 16;
const SWATCH_PIXELS: i32 = 32;
const ROW_HEIGHT: i32 = SWATCH_PIXELS + LETTER_HEIGHT + 4;

fn words(machine: &Machine) -> Vec<String> {
    let (words, _) = machine.chip_memory(Chip::Cram).as_chunks();
    words.iter().map(|&word| format!("{:04X}", u16::from_be_bytes(word))).collect()
}

pub(super) fn text(machine: &Machine) -> String {
    let line = |(palette, words): (usize, &[String])| format!("  {palette}  {}\n", words.join(" "));
    words(machine).chunks(COLOURS_EACH).enumerate().map(line).collect()
}

pub(super) fn draw(machine: &Machine) -> Canvas {
    let size = [COLOURS_EACH as i32 * SWATCH_PIXELS, 4 * ROW_HEIGHT];
    let mut canvas = Canvas::new(size, BACKGROUND);
    for (index, (rgb, word)) in machine.colours().into_iter().zip(words(machine)).enumerate() {
        let [column, row] = [index % COLOURS_EACH, index / COLOURS_EACH].map(|it| it as i32);
        let [left, top] = [column * SWATCH_PIXELS, row * ROW_HEIGHT];
        canvas.fill([left + 1, top + 1], [SWATCH_PIXELS - 2; 2], rgb);
        canvas.text([left + 4, top + SWATCH_PIXELS], &word, INK);
    }
    canvas
}
