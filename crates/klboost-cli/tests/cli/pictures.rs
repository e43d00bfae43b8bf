//! Where `--draw` puts its pictures.

use crate::scratch::{Scratch, images_in};

#[test]
fn images_of_the_same_name_get_a_drawing_each() {
    let scratch =
        Scratch::with_blanks(&["a/x.bmp", "a/x.png", "a/x~2.png", "a/c/x.jpg", "b/x.png"]);
    scratch.run("detect a b/x.png --draw out", 0);
    let drawings = ["a/x.png", "a/x~2.png", "a/x~2~2.png", "a/c/x.jpg", "b/x.png"];
    let widths = drawings.map(|name| scratch.picture(&format!("out/{name}")).width());
    assert_eq!(widths, [1, 2, 3, 4, 5]);
}

#[test]
fn a_second_run_does_not_search_its_own_drawings() {
    let scratch = Scratch::with_blanks(&["in/a.png"]);
    for _ in 0..2 {
        let printed = scratch.run("detect in --draw in/drawn --format csv", 0);
        assert_eq!(images_in(&printed.stdout), ["in/a.png"]);
    }
    assert_eq!(scratch.picture("in/drawn/a.png").width(), 1);
}

#[test]
fn a_photo_in_the_way_is_kept() {
    let scratch = Scratch::with_blanks(&["in/a.png", "in/b.png", "holiday/a.png"]);
    assert!(scratch.run("detect in --draw holiday", 1).stderr.contains("not replaced"));
    assert_eq!(["holiday/a.png", "holiday/b.png"].map(|n| scratch.picture(n).width()), [3, 2]);
}
