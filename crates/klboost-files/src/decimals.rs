//! Numbers with a decimal point or a decimal comma.

use std::path::Path;

use crate::FileError;

const MARKS: [char; 2] = ['.', ','];

/// Reads the numbers of one file, and notices if a mark might be separating thousands instead.
pub(crate) struct Decimals {
    /// For each mark, whether the file has shown it to be a decimal one.
    is_decimal: [bool; 2],
    /// For each mark, the first value like `1,234` and its line.
    doubtful: [Option<(u64, String)>; 2],
}

impl Decimals {
    pub(crate) fn new(delimiter: u8) -> Self {
        Self { is_decimal: [delimiter == b',', false], doubtful: [None, None] }
    }

    /// As [`number_in`], noting what `cell` shows of the marks.
    pub(crate) fn parse(&mut self, cell: &str, line: u64) -> Option<f32> {
        let number = number_in(cell)?;
        for (index, mark) in MARKS.into_iter().enumerate() {
            let Some((whole, fraction)) = cell.split_once(mark) else { continue };
            let whole = whole.trim_start_matches(['-', '+']);
            if (1..=3).contains(&whole.len()) && !whole.starts_with('0') && fraction.len() == 3 {
                self.doubtful[index].get_or_insert_with(|| (line, cell.to_owned()));
            } else {
                self.is_decimal[index] = true;
            }
        }
        Some(number)
    }

    /// Refuses a value that nothing in the file has shown to be a fraction.
    pub(crate) fn check(self, path: &Path) -> Result<(), FileError> {
        let marks = self.doubtful.into_iter().zip(self.is_decimal);
        let doubt = marks.filter(|(_, is_decimal)| !is_decimal).find_map(|(value, _)| value);
        let Some((line, value)) = doubt else { return Ok(()) };
        let message = format!(
            "\"{value}\" may be a fraction or thousands; \
             save without thousands separators, and not with exactly three decimals"
        );
        Err(FileError::at_line(path, line, message))
    }
}

/// The finite number in `cell`, with either mark taken as a decimal one.
pub(crate) fn number_in(cell: &str) -> Option<f32> {
    let number = cell.parse().or_else(|_| cell.replace(',', ".").parse());
    number.ok().filter(|number: &f32| number.is_finite())
}
