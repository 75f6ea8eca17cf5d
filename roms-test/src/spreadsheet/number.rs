//! Whole numbers as spreadsheets write them.

/// Signs that group thousands and never start a fraction.
const GROUPING: [char; 5] = [' ', '\u{A0}', '\u{202F}', '\'', '\u{2019}'];
const MINUS: [char; 2] = ['-', '\u{2212}'];
const GROUP_DIGITS: usize = 3;
const NOT_WHOLE: &str = "is not a whole number";

/// Reads a cell. The error completes the sentence "this cell ...".
///
/// Where commas separate the cells, the decimal sign is known to be the point.
pub(super) fn parse(cell: &str, point_is_decimal: bool) -> Result<i64, &'static str> {
    if let Ok(value) = cell.parse() {
        return Ok(value);
    }
    if cell.is_empty() {
        return Err("is empty");
    }
    if let Some((mantissa, exponent)) = cell.split_once(['e', 'E']) {
        return scientific(mantissa, exponent.parse().map_err(|_| NOT_WHOLE)?);
    }
    let in_brackets = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let negated = in_brackets.or_else(|| cell.strip_prefix(MINUS));
    let magnitude = magnitude(negated.unwrap_or(cell), point_is_decimal)?;
    Ok(if negated.is_some() { -magnitude } else { magnitude })
}

/// Reads `1.801E+03`, but refuses `1.8E+03`, which may have been rounded.
fn scientific(mantissa: &str, exponent: usize) -> Result<i64, &'static str> {
    let (first, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let rounded = "may have been rounded; format the column as whole numbers";
    let (digits, rest) = fraction.split_at_checked(exponent).ok_or(rounded)?;
    let is_whole = rest.bytes().all(|digit| digit == b'0');
    format!("{first}{digits}").parse().ok().filter(|_| is_whole).ok_or(NOT_WHOLE)
}

fn magnitude(text: &str, point_is_decimal: bool) -> Result<i64, &'static str> {
    let with_fraction = text.rsplit_once(['.', ',']).and_then(|(whole, fraction)| {
        let sign = &text[whole.len()..=whole.len()];
        let is_zero = fraction.bytes().all(|digit| digit == b'0');
        grouped(whole).filter(|_| is_zero && !whole.contains(sign))
    });
    let has_point = text.contains('.');
    match (grouped(text), with_fraction) {
        (Some(_), _) if point_is_decimal && has_point && text.matches('.').count() == 1 => {
            with_fraction.ok_or(NOT_WHOLE)
        }
        (Some(thousands), Some(units)) if thousands != units && !point_is_decimal => {
            Err("can be read in two ways; save it without thousands separators and decimals")
        }
        (Some(value), _) | (None, Some(value)) => Ok(value),
        (None, None) => Err(NOT_WHOLE),
    }
}

/// Digits, perhaps in groups of three with one kind of sign between them.
fn grouped(text: &str) -> Option<i64> {
    let Some(sign) = text.chars().find(|character| !character.is_ascii_digit()) else {
        return text.parse().ok();
    };
    let mut groups = text.split(sign);
    let is_grouped = (GROUPING.contains(&sign) || sign == '.' || sign == ',')
        && groups.next().is_some_and(|first| (1..=GROUP_DIGITS).contains(&first.len()))
        && groups.all(|group| group.len() == GROUP_DIGITS)
        && !text.starts_with('0');
    is_grouped.then(|| text.replace(sign, "").parse().ok())?
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn formats_that_keep_the_value_are_read() {
        for (cell, value) in [
            ("+12", 12),
            ("\u{2212}1801", -1801),
            ("(1,801)", -1801),
            ("5,242,880", 5_242_880),
            ("5.242.880,00", 5_242_880),
            ("5\u{202F}242\u{202F}880", 5_242_880),
            ("-1'801.0", -1801),
            ("1000.000", 1000),
            ("0,000", 0),
            ("-1.8010E+03", -1801),
        ] {
            assert_eq!(parse(cell, true), Ok(value), "{cell}");
            assert_eq!(parse(cell, false), Ok(value), "{cell}");
        }
    }

    #[test]
    fn the_separator_decides_what_a_lone_sign_means() {
        assert_eq!(parse("1,000", true), Ok(1000));
        assert_eq!(parse("1.000", true), Ok(1));
        assert_eq!(parse("1.524", false), Ok(1524));
        assert!(parse("1.524", true).is_err());
        assert!(parse("1.000", false).unwrap_err().contains("two ways"));
    }

    #[test]
    fn anything_else_is_refused() {
        for cell in ["", "1.5", "12,34", "6.19E+07", "--1", "A", "1,000,00", "99999999999999999999"]
        {
            assert!(parse(cell, false).is_err(), "{cell}");
        }
    }
}
