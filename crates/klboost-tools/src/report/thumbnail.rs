//! Small pictures that a page carries within itself.

use std::io::Cursor;

use base64::prelude::*;
use image::{DynamicImage, ImageFormat};

/// An encoded picture, and the size to show it at.
#[derive(Clone, Debug)]
pub struct Thumbnail {
    pub(super) url: String,
    pub(super) width: u32,
    pub(super) height: u32,
    exact: bool,
}

impl Thumbnail {
    /// A grey or RGB photo, shown with its longer side `side` pixels long, and stored no larger.
    pub fn photo(photo: impl Into<DynamicImage>, side: u32) -> Self {
        let mut photo = photo.into();
        if photo.width().max(photo.height()) > side {
            photo = photo.thumbnail(side, side);
        }
        Self::encode(&photo, side, ImageFormat::Jpeg)
    }

    /// A picture whose every pixel matters. It is stored exactly, and shown as squares with its
    /// longer side `side` pixels long.
    pub fn pixels(picture: impl Into<DynamicImage>, side: u32) -> Self {
        Self::encode(&picture.into(), side, ImageFormat::Png)
    }

    fn encode(picture: &DynamicImage, side: u32, format: ImageFormat) -> Self {
        let mut bytes = Cursor::new(Vec::new());
        // Only a picture without pixels fails, and there is nothing of it to show.
        let _ = picture.write_to(&mut bytes, format);
        let data = BASE64_STANDARD.encode(bytes.into_inner());
        let zoom = side as f32 / picture.width().max(picture.height()) as f32;
        let [width, height] =
            [picture.width(), picture.height()].map(|n| (n as f32 * zoom).round().max(1.0) as u32);
        let url = format!("data:{};base64,{data}", format.to_mime_type());
        Self { url, width, height, exact: format == ImageFormat::Png }
    }

    pub(super) fn to_html(&self) -> String {
        let Self { url, width, height, exact } = self;
        let class = if *exact { " class=\"pixels\"" } else { "" };
        format!("<img{class} alt=\"\" width=\"{width}\" height=\"{height}\" src=\"{url}\">")
    }
}
