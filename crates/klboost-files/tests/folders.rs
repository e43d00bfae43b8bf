//! Walking folders, reading lists and replacing files.

use std::fs;
use std::path::{Path, PathBuf};

use klboost_files::{find_images, read_list, write_whole};
use tempfile::TempDir;

fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn found(root: &Path, excluded: &[PathBuf]) -> Vec<Result<PathBuf, PathBuf>> {
    let below = |path: PathBuf| path.strip_prefix(root).unwrap().to_owned();
    find_images(root, excluded).map(|item| item.map(below).map_err(|e| below(e.path))).collect()
}

#[test]
fn images_are_found_by_name_or_content_in_order() {
    let folder = folder_with(&[
        ("c.heic", b""),
        ("b/a.JPG", b""),
        ("a.download", b"\xff\xd8\xff\xe0"),
        ("._c.heic", b"\0\x05\x16\x07"),
        ("cars.txt", b"BMW, and a few other makes"),
        ("plan.txt", b"P1 is the first priority"),
        ("film.mp4", b"\0\0\0\x18ftypisom"),
        ("drawn/a.jpg", b""),
    ]);
    let excluded = [folder.path().join("drawn").canonicalize().unwrap()];
    let expected = ["a.download", "b/a.JPG", "c.heic"].map(|name| Ok(name.into()));
    assert_eq!(found(folder.path(), &excluded), expected);
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_not_in_circles() {
    let folder = folder_with(&[("a/1.jpg", b"")]);
    for (target, link) in [("..", "a/up"), ("a/1.jpg", "b.jpg"), ("gone", "c.jpg"), ("d", "d")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    let expected = [Ok("a/1.jpg".into()), Ok("b.jpg".into()), Err("c.jpg".into())];
    assert_eq!(found(folder.path(), &[]), expected);
}

#[test]
fn a_list_from_windows_names_the_same_files() {
    let list = "\u{feff}b\\é 1.jpg\r\n\r\n  \"b/é 1.jpg\" \r\nCargo.toml\r\nmissing.jpg";
    let folder = folder_with(&[("list.txt", list.as_bytes()), ("b/é 1.jpg", b"")]);
    let image = folder.path().join("b/é 1.jpg");
    let expected = [image.clone(), image, "Cargo.toml".into(), "missing.jpg".into()];
    assert_eq!(read_list(&folder.path().join("list.txt")).unwrap(), expected);
}

#[test]
fn a_file_is_replaced_in_one_step_and_leaves_no_draft() {
    let folder = folder_with(&[("model", b"old")]);
    let path = folder.path().join("model");
    let permissions = path.metadata().unwrap().permissions();
    fs::hard_link(&path, folder.path().join("earlier")).unwrap();
    write_whole(&path, b"new").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
    assert_eq!(fs::read(folder.path().join("earlier")).unwrap(), b"old");
    assert_eq!(path.metadata().unwrap().permissions(), permissions);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}
