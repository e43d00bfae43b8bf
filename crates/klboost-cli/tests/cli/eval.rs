//! How `eval` deals with its labels.

use crate::scratch::Scratch;

const HEADER: &str = "image,x,y,width,height,class\n";

#[test]
fn images_that_fail_are_named_and_left_out_with_their_objects() {
    let scratch = Scratch::with_blanks(&["a.png", "b.png"]);
    scratch.write(
        "l.csv",
        format!("{HEADER}a.png,0,0,1,1\nb.png,9,9,5,5\nc.png,0,0,1,1\na.png,0,0,0,0"),
    );
    let printed = scratch.run("eval l.csv", 1);
    for expected in
        ["l.csv:5: the box is empty", "b.png: the box at (9, 9) lies outside", "c.png: "]
    {
        assert!(printed.stderr.contains(expected), "{}", printed.stderr);
    }
    assert!(printed.stdout.contains("Left out: 2 images"));
    assert!(printed.stdout.contains("found 0 of 1 (0.0%), with 0 false alarms"));
}

#[test]
fn the_class_is_the_chosen_one_or_else_the_models() {
    let scratch = Scratch::with_blanks(&["a.png"]);
    let pets = format!("{HEADER}a.png,0,0,1,1,cat\na.png,0,0,1,1,dog\na.png,0,0,1,1,dog\n");
    scratch.write("pets.csv", &pets);
    scratch.write("all.csv", pets + "a.png,0,0,1,1,face\n");
    assert!(scratch.run("eval pets.csv", 2).stderr.contains("--class: cat, dog"));
    assert!(
        scratch.run("eval pets.csv --class dog", 0).stdout.starts_with("2 objects of class dog")
    );
    let printed = scratch.run("eval all.csv", 0);
    assert!(printed.stdout.starts_with("1 object of class face"));
    assert!(printed.stderr.contains("classes other than \"face\""));
}

#[test]
fn a_bad_value_is_named_with_its_line() {
    let scratch = Scratch::with_blanks(&[]);
    scratch.write("l.csv", format!("{HEADER}a.png,0,0,wide,1\n"));
    assert!(scratch.run("eval l.csv", 2).stderr.contains("l.csv:2: width is \"wide\""));
}
