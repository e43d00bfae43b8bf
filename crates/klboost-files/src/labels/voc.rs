//! Pascal VOC, which labelImg writes too: an XML file for each image, and lists of them for splits.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::draft::{Draft, Mark};
use super::finder::{Finder, above, stem_of};
use super::placement::Units;
use super::values::between;
use super::xml::{Element, XmlFile};
use super::{Object, Split};
use crate::text::{filled_lines, read_text, written_path};
use crate::{FileError, folder_of};

const EXTENSIONS: [&str; 10] =
    ["jpg", "jpeg", "png", "JPG", "JPEG", "PNG", "bmp", "webp", "tif", "tiff"];

/// Reads the annotation `files` that are in and below `root`.
pub(super) fn read_folder(root: &Path, files: &[&Path], draft: &mut Draft) {
    let mut reader = Reader::default();
    let mut listed = HashMap::new();
    for file in files {
        let folder = folder_of(file);
        let lists = listed.entry(folder).or_insert_with(|| listed_apart(folder));
        let own = lists.iter().find(|(_, members)| members.contains(*file));
        draft.split = own.map_or(Split::below(root, folder), |(split, _)| *split);
        reader.add(file, draft);
    }
}

/// The annotation files that the set's `ImageSets` keep from training.
fn listed_apart(annotations: &Path) -> [(Split, HashSet<PathBuf>); 2] {
    [(Split::Test, "test.txt"), (Split::Validation, "val.txt")].map(|(split, name)| {
        let list = above(annotations).join("ImageSets/Main").join(name);
        let text = read_text(&list).unwrap_or_default();
        (split, filled_lines(&text).map(|(_, line)| annotation_of(annotations, line)).collect())
    })
}

/// The annotation files that a split's list names, if `text` is such a list.
pub(super) fn listed_files(text: &str, list: &Path) -> Option<Vec<PathBuf>> {
    let around =
        std::iter::successors(Some(folder_of(list).to_owned()), |inner| Some(above(inner)));
    let folders = around.take(3).flat_map(|set| {
        ["Annotations", "annotations/xmls", "annotations"].map(|name| set.join(name))
    });
    folders.filter(|folder| folder.is_dir()).find_map(|folder| {
        let files = filled_lines(text).map(|(_, line)| annotation_of(&folder, line));
        files.clone().take(100).any(|file| file.is_file()).then(|| files.collect())
    })
}

/// A line is a name; in a list for one class, 1, 0 or -1 follows.
fn annotation_of(annotations: &Path, line: &str) -> PathBuf {
    let file = |name: &str| written_path(annotations, &format!("{}.xml", name.trim_end()));
    match line.rsplit_once(char::is_whitespace) {
        Some((name, "1" | "0" | "-1")) if !file(line).is_file() => file(name),
        _ => file(line),
    }
}

/// Reads annotation files, and remembers where each folder's images may be.
#[derive(Default)]
pub(super) struct Reader(HashMap<PathBuf, Finder>);

impl Reader {
    /// A file that cannot be used is a failure of its image alone.
    pub fn add(&mut self, file: &Path, draft: &mut Draft) {
        if let Err(failure) = draft.read(file).and_then(|text| self.parse(&text, file, draft)) {
            draft.fail(draft.split, failure);
        }
    }

    pub fn parse(&mut self, text: &str, file: &Path, draft: &mut Draft) -> Result<(), FileError> {
        let xml = XmlFile::parse(text, file)?;
        let annotation = xml.root();
        let objects = annotation.all("object").filter_map(|o| mark(o, draft).transpose());
        let marks = objects.collect::<Result<_, _>>()?;
        let (width, height) = annotation.all("size").next().map_or((0.0, 0.0), Element::size);
        let finder = self.0.entry(folder_of(file).to_owned()).or_insert_with(|| Finder::near(file));
        *draft.marks_of(&image_of(annotation, file, finder), Units::stated(width, height)) = marks;
        Ok(())
    }
}

/// The image that is named like the file comes first: `filename` goes stale when both are renamed.
fn image_of(annotation: Element, file: &Path, finder: &mut Finder) -> PathBuf {
    let (stem, subset) = (stem_of(file), annotation.value("folder"));
    let written = annotation.value("filename");
    let extension = Path::new(written).extension().and_then(|extension| extension.to_str());
    let extensions = extension.into_iter().chain(EXTENSIONS);
    let names: Vec<_> = extensions.map(|extension| format!("{stem}.{extension}")).collect();
    let is_unclaimed = |image: &PathBuf| {
        let own = file.with_file_name(stem_of(image) + ".xml");
        own == file || !own.exists()
    };
    let found = finder.first_of(subset, &names).or_else(|| {
        finder.first_of(subset, &[written, annotation.value("path")]).filter(is_unclaimed)
    });
    found.unwrap_or_else(|| finder.expected(subset, &names[0]))
}

fn mark(object: Element, draft: &mut Draft) -> Result<Option<Mark>, FileError> {
    let corners = object.all("bndbox").next().ok_or_else(|| object.fault("no <bndbox>"))?;
    let [left, top, right, bottom] = corners.numbers(["xmin", "ymin", "xmax", "ymax"])?;
    let (ignore, class) = (object.flag("difficult")?, object.optional("name").map(str::to_owned));
    let bounds = corners.filled(between(left, top, right, bottom), draft);
    Ok(bounds.map(|bounds| Object { ignore, class, ..Object::new(bounds) }.into()))
}
