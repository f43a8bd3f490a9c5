//! A scene as a file. A PNG or a PDF is made from the very SVG, so all three show the same.

use std::io::{self, Write};

use png::ColorType;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Tree};
use svg2pdf::{ConversionOptions, PageOptions};

use super::font;
use super::scene::Scene;
use super::svg::write_png;

/// The usual picture is then 8 inches wide, with lettering of about 9 points.
const PIXELS_PER_INCH: f32 = 200.0;

#[derive(Clone, Copy)]
pub enum Format {
    Svg,
    Png,
    Pdf,
}

impl Scene {
    pub fn write_as(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Svg => self.svg(out),
            Format::Png => {
                let [width, height] = self.pixels;
                let mut pixmap = Pixmap::new(width, height).expect("a picture's sides are limited");
                resvg::render(&self.tree()?, Transform::identity(), &mut pixmap.as_mut());
                let pixels = pixmap.data().as_chunks().0.iter();
                let opaque: Vec<u8> = pixels.flat_map(|&[r, g, b, _]| [r, g, b]).collect();
                write_png(self.pixels, ColorType::Rgb, &opaque, &self.title, out)
            }
            Format::Pdf => {
                let page = PageOptions { dpi: PIXELS_PER_INCH };
                let pdf = svg2pdf::to_pdf(&self.tree()?, ConversionOptions::default(), page);
                out.write_all(&pdf.map_err(|error| io::Error::other(error.to_string()))?)
            }
        }
    }

    fn tree(&self) -> io::Result<Tree> {
        let (mut svg, mut options) = (Vec::new(), Options::default());
        self.svg(&mut svg)?;
        options.fontdb_mut().load_font_data(font::FILE.to_vec());
        Tree::from_data(&svg, &options).map_err(io::Error::other)
    }
}
