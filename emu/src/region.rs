//! The market that a console was built for, which sets its clock and its television standard.

use serde::{Deserialize, Serialize};

const HEADER_REGIONS: std::ops::Range<usize> = 0x1F0..0x200;
const MCLK_PER_LINE: u32 = 3420;

/// The market that a console was built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Region {
    /// Domestic, NTSC.
    Japan,
    /// Overseas, NTSC.
    Americas,
    /// Overseas, PAL.
    Europe,
    /// Domestic, PAL.
    Asia,
}

impl Region {
    /// The first of the Americas, Japan, Europe and Asia that the header allows.
    pub(crate) fn from_header(rom: &[u8]) -> Self {
        let field = rom.get(HEADER_REGIONS).unwrap_or_default().to_ascii_uppercase();
        if field.starts_with(b"EUR") {
            return Self::Europe;
        }
        // Old headers list letters, new ones hold one hexadecimal digit of these same bits.
        let allowed = field.iter().take(4).fold(0, |allowed, &code| {
            allowed
                | match code {
                    b'J' => 0b0001,
                    b'U' => 0b0100,
                    b'E' => 0b1000,
                    digit => char::from(digit).to_digit(16).unwrap_or(0),
                }
        });
        [
            (0b0100, Self::Americas),
            (0b0001, Self::Japan),
            (0b1000, Self::Europe),
            (0b0010, Self::Asia),
        ]
        .into_iter()
        .find(|(bit, _)| allowed & bit != 0)
        .map_or(Self::Americas, |(_, region)| region)
    }

    /// Whether the console shows 50 frames a second, not 60.
    pub fn is_pal(self) -> bool {
        matches!(self, Self::Europe | Self::Asia)
    }

    pub(crate) fn is_overseas(self) -> bool {
        matches!(self, Self::Americas | Self::Europe)
    }

    pub(crate) fn master_clock_hz(self) -> u32 {
        if self.is_pal() { 53_203_424 } else { 53_693_175 }
    }

    /// The exact frame rate, without interlacing.
    pub fn frames_per_second(self) -> f64 {
        let lines = if self.is_pal() { 313 } else { 262 };
        f64::from(self.master_clock_hz()) / f64::from(MCLK_PER_LINE * lines)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_header_styles_are_read() {
        let cases = [
            ("JUE", Region::Americas),
            ("JE", Region::Japan),
            ("E", Region::Europe),
            ("   E", Region::Europe),
            ("J  U", Region::Americas),
            ("Europe", Region::Europe),
            ("F", Region::Americas),
            ("1", Region::Japan),
            ("A", Region::Europe),
            ("2", Region::Asia),
            ("", Region::Americas),
        ];
        for (field, region) in cases {
            let rom = format!("{:496}{field:16}", "");
            assert_eq!(Region::from_header(rom.as_bytes()), region, "{field}");
        }
    }
}
