//! XML label files, with errors that name the line.

use std::path::Path;

use klboost::Rect;
use roxmltree::{Document, Node};

use super::draft::{Draft, EMPTY_BOX};
use super::values::{flag, number};
use crate::FileError;

const MAX_DEPTH: usize = 64;

pub(super) struct XmlFile<'a> {
    path: &'a Path,
    document: Document<'a>,
    /// The library would count lines from the start for every warning.
    line_ends: Vec<usize>,
}

impl<'a> XmlFile<'a> {
    /// A document type declaration is refused, and with it every entity that could expand.
    pub fn parse(text: &'a str, path: &'a Path) -> Result<Self, FileError> {
        let document = Document::parse(text)
            .map_err(|error| FileError::new(path, format!("not valid XML: {error}")))?;
        if document.descendants().any(|node| node.ancestors().nth(MAX_DEPTH + 1).is_some()) {
            return Err(FileError::new(path, format!("nested deeper than {MAX_DEPTH} levels")));
        }
        Ok(Self { path, document, line_ends: text.match_indices('\n').map(|end| end.0).collect() })
    }

    pub fn root(&'a self) -> Element<'a> {
        Element { file: self, node: self.document.root_element() }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    file: &'a XmlFile<'a>,
    node: Node<'a, 'a>,
}

impl<'a> Element<'a> {
    pub fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    pub fn all(self, name: &'a str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name().eq_ignore_ascii_case(name))
    }

    /// The first element of this name at any depth.
    pub fn find(self, name: &str) -> Option<Self> {
        let node = self.node.descendants().find(|node| node.has_tag_name(name))?;
        Some(Self { node, ..self })
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or("").trim()
    }

    /// The attribute of this name, or else the text of such a child; empty if there is neither.
    pub fn value(self, name: &'a str) -> &'a str {
        let child = || self.all(name).next().map(Self::text);
        self.node.attribute(name).map(str::trim).or_else(child).unwrap_or("")
    }

    /// A [value](Self::value) that is not empty.
    pub fn optional(self, name: &'a str) -> Option<&'a str> {
        Some(self.value(name)).filter(|value| !value.is_empty())
    }

    pub fn required(self, name: &'a str) -> Result<&'a str, FileError> {
        self.optional(name).ok_or_else(|| self.fault(format!("<{}> has no {name}", self.name())))
    }

    pub fn numbers<const N: usize>(self, names: [&'a str; N]) -> Result<[f32; N], FileError> {
        let mut numbers = [0.0; N];
        for (slot, name) in numbers.iter_mut().zip(names) {
            *slot = number(name, self.required(name)?).map_err(|message| self.fault(message))?;
        }
        Ok(numbers)
    }

    /// The `width` and the `height`, or 0 for one that is not given.
    pub fn size(self) -> (f32, f32) {
        ["width", "height"].map(|name| number(name, self.value(name)).unwrap_or(0.0)).into()
    }

    pub fn flag(self, name: &'a str) -> Result<bool, FileError> {
        flag(name, self.value(name)).map_err(|message| self.fault(message))
    }

    /// Passes this element's box on, and warns if it is empty.
    pub fn filled(self, bounds: Option<Rect>, draft: &mut Draft) -> Option<Rect> {
        if bounds.is_none() {
            draft.warn(self.fault(EMPTY_BOX));
        }
        bounds
    }

    pub fn fault(self, message: impl Into<crate::Cause>) -> FileError {
        let earlier = self.file.line_ends.partition_point(|&end| end < self.node.range().start);
        FileError::at_line(self.file.path, earlier as u64 + 1, message)
    }
}
