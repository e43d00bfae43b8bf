//! What the driver and the worker say to each other.
//!
//! A request is the line `pixels WIDTH HEIGHT` and that many grey bytes, or the line `file LENGTH`
//! and a path of that many bytes. A reply is one line: `error MESSAGE`, or `ok SECONDS
//! DECODING_SECONDS` and then `X Y WIDTH HEIGHT SCORE` for each face.

use std::{
    io::{self, BufRead, Write},
    path::PathBuf,
    time::Duration,
};

use klboost::Rect;

use crate::Result;

pub enum Request {
    Pixels { grey: Vec<u8>, width: u32, height: u32 },
    File(PathBuf),
}

pub struct Run {
    pub time: Duration,
    /// The part of `time` that went into reading and decoding a file.
    pub decoding: Duration,
    pub faces: Vec<(Rect, f64)>,
}

/// The next request, or `None` once the driver has closed the pipe.
pub fn read_request(input: &mut impl BufRead) -> Result<Option<Request>> {
    let mut line = String::new();
    input.read_line(&mut line)?;
    let mut payload = |length: usize| {
        let mut bytes = vec![0; length];
        input.read_exact(&mut bytes).map(|()| bytes)
    };
    match *line.split_whitespace().collect::<Vec<_>>() {
        [] => Ok(None),
        ["pixels", width, height] => {
            let (width, height) = (width.parse()?, height.parse()?);
            let grey = payload(width as usize * height as usize)?;
            Ok(Some(Request::Pixels { grey, width, height }))
        }
        ["file", length] => {
            let path = payload(length.parse()?)?;
            Ok(Some(Request::File(String::from_utf8_lossy(&path).into_owned().into())))
        }
        _ => Err(format!("not a request: {line:?}").into()),
    }
}

pub fn write_reply(output: &mut impl Write, outcome: &Result<Run>) -> io::Result<()> {
    match outcome {
        Ok(Run { time, decoding, faces }) => {
            write!(output, "ok {} {}", time.as_secs_f64(), decoding.as_secs_f64())?;
            for (Rect { x, y, width, height }, score) in faces {
                write!(output, " {x} {y} {width} {height} {score}")?;
            }
            writeln!(output)?;
        }
        Err(error) => writeln!(output, "error {error}")?,
    }
    output.flush()
}
