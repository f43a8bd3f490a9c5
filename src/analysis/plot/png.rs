//! Painting a scene as a PNG.

use std::io::{self, Write};
use std::ops::Range;

use ab_glyph::{Font, point};
use png::{ColorType, Encoder};

use super::colour::Colour;
use super::font::{self, FONT};
use super::scene::{Anchor, Area, Label, Raster, Scene, Shape, WIDTH};

/// A raster is sampled at this many points across each pixel, and as many down.
const SAMPLES: usize = 3;

impl Scene {
    pub fn png(&self, out: &mut dyn Write) -> io::Result<()> {
        let [width, height] = self.pixels.map(|side| side as usize);
        let pixels = vec![[255; 3]; width * height];
        let mut canvas = Canvas { width, height, scale: width as f64 / WIDTH, pixels };
        for shape in &self.shapes {
            match shape {
                Shape::Box(area, colour) => canvas.fill(*area, *colour),
                Shape::Dot { at, radius, colour } => canvas.dot(*at, *radius, *colour),
                Shape::Label(label) => canvas.label(label),
                Shape::Raster(area, raster) => canvas.raster(*area, raster),
            }
        }
        encode([width, height], ColorType::Rgb, canvas.pixels.as_flattened(), &self.title, out)
    }
}

impl Raster {
    pub fn png(&self, out: &mut dyn Write) -> io::Result<()> {
        encode([self.columns, self.rows()], ColorType::Rgba, self.cells.as_flattened(), "", out)
    }
}

fn encode(
    [width, height]: [usize; 2],
    colour: ColorType,
    bytes: &[u8],
    title: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut encoder = Encoder::new(out, width as u32, height as u32);
    encoder.set_color(colour);
    if !title.is_empty() {
        encoder.add_itxt_chunk("Title".to_owned(), title.to_owned())?;
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(bytes)?;
    Ok(writer.finish()?)
}

struct Canvas {
    width: usize,
    height: usize,
    /// Pixels to a unit of the scene.
    scale: f64,
    pixels: Vec<[u8; 3]>,
}

impl Canvas {
    /// `cover` is how much of the pixel the colour covers, from 0 to 1.
    fn blend(&mut self, x: i64, y: i64, colour: Colour, cover: f64) {
        if (0..self.width as i64).contains(&x) && (0..self.height as i64).contains(&y) {
            let share = cover.clamp(0.0, 1.0) * f64::from(colour[3]) / 255.0;
            let pixel = &mut self.pixels[y as usize * self.width + x as usize];
            for (old, new) in pixel.iter_mut().zip(colour) {
                *old = (f64::from(*old) * (1.0 - share) + f64::from(new) * share + 0.5) as u8;
            }
        }
    }

    /// The whole pixels nearest to a stretch of the scene, and at least one, so edges are sharp.
    fn snapped(&self, from: f64, to: f64) -> Range<i64> {
        let first = (from * self.scale).round() as i64;
        first..((to * self.scale).round() as i64).max(first + 1)
    }

    fn fill(&mut self, area: Area, colour: Colour) {
        for y in self.snapped(area.top, area.bottom) {
            self.snapped(area.left, area.right).for_each(|x| self.blend(x, y, colour, 1.0));
        }
    }

    fn dot(&mut self, at: [f64; 2], radius: f64, colour: Colour) {
        let ([x0, y0], radius) = (at.map(|part| part * self.scale), radius * self.scale);
        let near = |centre: f64| (centre - radius - 1.0) as i64..=(centre + radius + 1.0) as i64;
        for (x, y) in near(y0).flat_map(|y| near(x0).map(move |x| (x, y))) {
            let distance = (x as f64 + 0.5 - x0).hypot(y as f64 + 0.5 - y0);
            self.blend(x, y, colour, radius + 0.5 - distance);
        }
    }

    fn raster(&mut self, area: Area, raster: &Raster) {
        let (xs, ys) = (self.snapped(area.left, area.right), self.snapped(area.top, area.bottom));
        let sampled = |pixels: &Range<i64>, cells: usize| -> Vec<usize> {
            let samples = pixels.clone().count() * SAMPLES;
            (0..samples).map(|sample| (2 * sample + 1) * cells / (2 * samples)).collect()
        };
        let (columns, rows) = (sampled(&xs, raster.columns), sampled(&ys, raster.rows()));
        for (y, rows) in ys.zip(rows.chunks(SAMPLES)) {
            for (x, columns) in xs.clone().zip(columns.chunks(SAMPLES)) {
                let (mut sums, mut filled) = ([0; 4], 0);
                for &row in rows {
                    let cells = columns.iter().map(|&k| raster.cells[row * raster.columns + k]);
                    for cell in cells.filter(|cell| cell[3] > 0) {
                        sums.iter_mut().zip(cell).for_each(|(sum, part)| *sum += u32::from(part));
                        filled += 1;
                    }
                }
                let mean = sums.map(|sum| (sum / filled.max(1)) as u8);
                self.blend(x, y, mean, f64::from(filled) / (SAMPLES * SAMPLES) as f64);
            }
        }
    }

    fn label(&mut self, label: &Label) {
        let size = label.size * self.scale;
        let (glyphs, width) = font::set(&label.text, size);
        let start = match label.anchor {
            Anchor::Start => 0.0,
            Anchor::Middle | Anchor::Upward => -width / 2.0,
            Anchor::End => -width,
        };
        let [x0, y0] = label.at.map(|part| (part * self.scale).round() as i64);
        let height = font::scaled(FONT.height_unscaled(), size) as f32;
        for (glyph, offset) in glyphs {
            let placed = glyph.with_scale_and_position(height, point((start + offset) as f32, 0.0));
            let Some(outline) = FONT.outline_glyph(placed) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                let (along, down) = (corner.x as i64 + x as i64, corner.y as i64 + y as i64);
                let (x, y) =
                    if label.anchor == Anchor::Upward { (down, -along) } else { (along, down) };
                self.blend(x0 + x, y0 + y, label.colour, cover.into());
            });
        }
    }
}
