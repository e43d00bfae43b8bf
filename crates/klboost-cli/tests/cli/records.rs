//! Which images `detect` reports, and under which names.

use std::fs::{self, File};

use serde_json::json;

use crate::scratch::{Scratch, images_in};

#[test]
fn every_image_is_reported_in_order_at_any_thread_count() {
    let scratch = Scratch::with_blanks(&["z.png", "in/b/1.jpg", "in/a.bmp", "in/c.png", "m.png"]);
    scratch.write("in/notes.txt", "not an image");
    scratch.write("list", "m.png\r\n");
    for threads in [1, 4] {
        let call = format!("detect z.png in --files-from list --format csv --threads {threads}");
        let printed = scratch.run(&call, 0);
        assert!(printed.stdout.starts_with("image,x,y,width,height,score,angle"));
        let expected = ["z.png", "in/a.bmp", "in/b/1.jpg", "in/c.png", "m.png"];
        assert_eq!(images_in(&printed.stdout), expected);
        assert_eq!(printed.stderr, "");
    }
    let list = File::open(scratch.place("list")).unwrap();
    let piped = scratch.command("detect --files-from -").stdin(list).output().unwrap();
    assert!(piped.stdout.ends_with(b"  m.png\n"));
}

#[test]
fn an_unreadable_file_is_named_and_the_rest_go_on() {
    let scratch = Scratch::with_blanks(&["in/b.png"]);
    scratch.write("in/a.heic", b"\0\0\0\x18ftypheic");
    let printed = scratch.run("detect missing.jpg in --format jsonl", 1);
    assert!(printed.stderr.contains("missing.jpg: ") && printed.stderr.contains("a.heic: HEIC"));
    let [missing, heic, blank] = &printed.records()[..] else { panic!("{}", printed.stdout) };
    assert!(missing["error"].is_string() && heic["error"].as_str().unwrap().starts_with("HEIC"));
    let expected = json!({
        "image": "in/b.png", "image_width": 1, "image_height": 1, "detections": [], "error": null
    });
    assert_eq!(blank, &expected);
    assert_eq!(images_in(&scratch.run("detect in --format csv", 1).stdout), ["in/b.png"]);
}

#[test]
fn a_results_file_names_images_from_its_own_folder_and_serves_as_labels() {
    let scratch = Scratch::with_blanks(&["in/a.png", "out/=é.png"]);
    assert_eq!(scratch.run("detect in out -o out/found.csv", 0).stdout, "");
    assert_eq!(images_in(&scratch.text("out/found.csv")), ["../in/a.png", "./=é.png"]);
    assert!(scratch.run("eval out/found.csv", 0).stdout.contains("in 2 images"));
}

#[cfg(unix)]
#[test]
fn control_characters_in_names_do_not_reach_the_screen() {
    let scratch = Scratch::with_blanks(&["in/\x1b[2J.png"]);
    scratch.write("in/\x1b[H.png", "");
    let printed = scratch.run("detect in", 1);
    assert!(printed.stdout.contains(r"in/\u{1b}[2J.png"));
    assert!(printed.stderr.contains(r"in/\u{1b}[H.png"));
}

#[test]
fn a_run_cut_anywhere_resumes_to_the_same_file() {
    let scratch = Scratch::with_blanks(&["in/a.png", "in/c.png", "in/d.png"]);
    scratch.write("in/b.png", "damaged");
    for output in ["out.csv", "out.jsonl"] {
        let call = format!("detect in -o {output} --resume");
        scratch.run(&call, 1);
        let full = scratch.text(output);
        for cut in (0..full.len()).step_by(23).chain([full.len()]) {
            scratch.write(output, &full[..cut]);
            assert!(scratch.run(&call, 1).stderr.contains("b.png: "));
            assert_eq!(scratch.text(output), full, "cut at {cut}");
        }
    }
}

#[test]
fn resuming_reads_only_the_new_images() {
    let scratch = Scratch::with_blanks(&["in/b.png", "in/c.png", "a.png"]);
    scratch.run("detect in -o out.csv", 0);
    scratch.write("in/b.png", "no longer readable");
    fs::rename(scratch.place("a.png"), scratch.place("in/a.png")).unwrap();
    scratch.run("detect in -o out.csv --resume", 0);
    assert_eq!(images_in(&scratch.text("out.csv")), ["in/b.png", "in/a.png", "in/c.png"]);
}
