//! What a cell of a table holds.

use std::collections::HashMap;

use super::Column;
use crate::decimals::number_in;
use crate::escape::plain_text;
use crate::spelling::category_key;

const MISSING: [&str; 8] = ["", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"];
/// Among words these may be categories.
const MISSING_AMONG_NUMBERS: [&str; 3] = ["none", "-", "."];

/// The cell without the quotes that Weka writes, or that follow a space and so are not CSV's own.
pub(super) fn unquoted(cell: &str) -> &str {
    let inside = |quote| cell.strip_prefix(quote)?.strip_suffix(quote);
    inside('\'').or_else(|| inside('"')).unwrap_or_else(|| plain_text(cell))
}

pub(super) fn is_missing_number(cell: &str) -> bool {
    MISSING.iter().chain(&MISSING_AMONG_NUMBERS).any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether a column of numbers could not hold the cell.
pub(super) fn is_word(cell: &str) -> bool {
    number_in(cell).is_none() && !is_missing_number(cell)
}

/// Gathers cells into a column of categories, each named by its first spelling.
#[derive(Default)]
pub(super) struct Categories {
    names: Vec<String>,
    codes: Vec<Option<u32>>,
    /// The code of each spelling met, and of its key.
    places: HashMap<String, u32>,
}

impl Categories {
    pub(super) fn push(&mut self, cell: &str) {
        let missing = MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell));
        let code = (!missing).then(|| self.code(cell));
        self.codes.push(code);
    }

    fn code(&mut self, name: &str) -> u32 {
        self.places.get(name).copied().unwrap_or_else(|| {
            let code = *self.places.entry(category_key(name)).or_insert_with(|| {
                self.names.push(name.to_owned());
                self.names.len() as u32 - 1
            });
            self.places.insert(name.to_owned(), code);
            code
        })
    }

    pub(super) fn finish(self) -> Column {
        Column::Categories { names: self.names, codes: self.codes }
    }
}
