//! Numbers with a decimal point or a decimal comma.

const MARKS: [char; 2] = ['.', ','];

/// Reads the numbers of one file, and notices if a mark might be separating thousands instead.
pub(super) struct Decimals {
    /// For each mark, whether the file has shown it to be a decimal one.
    is_decimal: [bool; 2],
    /// For each mark, the first value like `1,234` and its line.
    doubtful: [Option<(u64, String)>; 2],
}

impl Decimals {
    pub(super) fn new(delimiter: u8) -> Self {
        Self { is_decimal: [delimiter == b',', false], doubtful: [None, None] }
    }

    /// The finite number in `cell`, with either mark taken as a decimal one.
    pub(super) fn parse(&mut self, cell: &str, line: u64) -> Option<f32> {
        let number = cell.replace(',', ".").parse().ok().filter(|n: &f32| n.is_finite())?;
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

    /// A value, and its line, that nothing in the file has shown to be a fraction.
    pub(super) fn ambiguity(self) -> Option<(u64, String)> {
        let marks = self.doubtful.into_iter().zip(self.is_decimal);
        marks.filter(|(_, is_decimal)| !is_decimal).find_map(|(value, _)| value)
    }
}
