//! From a byte for each pixel to its colour.

/// A colour, as `0x00RRGGBB`, for each value of a byte.
#[derive(Clone)]
pub struct ColourTable {
    colours: [u32; 256],
    /// The blue, green and red of the first colours, for vector code.
    components: [[u8; VECTOR_COLOURS]; 3],
}

const VECTOR_COLOURS: usize = 64;

impl Default for ColourTable {
    fn default() -> Self {
        Self { colours: [0; _], components: [[0; _]; _] }
    }
}

impl ColourTable {
    /// The colour of `entry`.
    #[inline]
    pub fn get(&self, entry: u8) -> u32 {
        self.colours[usize::from(entry)]
    }

    /// Changes it.
    #[inline]
    pub fn set(&mut self, entry: u8, colour: u32) {
        self.colours[usize::from(entry)] = colour;
        if usize::from(entry) < VECTOR_COLOURS {
            for (component, level) in self.components.iter_mut().zip(colour.to_le_bytes()) {
                component[usize::from(entry)] = level;
            }
        }
    }

    /// Gives each of `pixels` the colour of its entry. The first 64 colours are the fastest.
    pub fn paint(&self, entries: &[u8], pixels: &mut [u32]) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            #[expect(unsafe_code)]
            // SAFETY: the processor has just been asked.
            return unsafe { avx2::paint(self, entries, pixels) };
        }
        self.paint_one_by_one(entries, pixels);
    }

    #[inline(always)]
    fn paint_one_by_one(&self, entries: &[u8], pixels: &mut [u32]) {
        pixels.iter_mut().zip(entries).for_each(|(pixel, &entry)| *pixel = self.get(entry));
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{ColourTable, VECTOR_COLOURS};

    #[target_feature(enable = "avx2")]
    pub(super) fn paint(table: &ColourTable, entries: &[u8], pixels: &mut [u32]) {
        let (entry_groups, last_entries) = entries.as_chunks::<32>();
        let (pixel_groups, last_pixels) = pixels.as_chunks_mut();
        let later_colours = _mm256_set1_epi8(-(VECTOR_COLOURS as i8));
        for (pixels, entries) in pixel_groups.iter_mut().zip(entry_groups) {
            if _mm256_testz_si256(cast(*entries), later_colours) != 0 {
                *pixels = look_up(table, cast(*entries));
            } else {
                table.paint_one_by_one(entries, pixels);
            }
        }
        table.paint_one_by_one(last_entries, last_pixels);
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn look_up(table: &ColourTable, entries: __m256i) -> [u32; 32] {
        // The unpacking below works on each half by itself, and puts this order right again.
        let entries = _mm256_permutevar8x32_epi32(entries, cast([0, 2, 4, 6, 1, 3, 5, 7]));
        let mut levels = [_mm256_setzero_si256(); 3];
        for line in 0..VECTOR_COLOURS / 16 {
            // A shuffle picks from 16 bytes, and gives zero for an index with its top bit set.
            let from_line = _mm256_xor_si256(entries, _mm256_set1_epi8(16 * line as i8));
            let indices = _mm256_adds_epu8(from_line, _mm256_set1_epi8(0x70));
            for (levels, component) in levels.iter_mut().zip(&table.components) {
                let choices =
                    _mm256_broadcastsi128_si256(cast(component.as_chunks::<16>().0[line]));
                *levels = _mm256_or_si256(*levels, _mm256_shuffle_epi8(choices, indices));
            }
        }
        let ([blue, green, red], zero) = (levels, _mm256_setzero_si256());
        let first = (_mm256_unpacklo_epi8(blue, green), _mm256_unpacklo_epi8(red, zero));
        let second = (_mm256_unpackhi_epi8(blue, green), _mm256_unpackhi_epi8(red, zero));
        cast([
            _mm256_unpacklo_epi16(first.0, first.1),
            _mm256_unpackhi_epi16(first.0, first.1),
            _mm256_unpacklo_epi16(second.0, second.1),
            _mm256_unpackhi_epi16(second.0, second.1),
        ])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pixel_gets_the_colour_of_its_entry() {
        let colour_of = |entry: u8| u32::from_le_bytes([entry, !entry, entry.wrapping_mul(7), 0]);
        let mut table = ColourTable::default();
        (0..=u8::MAX).for_each(|entry| table.set(entry, colour_of(entry)));
        let entries: Vec<u8> =
            (0..64).map(|x: u8| x.wrapping_mul(37) % 64).chain(3..=255).collect();
        let mut pixels = vec![0; entries.len()];
        table.paint(&entries, &mut pixels);
        assert_eq!(pixels, entries.into_iter().map(colour_of).collect::<Vec<_>>());
    }
}
