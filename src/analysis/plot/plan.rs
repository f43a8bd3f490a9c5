//! Choosing the picture that suits a table, from its columns alone.

use crate::analysis::Data;
use crate::error::{Result, bad_input};

/// Openings of wider boards than this are drawn as points, since a map has no room for the bites.
const WIDEST_MAP: u64 = 40;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Kind {
    /// A dot for each row, or a density if there are many
    Points,
    /// The number of rows in each cell
    Density,
    /// A bar for each value of x
    Histogram,
    /// A coloured cell for each x and y
    #[value(alias = "heatmap")]
    Heat,
}

/// What the user asks for. The table decides whatever is left open.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub kind: Option<Kind>,
    pub x: Option<String>,
    pub y: Option<String>,
    pub colour: Option<String>,
    pub is_log: [bool; 2],
}

/// A formula to draw, and the name of its axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub formula: String,
    pub name: String,
}

impl Series {
    fn of(formula: &str) -> Self {
        Series::named(formula, formula)
    }

    fn named(formula: &str, name: &str) -> Self {
        Series { formula: formula.to_owned(), name: name.to_owned() }
    }
}

#[derive(Debug)]
pub struct Plan {
    pub kind: Kind,
    pub x: Series,
    /// In a histogram, what each row adds to its bar.
    pub y: Series,
    pub colour: Option<Series>,
    pub is_log: [bool; 2],
    /// Both axes run backward, so that a token's goal is at the upper right.
    pub is_reversed: bool,
    /// The column whose text is written in a map's cells, in place of their values.
    pub caption: Option<usize>,
}

impl Plan {
    pub fn new(data: &Data, request: &Request) -> Result<Plan> {
        let mut plan = Plan::usual(data);
        let kind = match request.kind {
            Some(kind) => kind,
            None if plan.kind == Kind::Histogram && request.y.is_some() => Kind::Points,
            None if plan.kind == Kind::Density && request.colour.is_some() => Kind::Points,
            None if plan.kind == Kind::Heat && (request.x.is_some() || request.y.is_some()) => {
                plan = Plan::sequence(data);
                Kind::Points
            }
            None => plan.kind,
        };
        if kind == Kind::Histogram && plan.kind != Kind::Histogram {
            plan = Plan::histogram(data);
        } else if kind != Kind::Histogram && plan.kind == Kind::Histogram {
            plan = Plan::sequence(data);
        }
        if request.x.is_some() || request.y.is_some() {
            (plan.is_log, plan.is_reversed) = ([false; 2], false);
        }
        plan.kind = kind;
        plan.x = request.x.as_deref().map_or(plan.x, Series::of);
        plan.y = request.y.as_deref().map_or(plan.y, Series::of);
        plan.is_log = [0, 1].map(|axis| plan.is_log[axis] || request.is_log[axis]);
        match (kind, &request.colour) {
            (Kind::Density | Kind::Histogram, Some(_)) => {
                bad_input!("--colour is for --kind points and --kind heat");
            }
            (Kind::Density | Kind::Histogram, None) => plan.colour = None,
            (_, Some(colour)) => (plan.colour, plan.caption) = (Some(Series::of(colour)), None),
            (Kind::Heat, None) if plan.colour.is_none() => {
                bad_input!("a heat map needs two keys and a value; give --x, --y and --colour");
            }
            (_, None) => {}
        }
        if kind == Kind::Heat && plan.is_log.contains(&true) {
            bad_input!("a heat map has no logarithmic axis");
        }
        Ok(plan)
    }

    /// Whether this draws the table's own values against its only key.
    pub fn is_sequence(&self, data: &Data) -> bool {
        let own = Plan::sequence(data);
        data.key().len() == 1 && self.kind != Kind::Heat && (&self.x, &self.y) == (&own.x, &own.y)
    }

    fn usual(data: &Data) -> Plan {
        let key: Vec<&str> = data.key().iter().map(|field| field.name.as_str()).collect();
        let has = |name| data.column(name).is_some();
        let is_numbered = data.key().iter().all(|field| !field.is_text);
        match (&key[..], value(data)) {
            (["grundy"], _) if has("count") => {
                Plan::of(Kind::Histogram, Series::of("grundy"), Series::of("count"))
            }
            (["code"], _) if has("period") && has("preperiod") => {
                let plan = Plan::of(Kind::Points, Series::of("preperiod"), Series::of("period"));
                Plan { is_log: [true; 2], ..plan }
            }
            (["rows", "cols"], _) if has("winning_bites") => Plan::openings(data),
            (&[x, y], None) => Plan::of(Kind::Points, Series::of(x), Series::of(y)),
            // No two P-positions differ in their top row alone, so no dot hides another.
            (&[top, x, y], None) => {
                let plan = Plan::of(Kind::Points, Series::of(x), Series::of(y));
                Plan { colour: Some(Series::of(top)), ..plan }
            }
            (&[x, y, ..], None) => Plan::of(Kind::Density, Series::of(x), Series::of(y)),
            (&[first, second], colour @ Some(_)) if is_numbered => {
                let [x, y] =
                    if ["rows", "up"].contains(&first) { [second, first] } else { [first, second] };
                let plan = Plan::of(Kind::Heat, Series::of(x), Series::of(y));
                Plan { colour, is_reversed: first == "up", ..plan }
            }
            ([only], Some(_)) if is_numbered && *only != "position" => Plan::sequence(data),
            _ => Plan::histogram(data),
        }
    }

    fn of(kind: Kind, x: Series, y: Series) -> Plan {
        Plan { kind, x, y, colour: None, is_log: [false; 2], is_reversed: false, caption: None }
    }

    fn sequence(data: &Data) -> Plan {
        let x = Series::of(&data.key()[0].name);
        Plan::of(Kind::Points, x.clone(), value(data).unwrap_or(x))
    }

    fn histogram(data: &Data) -> Plan {
        Plan::of(Kind::Histogram, Plan::sequence(data).y, Series::named("1", "positions"))
    }

    fn openings(data: &Data) -> Plan {
        let last = data.all().next_back().and_then(|row| data.row(row).ok()?);
        let cols = last.and_then(|values| values[1].json().as_u64());
        if cols > Some(WIDEST_MAP) {
            let y = Series::named("part(winning_bites, 2)", "column of the first winning bite");
            let colour = Series::of("rows");
            return Plan { colour: Some(colour), ..Plan::of(Kind::Points, Series::of("cols"), y) };
        }
        let colour = Series::named("count(winning_bites, ':')", "winning bites");
        let plan = Plan::of(Kind::Heat, Series::of("cols"), Series::of("rows"));
        Plan { colour: Some(colour), caption: data.column("winning_bites"), ..plan }
    }
}

fn value(data: &Data) -> Option<Series> {
    data.value_column().map(|column| Series::of(&data.fields()[column].name))
}
