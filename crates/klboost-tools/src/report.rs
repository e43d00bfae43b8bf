//! Reports: one HTML page that needs no other file, no network and no script.
//!
//! All text is escaped, so file names and class names can be passed as they are.
//!
//! ```
//! use klboost_tools::report::{Axis, Page, Plot};
//!
//! let plot = Plot::new(Axis::linear("features"), Axis::logarithmic("error"))
//!     .line("training", [(1.0, 0.3), (2.0, 0.1), (3.0, 0.02)]);
//! let mut page = Page::new("Cats & dogs");
//! page.heading("Errors").plots([plot]).table(&["class", "samples"], [["<cat>", "12"]]);
//! assert!(page.to_html().contains("&lt;cat&gt;"));
//! ```

mod bars;
mod plot;
mod thumbnail;

use std::fmt::Display;
use std::path::Path;

pub use bars::Bars;
use klboost_files::{printable, write_whole};
pub use plot::{Axis, Plot};
pub use thumbnail::Thumbnail;

use crate::JobError;

const STYLE: &str = include_str!("report/style.css");

/// A report, built from top to bottom.
#[derive(Clone, Debug)]
pub struct Page {
    title: String,
    body: String,
}

/// One entry of a gallery.
#[derive(Clone, Debug)]
pub struct Tile {
    /// Shown side by side.
    pub pictures: Vec<Thumbnail>,
    /// The lines under them.
    pub caption: Vec<String>,
}

impl Page {
    /// A page with only its title.
    pub fn new(title: impl Display) -> Self {
        Self { title: escape(title), body: String::new() }
    }

    /// Begins a section.
    pub fn heading(&mut self, text: impl Display) -> &mut Self {
        self.add("h2", &escape(text))
    }

    /// Adds a paragraph.
    pub fn text(&mut self, text: impl Display) -> &mut Self {
        self.add("p", &escape(text))
    }

    /// Adds a list of names and their values.
    pub fn facts(
        &mut self,
        facts: impl IntoIterator<Item = (impl Display, impl Display)>,
    ) -> &mut Self {
        let pair = |(name, value)| each_in("dt", [name]) + &each_in("dd", [value]);
        self.add("dl", &facts.into_iter().map(pair).collect::<String>())
    }

    /// Adds a table.
    pub fn table(
        &mut self,
        header: &[&str],
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl Display>>,
    ) -> &mut Self {
        let mut html = element("tr", &each_in("th", header));
        html.extend(rows.into_iter().map(|row| element("tr", &each_in("td", row))));
        self.add("div class=\"table\"", &element("table", &html))
    }

    /// Adds plots, side by side where there is room.
    pub fn plots(&mut self, plots: impl IntoIterator<Item = Plot>) -> &mut Self {
        let html: String = plots.into_iter().map(|plot| plot.to_html()).collect();
        self.add("div class=\"plots\"", &html)
    }

    /// Adds rows of captioned pictures.
    pub fn gallery(&mut self, tiles: impl IntoIterator<Item = Tile>) -> &mut Self {
        let figure = |Tile { pictures, caption }| {
            let pictures: String = pictures.iter().map(Thumbnail::to_html).collect();
            let caption = element("figcaption", &each_in("div", caption));
            element("figure", &(element("div", &pictures) + &caption))
        };
        self.add("div class=\"gallery\"", &tiles.into_iter().map(figure).collect::<String>())
    }

    /// The whole document.
    pub fn to_html(&self) -> String {
        let Self { title, body } = self;
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" \
             content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n<h1>{title}</h1>\n{body}</html>\n"
        )
    }

    /// Writes the page, whole or not at all.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn write(&self, path: &Path) -> Result<(), JobError> {
        write_whole(path, self.to_html().as_bytes()).map_err(JobError::Stopped)
    }

    fn add(&mut self, tag: &str, html: &str) -> &mut Self {
        self.body += &element(tag, html);
        self.body.push('\n');
        self
    }
}

/// "15 of 16 (93.8%)".
pub fn share(part: usize, whole: usize) -> String {
    if whole == 0 {
        return "0 of 0".into();
    }
    format!("{part} of {whole} ({:.1}%)", 100.0 * part as f64 / whole as f64)
}

/// `tag` is a name and any attributes.
fn element(tag: &str, html: &str) -> String {
    let name = tag.split_once(' ').map_or(tag, |(name, _)| name);
    format!("<{tag}>{html}</{name}>")
}

fn each_in(tag: &str, texts: impl IntoIterator<Item = impl Display>) -> String {
    texts.into_iter().map(|text| element(tag, &escape(text))).collect()
}

fn escape(text: impl Display) -> String {
    let text = printable(&text.to_string());
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_wherever_it_is_put() {
        let name = "<script>&\u{1b}";
        let plot = Plot::new(Axis::linear(name), Axis::logarithmic(name)).title(name);
        let mut page = Page::new(name);
        page.heading(name).text(name).facts([(name, name)]).table(&[name], [[name]]);
        page.plots([plot.points(name, [(1.0, 2.0)])]);
        page.gallery([Tile { pictures: Vec::new(), caption: vec![name.into()] }]);
        let html = page.to_html();
        assert_eq!(html.matches(r"&lt;script&gt;&amp;\u{1b}").count(), 13);
        assert!(!html.contains("<script"));
    }
}
