//! When two spellings are the same name.

use unicode_normalization::UnicodeNormalization;

/// A name without its letter case, and with one code for each accented or full-width letter.
pub(crate) fn folded(name: &str) -> String {
    name.nfkc().collect::<String>().to_lowercase()
}

/// What all spellings of a table's category share.
///
/// In a code of one or two letters, such as the genotypes `AA` and `Aa`, case has a meaning.
pub fn category_key(name: &str) -> String {
    let key = folded(name);
    if key.chars().count() > 2 || key == "no" { key } else { name.nfkc().collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_agree_in_any_spelling_and_codes_do_not() {
        for (one, other) in [("Café", "CAFE\u{301}"), ("ｒｅｄ", "Red"), ("No", "no")] {
            assert_eq!(category_key(one), category_key(other));
        }
        assert_ne!(category_key("Aa"), category_key("AA"));
    }
}
