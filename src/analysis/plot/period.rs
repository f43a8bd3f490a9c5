//! The period to mark on a sequence.

use super::gather::Point;
use crate::analysis::Data;
use crate::text::show::grouped;

/// A pattern is only mentioned if it covers half of the points, this many, and three periods.
const FEWEST_OBSERVED: usize = 16;

#[derive(Debug, PartialEq)]
pub struct Period {
    pub start: f64,
    pub length: f64,
    /// For the legend.
    pub words: String,
}

impl Period {
    /// The one in the table's certificate.
    pub fn proved(data: &Data) -> Option<Period> {
        let proved = data.table()?.header().certificate.period.as_ref()?;
        let (start, length) = (grouped(proved.preperiod), grouped(proved.period));
        let saltus = match proved.saltus {
            0 => String::new(),
            saltus => format!(" with saltus {}", grouped(saltus)),
        };
        let words = format!("proved period {length}{saltus} from n = {start}");
        Some(Period { start: proved.preperiod as f64, length: proved.period as f64, words })
    }

    /// The longest periodic ending of points at consecutive x, by the Knuth–Morris–Pratt failure
    /// function of the values read backward.
    pub fn observed(points: &[Point], key: &str) -> Option<Period> {
        if !points.windows(2).all(|pair| pair[1].1[0] == pair[0].1[0] + 1.0) {
            return None;
        }
        let values: Vec<f64> = points.iter().rev().map(|point| point.1[1]).collect();
        let mut borders = vec![0; values.len()];
        for end in 1..values.len() {
            let mut border = borders[end - 1];
            while border > 0 && values[end] != values[border] {
                border = borders[border - 1];
            }
            borders[end] = border + usize::from(values[end] == values[border]);
        }
        let endings = (FEWEST_OBSERVED.max(values.len() / 2)..=values.len()).rev();
        let mut periods = endings.map(|ending| (ending, ending - borders[ending - 1]));
        let (ending, length) = periods.find(|&(ending, length)| ending >= 3 * length)?;
        let start = points[points.len() - ending].1[0];
        let words = format!("observed period {length} from {key} = {start}");
        Some(Period { start, length: length as f64, words })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn observed(value: impl Fn(u64) -> u64) -> Option<String> {
        let points: Vec<Point> = (0..60).map(|n| (n, [n as f64, value(n) as f64, 0.0])).collect();
        Period::observed(&points, "n").map(|period| period.words)
    }

    #[test]
    fn only_a_long_pattern_is_observed() {
        let found = observed(|n| if n == 10 { 9 } else { n % 4 });
        assert_eq!(found.unwrap(), "observed period 4 from n = 11");
        assert_eq!(observed(|n| n.min(45)), None);
        assert_eq!(observed(|n| n % 25), None);
    }
}
