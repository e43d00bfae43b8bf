//! Reads what an interrupted run left in its output file.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use klboost_files::FileError;
use serde::Deserialize;

use super::format::{Format, Layout};

/// The part of an output file that can be kept.
#[derive(Default)]
pub(super) struct Finished {
    /// The images that it records, each with the cause of its failure if it failed.
    pub images: HashMap<String, Option<String>>,
    /// Its length in bytes.
    pub length: u64,
}

#[derive(Deserialize)]
struct Record {
    image: String,
    error: Option<String>,
}

impl Finished {
    /// `is_input` tells whether the image of that name is among this run's.
    pub(super) fn read(
        path: &Path,
        layout: &Layout,
        is_input: impl Fn(&str) -> bool,
    ) -> Result<Self, FileError> {
        if !path.is_file() {
            return Err(FileError::new(path, "only an ordinary file can be resumed"));
        }
        let bytes = fs::read(path).map_err(|error| FileError::new(path, error))?;
        let finished = match layout.format {
            Format::JsonLines => Self::from_json_lines(&bytes),
            _ => Self::from_csv(&bytes, layout.header().as_bytes(), is_input),
        };
        finished.map_err(|line| {
            let message = "cannot resume: this is not what detect writes in this format \
                           with this model; choose another file, or leave out --resume";
            FileError::at_line(path, line, message)
        })
    }

    /// The error is the number of a line that does not belong.
    fn from_json_lines(bytes: &[u8]) -> Result<Self, u64> {
        const START: &[u8] = br#"{"image":"#;
        let mut finished = Self::default();
        for (number, line) in (1_u64..).zip(bytes.split_inclusive(|&byte| byte == b'\n')) {
            if !line.ends_with(b"\n") && (line.starts_with(START) || START.starts_with(line)) {
                break;
            }
            let record: Record = serde_json::from_slice(line).map_err(|_| number)?;
            finished.images.insert(record.image, record.error);
            finished.length += line.len() as u64;
        }
        Ok(finished)
    }

    fn from_csv(bytes: &[u8], header: &[u8], is_input: impl Fn(&str) -> bool) -> Result<Self, u64> {
        if header.starts_with(bytes) {
            return Ok(Self::default());
        }
        if !bytes.starts_with(header) {
            return Err(1);
        }
        let mut reader = csv::Reader::from_reader(bytes);
        let mut finished = Self { length: header.len() as u64, ..Self::default() };
        let mut last_image: Option<(String, u64)> = None;
        let mut row = csv::StringRecord::new();
        loop {
            let read = reader.read_record(&mut row);
            let end = reader.position().byte();
            match read {
                Ok(true) if bytes[..end as usize].ends_with(b"\n") => {}
                _ if end == bytes.len() as u64 => break,
                _ => return Err(row.position().map_or(1, csv::Position::line)),
            }
            if finished.images.insert(row[0].to_owned(), None).is_none() {
                last_image = Some((row[0].to_owned(), finished.length));
            } else if last_image.as_ref().is_some_and(|(name, _)| name != &row[0]) {
                last_image = None;
            }
            finished.length = end;
        }
        // Nothing shows whether the last image got all its rows, so it is done again.
        if let Some((name, start)) = last_image.filter(|(name, _)| is_input(name)) {
            finished.images.remove(&name);
            finished.length = start;
        }
        Ok(finished)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str = "image,x\n";

    #[test]
    fn wherever_csv_is_cut_only_whole_images_are_kept() {
        let images = [("a", "a,1\na,2\n"), ("é\nb", "\"é\nb\",3\n\"é\nb\",4\n"), ("c", "c,\n")];
        let full = HEADER.to_owned() + &images.map(|(_, rows)| rows).concat();
        for cut in 0..=full.len() {
            let kept = Finished::from_csv(&full.as_bytes()[..cut], HEADER.as_bytes(), |_| true);
            let kept = kept.unwrap();
            let mut resumed = full[..(kept.length as usize).max(HEADER.len())].to_owned();
            let left = images.iter().filter(|(name, _)| !kept.images.contains_key(*name));
            resumed.extend(left.map(|(_, rows)| *rows));
            assert_eq!(resumed, full, "cut at {cut}");
            assert!(cut < full.len() || kept.images.len() == 2);
        }
    }

    #[test]
    fn a_last_image_that_cannot_be_done_again_is_kept() {
        let kept = Finished::from_csv(b"image,x\na,1\n", HEADER.as_bytes(), |_| false).unwrap();
        assert_eq!((kept.images.len(), kept.length), (1, 12));
    }

    #[test]
    fn other_files_are_refused_at_their_line() {
        let csv = |bytes| Finished::from_csv(bytes, HEADER.as_bytes(), |_| true).err();
        assert_eq!(csv(b"notes"), Some(1));
        assert_eq!(csv(b"image,x\na,1\nb\nc,2\n"), Some(3));
        assert_eq!(Finished::from_json_lines(b"{\"image\":\"a\"}\nnotes").err(), Some(2));
    }
}
