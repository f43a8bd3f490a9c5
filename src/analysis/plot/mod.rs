//! Pictures of tables.
//!
//! `plan` chooses what to draw, `gather` boils the rows down to what a picture can show, `chart`
//! lays that out as a `scene` of plain shapes, and `png` and `svg` write the scene.

mod axis;
mod chart;
mod colour;
mod font;
mod frame;
mod gather;
mod period;
mod picture;
mod plan;
mod png;
mod scene;
mod shading;
mod svg;

pub use chart::draw;
pub use picture::{Kind, Plan, Series};
pub use plan::Request;
