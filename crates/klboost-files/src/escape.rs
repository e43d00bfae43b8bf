//! Keeps file names and labels from acting as commands in a terminal or a spreadsheet.

/// `text` with its control and text-direction characters spelt out, as in `\n` and `\u{1b}`.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// The same path, spelt so that a spreadsheet does not run it: `=a.jpg` becomes `./=a.jpg`.
pub fn spreadsheet_path(path: &str) -> String {
    if may_be_formula(path) { format!("./{path}") } else { path.to_owned() }
}

/// A name, behind an apostrophe if a spreadsheet would run it. The label reader takes that off.
pub fn spreadsheet_text(text: &str) -> String {
    if may_be_formula(text) { format!("'{text}") } else { text.to_owned() }
}

/// Undoes [`spreadsheet_text`].
pub(crate) fn plain_text(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| may_be_formula(text)).unwrap_or(cell)
}

fn may_be_formula(text: &str) -> bool {
    text.starts_with(|first: char| "=+-@".contains(first) || first.is_whitespace())
        && !text.parse().is_ok_and(f64::is_finite)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelt_out_and_letters_kept() {
        assert_eq!(printable("é\x1b[2J\n顔\u{202e}"), r"é\u{1b}[2J\n顔\u{202e}");
    }

    #[test]
    fn formulas_become_text_and_numbers_stay_numbers() {
        assert_eq!(spreadsheet_path("=a.jpg"), "./=a.jpg");
        assert_eq!(spreadsheet_path("b/=a.jpg"), "b/=a.jpg");
        assert_eq!(spreadsheet_text("@sum"), "'@sum");
        assert_eq!(plain_text("'@sum"), "@sum");
        assert_eq!(plain_text("'tis"), "'tis");
        assert_eq!(spreadsheet_text("-1"), "-1");
    }
}
