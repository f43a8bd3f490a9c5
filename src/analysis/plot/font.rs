//! The built-in font, with which a picture looks the same on every machine.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId};

pub static FILE: &[u8] = include_bytes!("../../../assets/DejaVuSans-subset.ttf");
static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(FILE).expect("the built-in font is sound"));

/// The first character of `text` that the font lacks.
pub fn lacking(text: &str) -> Option<char> {
    text.chars().find(|&letter| FONT.glyph_id(letter).0 == 0)
}

/// Each glyph of `text` with its distance from the start, and the whole width.
fn set(text: &str, size: f64) -> (Vec<(GlyphId, f64)>, f64) {
    let (mut glyphs, mut width) = (Vec::<(GlyphId, f64)>::new(), 0.0);
    for glyph in text.chars().map(|c| FONT.glyph_id(c)) {
        let kerning = glyphs.last().map_or(0.0, |last| FONT.kern_unscaled(last.0, glyph));
        width += scaled(kerning, size);
        glyphs.push((glyph, width));
        width += scaled(FONT.h_advance_unscaled(glyph), size);
    }
    (glyphs, width)
}

pub fn width(text: &str, size: f64) -> f64 {
    set(text, size).1
}

/// A length in the font's own units, when its em is `size`.
fn scaled(length: f32, size: f64) -> f64 {
    f64::from(length) * size / f64::from(FONT.units_per_em().unwrap_or(1.0))
}

/// `text` and a size at which it is no wider than `room`: smaller first, and then cut short.
pub fn fitted(text: &str, size: f64, room: f64) -> (String, f64) {
    let size = (size * room / width(text, size)).clamp(0.7 * size, size);
    let (glyphs, whole) = set(text, size);
    if whole <= room + 0.01 {
        return (text.to_owned(), size);
    }
    let kept = glyphs.iter().skip(1).take_while(|glyph| glyph.1 + size <= room).count();
    (text.chars().take(kept).chain(['…']).collect(), size)
}
