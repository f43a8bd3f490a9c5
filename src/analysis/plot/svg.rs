//! Writing a scene as an SVG. Its text stays text, so that an editor can change it.

use std::io::{self, Write};
use std::iter::repeat_n;
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use png::{ColorType, Compression, Encoder};

use super::colour::{CLEAR, Colour};
use super::scene::{Anchor, Area, Label, Mark, Raster, Scene, Shape, WIDTH};
use crate::text::show::joined;

/// A raster with more runs of one colour than this is embedded as a PNG.
const MOST_BOXES: usize = 50_000;
/// Each box runs this far under the next, or a viewer would show a seam between them.
const OVERLAP: f64 = 0.4;
/// The least width and height of an embedded PNG.
const LEAST_PIXELS: usize = 1000;

impl Scene {
    pub(super) fn svg(&self, out: &mut dyn Write) -> io::Result<()> {
        let ([width, height], units_high) = (self.pixels, self.height());
        writeln!(
            out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {units_high:.2}\" \
             font-family=\"DejaVu Sans, Verdana, sans-serif\">"
        )?;
        writeln!(out, "<title>{}</title>", escaped(&self.title))?;
        writeln!(out, r#"<rect width="101%" height="101%" fill="white"/>"#)?;
        for shape in &self.shapes {
            match shape {
                Shape::Box(area, colour) => rectangle(*area, *colour, out)?,
                Shape::Dot { at, radius, mark, colour } => dot(*at, *radius, mark, *colour, out)?,
                Shape::Label(label) => text(label, out)?,
                Shape::Raster(area, raster) if runs(raster).count() <= MOST_BOXES => {
                    boxes(*area, raster, out)?;
                }
                Shape::Raster(area, raster) => image(*area, raster, out)?,
            }
        }
        writeln!(out, "</svg>")
    }
}

fn rectangle(area: Area, colour: Colour, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "<rect {} {}/>", place(area), fill(colour))
}

fn text(label: &Label, out: &mut dyn Write) -> io::Result<()> {
    let Label { at: [x, y], size, .. } = *label;
    let anchor = match label.anchor {
        Anchor::Start => String::new(),
        Anchor::Middle => r#" text-anchor="middle""#.to_owned(),
        Anchor::End => r#" text-anchor="end""#.to_owned(),
        Anchor::Upward => format!(r#" text-anchor="middle" transform="rotate(-90 {x:.2} {y:.2})""#),
    };
    let (fill, text) = (fill(label.colour), escaped(&label.text));
    writeln!(
        out,
        r#"<text x="{x:.2}" y="{y:.2}" font-size="{size:.1}" {fill}{anchor}>{text}</text>"#
    )
}

fn dot(
    [x, y]: [f64; 2],
    radius: f64,
    mark: Mark,
    colour: Colour,
    out: &mut dyn Write,
) -> io::Result<()> {
    let fill = fill(colour);
    if mark.is_empty() {
        return writeln!(out, r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius:.2}" {fill}/>"#);
    }
    let corners =
        mark.iter().map(|[dx, dy]| format!("{:.2},{:.2}", x + dx * radius, y + dy * radius));
    writeln!(out, r#"<polygon points="{}" {fill}/>"#, joined(corners, " "))
}

/// The row, the columns and the colour of each run that is not clear.
fn runs(raster: &Raster) -> impl Iterator<Item = (usize, Range<usize>, Colour)> {
    raster.cells.chunks(raster.columns).enumerate().flat_map(|(row, cells)| {
        let runs = cells.chunk_by(|a, b| a == b).scan(0, move |end, run| {
            *end += run.len();
            Some((row, *end - run.len()..*end, run[0]))
        });
        runs.filter(|run| run.2 != CLEAR)
    })
}

fn boxes(area: Area, raster: &Raster, out: &mut dyn Write) -> io::Result<()> {
    let x = |column: usize| area.left + area.width() * column as f64 / raster.columns as f64;
    let y = |row: usize| area.top + area.height() * row as f64 / raster.rows() as f64;
    let under = |row: usize, columns: Range<usize>| {
        let cells = raster.cells.chunks(raster.columns).nth(row).and_then(|row| row.get(columns));
        if cells.is_some_and(|cells| !cells.contains(&CLEAR)) { OVERLAP } else { 0.0 }
    };
    writeln!(out, r#"<g shape-rendering="crispEdges">"#)?;
    for (row, Range { start, end }, colour) in runs(raster) {
        let xs = [x(start), x(end) + under(row, end..end + 1)];
        rectangle(Area::new(xs, [y(row), y(row + 1) + under(row + 1, start..end)]), colour, out)?;
    }
    writeln!(out, "</g>")
}

fn image(area: Area, raster: &Raster, out: &mut dyn Write) -> io::Result<()> {
    let (mut png, raster) = (Vec::new(), enlarged(raster));
    let pixels = [raster.columns, raster.rows()].map(|side| side as u32);
    write_png(pixels, ColorType::Rgba, raster.cells.as_flattened(), "", &mut png)?;
    let (place, data) = (place(area), BASE64_STANDARD.encode(png));
    writeln!(
        out,
        "<image {place} preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\" \
         style=\"image-rendering:pixelated\" xlink:href=\"data:image/png;base64,{data}\"/>"
    )
}

pub fn write_png(
    [width, height]: [u32; 2],
    colour: ColorType,
    bytes: &[u8],
    title: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut encoder = Encoder::new(out, width, height);
    encoder.set_color(colour);
    encoder.set_compression(Compression::Default);
    if !title.is_empty() {
        encoder.add_itxt_chunk("Title".to_owned(), title.to_owned())?;
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(bytes)?;
    Ok(writer.finish()?)
}

/// Some viewers smooth an image whatever they are told, so its cells are made many pixels wide.
fn enlarged(raster: &Raster) -> Raster {
    let [across, down] = [raster.columns, raster.rows()].map(|cells| LEAST_PIXELS.div_ceil(cells));
    let widened = |row: &[Colour]| row.iter().flat_map(|&cell| repeat_n(cell, across)).collect();
    let rows = raster.cells.chunks(raster.columns).map(widened);
    let cells = rows.flat_map(|row: Vec<Colour>| row.repeat(down)).collect();
    Raster { columns: raster.columns * across, cells }
}

fn place(area: Area) -> String {
    let (x, y, width, height) = (area.left, area.top, area.width(), area.height());
    format!(r#"x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}""#)
}

fn fill([red, green, blue, opacity]: Colour) -> String {
    let solid = format!(r##"fill="#{red:02x}{green:02x}{blue:02x}""##);
    match opacity {
        255 => solid,
        _ => format!(r#"{solid} fill-opacity="{:.2}""#, f64::from(opacity) / 255.0),
    }
}

/// Someone's text as XML, without the characters that XML forbids.
fn escaped(text: &str) -> String {
    let forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(forbidden, " ")
}
