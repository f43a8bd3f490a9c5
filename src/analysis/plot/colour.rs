//! Colours that stay apart in grey print, and for readers with any common colour blindness.

/// Red, green, blue and opacity.
pub type Colour = [u8; 4];

pub const CLEAR: Colour = [0; 4];
pub const WHITE: Colour = [255; 4];
pub const INK: Colour = [34, 34, 34, 255];
pub const GRID: Colour = [232, 232, 232, 255];
pub const BLUE: Colour = [66, 146, 198, 255];
/// For P-positions. It is darker than any colour beside it.
pub const RED: Colour = [128, 0, 16, 255];
pub const GREEN: Colour = [0, 158, 115, 255];
pub const GREY: Colour = [190, 190, 190, 255];

/// After Okabe and Ito's palette.
pub const CATEGORIES: [Colour; 7] = [
    BLUE,
    RED,
    GREEN,
    [230, 159, 0, 255],
    [204, 121, 167, 255],
    [86, 180, 233, 255],
    [0, 0, 0, 255],
];

/// Viridis, by van der Walt and Smith, at nine even steps.
const RAMP: [[u8; 3]; 9] = [
    [68, 1, 84],
    [71, 45, 123],
    [59, 82, 139],
    [44, 114, 142],
    [33, 145, 140],
    [40, 174, 128],
    [94, 201, 98],
    [173, 220, 48],
    [253, 231, 37],
];

/// From dark at 0 to light at 1.
pub fn ramp(fraction: f64) -> Colour {
    let place = fraction.clamp(0.0, 1.0) * (RAMP.len() - 1) as f64;
    let step = (place as usize).min(RAMP.len() - 2);
    let mix = |channel: usize| {
        let (from, to) = (f64::from(RAMP[step][channel]), f64::from(RAMP[step + 1][channel]));
        (from + (to - from) * (place - step as f64)).round() as u8
    };
    [mix(0), mix(1), mix(2), 255]
}

/// The colour in which to write on `ground`.
pub fn legible_on(ground: Colour) -> Colour {
    let [red, green, blue, _] = ground.map(u32::from);
    if 3 * red + 6 * green + blue > 1200 { INK } else { WHITE }
}
