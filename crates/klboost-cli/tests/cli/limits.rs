//! Inputs past the stated limits and a full disk, under the shell's caps.

use std::fs::{self, File};
use std::process::Command;

use crate::scratch::{Printed, Scratch};

/// 200 MB of address space and 5 seconds of processor time.
const SMALL_MACHINE: &str = "ulimit -v 200000; ulimit -t 5";
/// No file may grow past 512 bytes.
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 1";

#[track_caller]
fn run_capped(scratch: &Scratch, caps: &str, arguments: &str, status: i32) -> Printed {
    let script = format!("{caps}; exec \"$0\" {arguments} --threads 1");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_klboost")]).current_dir(scratch.place("."));
    Printed::by(&mut shell, status)
}

#[test]
fn what_is_past_a_limit_is_refused_in_little_time_and_memory() {
    let scratch = Scratch::with_blanks(&["a.png", "vast.jpg"]);
    let mut jpeg = fs::read(scratch.place("vast.jpg")).unwrap();
    let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..frame + 9].fill(0xf0);
    scratch.write("vast.jpg", jpeg);
    scratch.write("vast.pgm", "P5 40000 40000 255\n");
    for name in ["vast.klb", "vast.csv"] {
        File::create(scratch.place(name)).unwrap().set_len(4 << 30).unwrap();
    }
    scratch.write(
        "deep.xml",
        ["<annotation>", "</annotation>"].map(|tag| tag.repeat(100_000)).concat(),
    );
    scratch.write("deep.json", format!("{{\"images\":[{{\"id\":{}", "[".repeat(1_000_000)));
    scratch.write("deep.yaml", format!("train: {}", "[".repeat(1_000_000)));
    scratch.write("wide.csv", ("1,".repeat(200_000) + "0\n").repeat(3));
    for (arguments, status, expected) in [
        ("detect vast.jpg", 1, "limit of 300 megapixels"),
        ("detect vast.pgm", 1, "limit of 300 megapixels"),
        ("detect a.png --model vast.klb", 2, "limit of 64 MiB"),
        ("eval vast.csv", 2, "limit of 1024 MiB"),
        ("fit vast.csv -o m.klb", 2, "limit of 1024 MiB"),
        ("eval deep.xml", 2, "deeper than 64 levels"),
        ("eval deep.json", 2, "limit"),
        ("eval deep.yaml", 2, "limit of 2000 brackets"),
        ("fit wide.csv -o m.klb", 2, "limit of 10000 columns"),
    ] {
        let told = run_capped(&scratch, SMALL_MACHINE, arguments, status).stderr;
        assert!(told.contains(expected), "{arguments}: {told}");
    }
}

#[test]
fn a_full_disk_spares_the_earlier_model_and_verdicts() {
    let scratch = Scratch::with_blanks(&[]);
    let row = |n: usize| format!("{},{},{}\n", n * 37 % 101, n * 11 % 53, n * 37 % 101 / 20);
    scratch.write("table.csv", (0..200).map(row).collect::<String>());
    scratch.write("out/earlier", "intact");
    for job in ["fit table.csv", "curate table.csv --keep 9", "isomap table.csv"] {
        let told = run_capped(&scratch, FULL_DISK, &format!("{job} -o out/earlier"), 1).stderr;
        assert!(told.contains("error: out/earlier: "), "{job}: {told}");
        assert_eq!(scratch.text("out/earlier"), "intact");
        assert_eq!(fs::read_dir(scratch.place("out")).unwrap().count(), 1, "{job} left a draft");
    }
}

#[test]
fn a_full_disk_leaves_whole_records_that_can_be_resumed() {
    let scratch = Scratch::with_blanks(&["a.png"]);
    for number in 0..40 {
        fs::copy(scratch.place("a.png"), scratch.place(&format!("in/{number}.png"))).unwrap();
    }
    let told = run_capped(&scratch, FULL_DISK, "detect in -o out.jsonl", 1).stderr;
    assert!(told.starts_with("error: out.jsonl: "), "{told}");
    assert!(scratch.text("out.jsonl").ends_with("}\n"));

    scratch.run("detect in -o out.jsonl --resume", 0);
    assert_eq!(scratch.text("out.jsonl"), scratch.run("detect in --format jsonl", 0).stdout);
}
