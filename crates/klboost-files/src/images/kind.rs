//! Tells what kind of image a file is.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use image::ImageFormat;

const RAW: Kind = Kind::Unsupported("camera RAW");
const RAW_EXTENSIONS: [&str; 21] = [
    "3fr", "arw", "cr2", "cr3", "crw", "dcr", "dng", "erf", "iiq", "kdc", "mrw", "nef", "nrw",
    "orf", "pef", "raf", "rw2", "rwl", "sr2", "srw", "x3f",
];
const OTHER_EXTENSIONS: [&str; 22] = [
    "apng", "avif", "bmp", "gif", "heic", "heif", "hif", "jfif", "jp2", "jpe", "jpeg", "jpg",
    "jxl", "pam", "pbm", "pgm", "png", "pnm", "ppm", "tif", "tiff", "webp",
];

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Readable(ImageFormat),
    /// A kind of photo that is worth naming to the user.
    Unsupported(&'static str),
}

impl Kind {
    /// The kind of the file at `path`, whose first bytes are `start`.
    pub(super) fn of(path: &Path, start: &[u8]) -> Option<Self> {
        match Self::from_signature(start) {
            // Most RAW files are TIFFs, whose first picture is only a thumbnail.
            Some(Self::Readable(ImageFormat::Tiff)) | None
                if has_extension(path, &RAW_EXTENSIONS) =>
            {
                Some(RAW)
            }
            kind => kind,
        }
    }

    /// Stricter than `image::guess_format`, which takes a note that starts "BMW" for a bitmap.
    fn from_signature(start: &[u8]) -> Option<Self> {
        let has = |offset: usize, signature: &[u8]| {
            start.get(offset..).is_some_and(|rest| rest.starts_with(signature))
        };
        let has_brand = |brands: &[&[u8; 4]]| has(4, b"ftyp") && brands.iter().any(|b| has(8, *b));
        Some(match start {
            [0xff, 0xd8, 0xff, ..] => Self::Readable(ImageFormat::Jpeg),
            _ if has(0, b"\x89PNG") => Self::Readable(ImageFormat::Png),
            _ if has(0, b"RIFF") && has(8, b"WEBP") => Self::Readable(ImageFormat::WebP),
            _ if has(0, b"GIF87a") || has(0, b"GIF89a") => Self::Readable(ImageFormat::Gif),
            _ if has(0, b"BM") && has(15, &[0; 3]) => Self::Readable(ImageFormat::Bmp),
            _ if has(0, b"II*\0") && has(8, b"CR") || has_brand(&[b"crx "]) => RAW,
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => {
                Self::Readable(ImageFormat::Tiff)
            }
            [b'P', b'1'..=b'7', rest @ ..] if continues_pnm_header(rest) => {
                Self::Readable(ImageFormat::Pnm)
            }
            _ if has_brand(&[b"avif", b"avis"]) => Self::Unsupported("AVIF"),
            _ if has_brand(&[b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1"]) => {
                Self::Unsupported("HEIC")
            }
            _ if has(0, b"\xff\x0a") || has(4, b"JXL ") => Self::Unsupported("JPEG XL"),
            _ if has(4, b"jP  ") => Self::Unsupported("JPEG 2000"),
            _ => return None,
        })
    }
}

fn continues_pnm_header(rest: &[u8]) -> bool {
    let next = rest.trim_ascii_start();
    next.len() < rest.len()
        && (matches!(next, [b'0'..=b'9' | b'#', ..]) || next.starts_with(b"WIDTH"))
}

/// Whether a file is meant as an image, going by its extension or else by its first bytes.
///
/// That includes damaged files and unsupported photos such as HEIC, so that they get reported.
pub fn is_image(path: &Path) -> bool {
    // macOS leaves a `._photo.jpg` of attributes beside each photo on other systems' disks.
    let is_sidecar =
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
    !is_sidecar && has_image_extension(path) || Kind::from_signature(&first_bytes(path)).is_some()
}

pub(crate) fn has_image_extension(path: &Path) -> bool {
    has_extension(path, &OTHER_EXTENSIONS) || has_extension(path, &RAW_EXTENSIONS)
}

/// The start of an ordinary file; nothing for a pipe, which reading would block or consume.
pub(super) fn first_bytes(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        // An unreadable file has no signature, which is all that callers ask.
        let _ = File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    }
    start
}

/// Whether `path` ends in one of `extensions`, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|e| own.eq_ignore_ascii_case(e)))
}
