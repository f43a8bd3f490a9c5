//! `gametab plot`.

use std::path::PathBuf;

use super::shared::{ScanOptions, SelectOptions, guard_output};
use crate::analysis::Data;
use crate::analysis::plot::{Kind, Request, draw};
use crate::disk;
use crate::error::{Result, bad_input};
use crate::games::heap::Rules;
use crate::games::takeaway::Takeaway;
use crate::table::Header;
use crate::text::number;
use crate::text::show::{grouped, quoted};

const SIDES: std::ops::RangeInclusive<u64> = 200..=5000;

/// Draw the picture that suits a table, as a PNG or an SVG
#[derive(clap::Args)]
#[command(after_help = "\
A sequence is drawn against n with its period marked, and as a density if it is long. A table with
two keys becomes a heat map. Every EXPR is an expression, as gametab check takes them.

Examples:
  gametab plot tables/heap-0.77.gtab -o kayles.png
  gametab plot tables/heap-0.6.gtab --kind histogram --log-y -o officers.svg
  gametab plot tables/takeaway.gtab --y 'grundy - bitlen(n)' --log-x -o excess.png
  gametab plot tables/chomp-3x100.gtab --x row3 --y 'row1 - row2' -o chomp.png")]
pub struct Args {
    /// A .gtab file, a CSV or an OEIS b-file; - reads text from stdin
    file: PathBuf,

    /// The picture to write: OUT.png or OUT.svg
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    #[command(flatten)]
    rows: SelectOptions,

    /// The kind of picture [default: what suits the table]
    #[arg(long, value_enum, help_heading = "Picture")]
    kind: Option<Kind>,

    /// What goes across
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, help_heading = "Picture")]
    x: Option<String>,

    /// What goes up; in a histogram, what each row adds to its bar
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, help_heading = "Picture")]
    y: Option<String>,

    /// What the colour shows
    #[arg(long, alias = "color", value_name = "EXPR", allow_hyphen_values = true)]
    #[arg(help_heading = "Picture")]
    colour: Option<String>,

    /// Use a logarithmic scale across
    #[arg(long, help_heading = "Picture")]
    log_x: bool,

    /// Use a logarithmic scale up
    #[arg(long, help_heading = "Picture")]
    log_y: bool,

    /// The title [default: the game, or the file's name]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = "Picture")]
    title: Option<String>,

    /// The width and the height, in pixels
    #[arg(long, value_name = "WxH", default_value = "1600x1000", value_parser = size)]
    #[arg(help_heading = "Picture")]
    size: [u32; 2],

    #[command(flatten)]
    scan: ScanOptions,
}

pub fn run(args: Args) -> Result<()> {
    guard_output(&args.output, &[&args.file])?;
    let extension = args.output.extension().unwrap_or_default().to_ascii_lowercase();
    if extension != "png" && extension != "svg" {
        bad_input!("{} should end in .png or .svg", args.output.display());
    }
    let run = args.scan.start()?;
    let data = Data::open(&args.file, &run)?;
    let selection = args.rows.select(&data)?;
    let title = args.title.unwrap_or_else(|| match &args.rows.condition {
        Some(condition) => format!("{}, where {condition}", title(&data)),
        None => title(&data),
    });
    let (kind, x, y, colour) = (args.kind, args.x, args.y, args.colour);
    let request = Request { kind, x, y, colour, is_log: [args.log_x, args.log_y] };
    disk::replace(&args.output, &run, |out| {
        let scene = draw(&selection, &request, &title, args.size, &run)?;
        Ok(if extension == "png" { scene.png(out) } else { scene.svg(out) }?)
    })
}

fn title(data: &Data) -> String {
    let stem = || data.path().file_stem().unwrap_or_default().display().to_string();
    data.table().and_then(|table| game_title(table.header())).unwrap_or_else(stem)
}

fn game_title(header: &Header) -> Option<String> {
    let parameter = |name| header.parameters.get(name);
    let number = |name| parameter(name)?.as_u64();
    let has = |column| header.column(column).is_some();
    let board = || Some(format!("{}×{}", grouped(number("rows")?), grouped(number("cols")?)));
    Some(match header.game.as_str() {
        "takeaway" => Takeaway::new(number("factor")?).ok()?.title(),
        "heap" => {
            let rules: Rules = parameter("rules")?.as_str()?.parse().ok()?;
            let is_misere = parameter("misere").is_some_and(|misere| misere == true);
            format!("{}{}", rules.title(), if is_misere { ", misère play" } else { "" })
        }
        "sweep" => "Proved periods of heap games".to_owned(),
        "chomp" if has("winning_bites") => format!("Chomp: winning openings, to {}", board()?),
        "chomp" if has("grundy") => format!("Chomp: Grundy values within {}", board()?),
        "chomp" => format!("Chomp: P-positions within {}", board()?),
        "sos" if has("n") => "SOS: empty boards".to_owned(),
        "sos" => format!("SOS: all boards of length {}", number("length")?),
        "boxing" if has("region") => {
            format!("The Boxing Match: regions within {0}×{0}", number("regions")?)
        }
        "boxing" => "The Boxing Match: empty rectangles".to_owned(),
        "token" => format!("Token game: a {} on {}", parameter("piece")?.as_str()?, board()?),
        _ => return None,
    })
}

fn size(typed: &str) -> Result<[u32; 2]> {
    let Some((width, height)) = typed.split_once(['x', 'X', '×']) else {
        bad_input!("{} is not a size like 1600x1000", quoted(typed));
    };
    let (width, height) = (number::whole(width)?, number::whole(height)?);
    if !SIDES.contains(&width) || !SIDES.contains(&height) {
        bad_input!("each side goes from {} to {} pixels", SIDES.start(), SIDES.end());
    } else if width > 4 * height || height > 2 * width {
        bad_input!("the height goes from a quarter of the width to twice the width");
    }
    Ok([width as u32, height as u32])
}
