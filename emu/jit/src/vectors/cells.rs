//! From four bits for each pixel to a byte.

/// Eight rows of eight pixels, and how to show them.
#[derive(Clone, Copy)]
pub struct PackedCell<'a> {
    /// The left pixel of a byte is in its upper half.
    pub bytes: &'a [u8; 32],
    /// What is added to each pixel, in the upper half of its byte.
    pub shared_bits: u8,
    /// Whether left and right change places.
    pub is_mirrored: bool,
    /// Whether top and bottom do.
    pub is_upside_down: bool,
}

/// The eight rows of two cells that stand side by side.
type Rows = [[u8; 16]; 8];

/// Unpacks each pair of cells, and hands it to `put` with its place.
#[inline]
pub fn unpack_pairs<'a>(
    pairs: impl Iterator<Item = (usize, [PackedCell<'a>; 2])>,
    mut put: impl FnMut(usize, Rows),
) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[expect(unsafe_code)]
        // SAFETY: the processor has just been asked.
        return unsafe { avx2::unpack_pairs(pairs, put) };
    }
    pairs.for_each(|(place, cells)| put(place, unpack_by_rows(cells)));
}

fn unpack_by_rows(cells: [PackedCell; 2]) -> Rows {
    std::array::from_fn(|row| {
        bytemuck::cast(cells.map(|cell| {
            let bytes = cell.bytes.as_chunks().0[if cell.is_upside_down { 7 - row } else { row }];
            unpack_row(bytes, cell.shared_bits, cell.is_mirrored).to_le_bytes()
        }))
    })
}

/// One row of a [`PackedCell`], with the leftmost pixel in the lowest byte.
#[inline(always)]
pub fn unpack_row(bytes: [u8; 4], shared_bits: u8, is_mirrored: bool) -> u64 {
    let bytes = u64::from(u32::from_le_bytes(bytes));
    let bytes = (bytes | bytes << 16) & 0x0000_FFFF_0000_FFFF;
    let bytes = (bytes | bytes << 8) & 0x00FF_00FF_00FF_00FF;
    let pixels = (bytes >> 4 | bytes << 8) & 0x0F0F_0F0F_0F0F_0F0F;
    (if is_mirrored { pixels.swap_bytes() } else { pixels }) | u64::from_le_bytes([shared_bits; 8])
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{PackedCell, Rows};

    #[target_feature(enable = "avx2")]
    pub(super) fn unpack_pairs<'a>(
        pairs: impl Iterator<Item = (usize, [PackedCell<'a>; 2])>,
        mut put: impl FnMut(usize, Rows),
    ) {
        for (place, [left, right]) in pairs {
            let ([left_top, left_bottom], [right_top, right_bottom]) =
                (unpack(left), unpack(right));
            let rows = [
                _mm256_unpacklo_epi64(left_top, right_top),
                _mm256_unpackhi_epi64(left_top, right_top),
                _mm256_unpacklo_epi64(left_bottom, right_bottom),
                _mm256_unpackhi_epi64(left_bottom, right_bottom),
            ];
            put(place, cast(rows));
        }
    }

    /// Rows 0, 2, 1 and 3, and rows 4, 6, 5 and 7: the order that one more unpacking puts right.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn unpack(cell: PackedCell) -> [__m256i; 2] {
        // The host could not foresee a branch on either way of turning, so both change indices.
        let turned = |is_turned| _mm256_set1_epi8(7 * i8::from(is_turned));
        let order = _mm256_xor_si256(cast([0, 2, 4, 6, 1, 3, 5, 7]), turned(cell.is_upside_down));
        let bytes = _mm256_permutevar8x32_epi32(cast(*cell.bytes), order);
        let [left, right] = [_mm256_srli_epi16(bytes, 4), bytes];
        let places: [u8; 32] = std::array::from_fn(|place| place as u8 % 16);
        let places = _mm256_xor_si256(cast(places), turned(cell.is_mirrored));
        let finish = |pixels| {
            let indices = _mm256_and_si256(pixels, _mm256_set1_epi8(0x0F));
            let pixels = _mm256_or_si256(indices, _mm256_set1_epi8(cell.shared_bits as i8));
            _mm256_shuffle_epi8(pixels, places)
        };
        [finish(_mm256_unpacklo_epi8(left, right)), finish(_mm256_unpackhi_epi8(left, right))]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_turned_each_way_with_and_without_vectors() {
        let patterns: [[u8; 32]; 2] = [37, 101]
            .map(|step: u8| std::array::from_fn(|index| step.wrapping_mul(index as u8 + 1)));
        for turns in 0..16 {
            let cells = [0, 1].map(|side| PackedCell {
                bytes: &patterns[side],
                shared_bits: [0x90, 0x20][side],
                is_mirrored: turns >> (2 * side) & 1 != 0,
                is_upside_down: turns >> (2 * side) & 2 != 0,
            });
            let pixel = |x: usize, y: usize| {
                let cell = cells[x / 8];
                let x = if cell.is_mirrored { 7 - x % 8 } else { x % 8 };
                let byte = cell.bytes[4 * if cell.is_upside_down { 7 - y } else { y } + x / 2];
                cell.shared_bits | if x % 2 == 0 { byte >> 4 } else { byte & 0x0F }
            };
            let expected = std::array::from_fn(|y| std::array::from_fn(|x| pixel(x, y)));
            let mut unpacked = [unpack_by_rows(cells), Rows::default()];
            unpack_pairs([(1, cells)].into_iter(), |place, rows| unpacked[place] = rows);
            assert_eq!(unpacked, [expected; 2], "{turns}");
        }
    }
}
