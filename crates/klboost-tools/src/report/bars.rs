//! Signed bars under a plot.

use super::{Page, Plot, each_in, element};

/// For each bar: a name, its value in words, and its length from -1 to 1.
pub type Bars = Vec<(String, String, f32)>;

impl Page {
    /// As [`Page::plots`], with a list of bars under each.
    pub fn plots_with_bars(&mut self, plots: impl IntoIterator<Item = (Plot, Bars)>) -> &mut Self {
        let row = |(name, value, length): (String, String, f32)| {
            let (left, width) = (5.0 * (1.0 + length.min(0.0)), 5.0 * length.abs());
            let style =
                format!("margin-left:{left:.2}em;width:{width:.2}em;height:1em;background:#58a");
            let bar = element(&format!("div style=\"{style}\""), "");
            element("tr", &(each_in("td", [name, value]) + &element("td", &bar)))
        };
        let card = |(plot, bars): (Plot, Bars)| {
            let rows: String = bars.into_iter().map(row).collect();
            element("div", &(plot.to_html() + &element("table style=\"margin-left:68px\"", &rows)))
        };
        self.add("div class=\"plots\"", &plots.into_iter().map(card).collect::<String>())
    }
}
