//! A small set on disk for the fuzzed files to be a part of.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

thread_local! {
    static FOLDER: TempDir = tempfile::tempdir().unwrap();
}

/// Writes a file into a set that has the image `images/a.pgm`, and returns its path.
pub fn place(name: &str, content: &[u8]) -> PathBuf {
    // Readers look a few folders up, which must be ours too.
    let set = FOLDER.with(|folder| folder.path().join("in/our/own/set"));
    if !set.exists() {
        fs::create_dir_all(set.join("images")).unwrap();
        fs::write(set.join("images/a.pgm"), b"P5 4 2 255\n01234567").unwrap();
    }
    fs::write(set.join(name), content).unwrap();
    set.join(name)
}

/// Whether a text may name a path outside the set. A reader would follow it, perhaps to a device
/// or through the whole disk.
pub fn may_leave_the_set(text: &[u8]) -> bool {
    let padded = [b" ", text, b" "].concat();
    padded.windows(3).any(|run| match run {
        [b'.', b'.', _] | [b'&', b'#', _] | [_, b'\\' | 0, _] => true,
        [before, b'/', after] => {
            !before.is_ascii_alphanumeric() && *before != b'<' && *after != b'>'
        }
        _ => false,
    })
}
