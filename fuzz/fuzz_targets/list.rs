//! Any list gives an error, or at most a path for each line.
#![no_main]

use klboost_fuzz::{may_leave_the_set, place};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    if !may_leave_the_set(text)
        && let Ok(paths) = klboost_files::read_list(&place("list.txt", text))
    {
        assert!(paths.len() <= text.split(|byte| b"\r\n".contains(byte)).count());
    }
});
