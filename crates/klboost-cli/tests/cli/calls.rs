//! Help, wrong calls, and outputs that cannot be written.

use std::fs;

use klboost::Model;

use crate::scratch::Scratch;

#[test]
fn help_has_examples_and_completions_know_the_options() {
    let scratch = Scratch::with_blanks(&[]);
    for command in ["", "detect", "train", "eval", "curate", "isomap", "fit", "predict", "inspect"]
    {
        assert!(scratch.run(&format!("{command} --help"), 0).stdout.contains("Examples:"));
    }
    assert!(scratch.run("completions bash", 0).stdout.contains("--quarter-turns"));
}

#[test]
fn a_wrong_call_is_explained_and_changes_nothing() {
    let scratch = Scratch::with_blanks(&["in/a.png"]);
    scratch.write("list.txt", "in/a.png\n");
    scratch.write("cut.klb", &Model::face().to_bytes()[..40]);
    let photo = fs::read(scratch.place("in/a.png")).unwrap();
    for (arguments, expected) in [
        ("detect", "PATH"),
        ("detect in --resume", "--output"),
        ("detect in --align", "--crop"),
        ("detect in --threads 0", "--threads"),
        ("detect in --min-size big", "a size is"),
        ("detect in --min-score 2 -o list.txt", "probability"),
        ("detect in --model cut.klb", "cut.klb: "),
        ("detect --files-from missing.txt", "missing.txt: "),
        ("detect --files-from list.txt -o in/../list.txt", "is an input"),
        ("detect in -o in/a.png", "names an image"),
        ("detect in -o list.txt --resume", "only CSV and JSON"),
        ("detect in -o list.txt --format csv --resume", "list.txt:1: cannot resume"),
        ("detect in --draw in", "holds inputs"),
        ("detect in/a.png --crop .", "holds inputs"),
    ] {
        let printed = scratch.run(arguments, 2);
        assert!(printed.stderr.contains(expected), "{arguments}: {}", printed.stderr);
        assert_eq!(printed.stdout, "");
    }
    assert_eq!(scratch.text("list.txt"), "in/a.png\n");
    assert_eq!(fs::read(scratch.place("in/a.png")).unwrap(), photo);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let scratch = Scratch::with_blanks(&["a.png"]);
    let output = scratch.command("detect a.png").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}
