//! Turning values into colours, and saying in the legend what each colour means.

use super::axis::Axis;
use super::colour::{BLUE, Colour, RED, category, ramp};
use super::frame::Legend;
use crate::table::GRUNDY;

/// Up to this many whole numbers each get a line of the legend, in place of a colour bar.
const MOST_LISTED: f64 = 6.0;

pub enum Shading {
    /// All alike.
    Plain,
    /// A Grundy value as its outcome.
    Outcome,
    Labels(Vec<String>),
    /// A few whole numbers from `first` on.
    Listed {
        name: String,
        first: f64,
        labels: Vec<String>,
    },
    Ramp(Axis),
    /// A ramp for Grundy values, with 0 set apart.
    Grundy(Axis),
}

impl Shading {
    /// For the values on `axis`. Only an `exact` value is sure to be a whole number.
    pub fn of(axis: &Axis, exact: bool) -> Shading {
        let [first, last] = axis.ends;
        let name = if exact { axis.name.clone() } else { format!("mean {}", axis.name) };
        match &axis.labels {
            Some(labels) => Shading::Labels(labels.clone()),
            None if exact && axis.name == GRUNDY && first == 0.0 && last > 0.0 => {
                Shading::Grundy(Axis { ends: [1.0, last], ..axis.clone() })
            }
            None if exact && last - first < MOST_LISTED => {
                let labels = (0..=(last - first) as u8).map(|k| (first + f64::from(k)).to_string());
                Shading::Listed { name, first, labels: labels.collect() }
            }
            None => Shading::Ramp(Axis { name, ..axis.clone() }),
        }
    }

    /// For the values on `axis`, where no colour was asked for.
    pub fn by_outcome(axis: &Axis) -> Shading {
        match &axis.labels {
            Some(labels) => Shading::Labels(labels.clone()),
            None if axis.name == GRUNDY => Shading::Outcome,
            None => Shading::Plain,
        }
    }

    pub fn colour(&self, value: f64) -> Colour {
        match self {
            Shading::Outcome | Shading::Grundy(_) if value == 0.0 => RED,
            Shading::Plain | Shading::Outcome => BLUE,
            Shading::Labels(labels) => category(labels, value.round() as usize),
            Shading::Listed { first, labels, .. } => {
                ramp((value - first) / (labels.len() - 1).max(1) as f64 * 0.9)
            }
            Shading::Ramp(axis) | Shading::Grundy(axis) => ramp(axis.fraction(value)),
        }
    }

    pub fn explain(&self, legend: &mut Legend) {
        match self {
            Shading::Plain => {}
            Shading::Outcome => {
                legend.add(RED, spelled("P"));
                legend.add(BLUE, spelled("N"));
            }
            Shading::Labels(labels) => {
                for (place, label) in labels.iter().enumerate() {
                    legend.add(category(labels, place), spelled(label));
                }
            }
            Shading::Listed { name, first, labels } => {
                legend.remark(format!("{name}:"));
                for (step, label) in labels.iter().enumerate() {
                    legend.add(self.colour(first + step as f64), label);
                }
            }
            Shading::Ramp(axis) => legend.bar = Some(axis.clone()),
            Shading::Grundy(axis) => {
                legend.add(RED, format!("0, {}", spelled("P")));
                legend.bar = Some(axis.clone());
            }
        }
    }
}

fn spelled(label: &str) -> &str {
    match label {
        "P" => "P: the mover loses",
        "N" => "N: the mover wins",
        "D" => "D: a draw",
        other => other,
    }
}
