//! Text files, and the paths written in them.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::whole::{read_at_most, read_whole};
use crate::{Cause, FileError};

const MAX_TEXT_BYTES: u64 = 1 << 30;

pub(crate) fn read_text(path: &Path) -> Result<String, FileError> {
    decoded(read_whole(path, MAX_TEXT_BYTES), path)
}

pub(crate) fn read_standard_input() -> Result<String, FileError> {
    decoded(read_at_most(io::stdin(), MAX_TEXT_BYTES), Path::new("standard input"))
}

/// Enough of a file to tell its format by; nothing if it cannot be read.
pub(crate) fn read_start(path: &Path) -> String {
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(1 << 16).read_to_end(&mut bytes));
    encoding_rs::UTF_8.decode(&bytes).0.into_owned()
}

/// The lines that are not blank, trimmed, each after its number. They end in LF, CRLF or CR.
pub(crate) fn filled_lines(text: &str) -> impl Iterator<Item = (u64, &str)> + Clone {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// UTF-8, or the UTF-16 that a byte order mark announces. Errors call the source `name`.
fn decoded(bytes: Result<Vec<u8>, Cause>, name: &Path) -> Result<String, FileError> {
    let bytes = bytes.map_err(|cause| FileError::new(name, cause))?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed || text.contains('\0') {
        let faulty = |line: &str| line.contains([char::REPLACEMENT_CHARACTER, '\0']);
        let line = text.lines().position(faulty).unwrap_or(0) as u64 + 1;
        return Err(FileError::at_line(name, line, "this is not UTF-8 text; save it as UTF-8"));
    }
    Ok(text.into_owned())
}

/// The file that `written` names from `folder`, whichever system's separators it has.
pub(crate) fn written_path(folder: &Path, written: &str) -> PathBuf {
    let literal = folder.join(written);
    // Outside Windows a backslash can be part of a name.
    if !written.contains('\\') || literal.exists() {
        return literal;
    }
    folder.join(written.replace('\\', "/"))
}
