//! A folder of test files in which to run the binary.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use image::{GrayImage, RgbImage};
use serde_json::Value;
use tempfile::TempDir;

pub struct Scratch(TempDir);

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Printed {
    /// Runs a command and checks its exit status.
    #[track_caller]
    pub fn by(command: &mut Command, status: i32) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        assert_eq!(output.status.code(), Some(status), "{command:?}\n{stderr}");
        Self { stdout, stderr }
    }

    pub fn records(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub fn astronaut() -> RgbImage {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples/astronaut.jpg");
    image::open(path).unwrap().into_rgb8()
}

/// The first cell of each row of CSV after the header.
pub fn images_in(csv: &str) -> Vec<&str> {
    csv.lines().skip(1).map(|row| row.split(',').next().unwrap()).collect()
}

impl Scratch {
    /// A folder with these images, which are too small to hold a face. The first is 1 pixel wide,
    /// the second 2, and so on.
    pub fn with_blanks(names: &[&str]) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        for (width, name) in (1..).zip(names) {
            GrayImage::new(width, 1).save(scratch.place(name)).unwrap();
        }
        scratch
    }

    pub fn with_astronaut() -> Self {
        let scratch = Self::with_blanks(&[]);
        astronaut().save(scratch.place("astronaut.png")).unwrap();
        scratch
    }

    /// The full path of `name`, whose folder then exists.
    pub fn place(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.place(name), content).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.place(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> RgbImage {
        image::open(self.place(name)).unwrap().into_rgb8()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_klboost"));
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command
    }

    /// Runs the binary and checks its exit status.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Printed {
        Printed::by(&mut self.command(arguments), status)
    }
}
