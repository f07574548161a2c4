//! Reads the lines of a `drawing`.

use std::collections::{BTreeMap, HashMap};

use super::tokens::{Line, Read, Token, lines};
use super::{COLOURS, Drawing, Figure, Label, Outline, Part, Style, Xy};
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::text::{Location, Span};
use crate::language::wording::{abridged, counted, grouped};
use crate::model::bits::{Cell, MOST_CELLS};
use crate::model::board::{Board, Shape};

/// Shapes, labels and named places, in all.
const MOST_PARTS: usize = 4_000;
const MOST_CORNERS: usize = 100;
const SMALLEST: f64 = 0.01;

/// The words that can begin a line, each with an example.
const OPENINGS: [(&str, &str); 16] = [
    ("point", "hub: point at (0, 0)"),
    ("points", "a, b, c: points round (0, 0) radius 2"),
    ("circle", "pot: circle at (0, 0) size 2"),
    ("circles", "a, b, c: circles from (1, 0) to (3, 0)"),
    ("box", "bank: box at (0, 0) size 1 by 2"),
    ("boxes", "a, b, c: boxes from (1, 0) to (3, 0)"),
    ("triangle", "a: triangle at (0, 0) size 1 by 4 pointing down"),
    ("triangles", "a, b, c: triangles from (1, 0) to (3, 0) size 1 by 4"),
    ("sector", "a: sector round (0, 0) radius 1..3 from 0 to 90"),
    ("sectors", "a, b, c: sectors round (0, 0) radius 1..3"),
    ("line", "road: line (0, 0)-(2, 1)-(4, 0)"),
    ("polygon", "field: polygon (0, 0)-(2, 0)-(1, 2)"),
    ("label", "label \"Start\" above (0, 0)"),
    ("let", "let top = (0, 3)"),
    ("tracks", "tracks"),
    ("crossings", "drawing \"crossings\""),
];

/// `location` is the statement's text, with its quotes.
pub(crate) fn read(location: &Location, board: &Board) -> Result<Drawing, Box<Diagnostic>> {
    let mut reader = Reader { board, places: BTreeMap::new(), drawn: HashMap::new(), parts: Vec::new() };
    let mut lines = lines(location);
    if let [line] = &mut lines[..]
        && !line.has(":")
        && line.accept("crossings")
    {
        return crossings(line, board);
    }
    for mut line in lines {
        reader.statement(&mut line)?;
        if reader.parts.len() + reader.places.len() > MOST_PARTS {
            let message = format!("a drawing may have at most {} shapes, labels and places", grouped(MOST_PARTS));
            return Err(Diagnostic::new(Code::Limit, message).at(line.locate(line.span())).into());
        }
    }
    Ok(Drawing::Parts(reader.parts))
}

fn crossings(line: &mut Line, board: &Board) -> Read<Drawing> {
    line.example = "drawing \"crossings\"";
    end(line)?;
    if !matches!(board.shape, Shape::Grid | Shape::Stack | Shape::Torus) {
        let error = line.error(Code::WrongType, line.span(), "`crossings` needs a `grid` or a `torus`");
        return Err(error.help("on other boards, place each cell with a line such as `a: point at (0, 0)`").into());
    }
    Ok(Drawing::Crossings)
}

fn end(line: &Line) -> Read<()> {
    if line.is_over() { Ok(()) } else { Err(line.expected("the end of the line")) }
}

struct Reader<'a> {
    board: &'a Board,
    /// What `let` has named.
    places: BTreeMap<String, (Xy, Span)>,
    /// The cells that have a shape so far, with the middle of each.
    drawn: HashMap<Cell, (Xy, Span)>,
    parts: Vec<Part>,
}

/// What may follow a shape, in any order.
#[derive(Default)]
struct Details {
    style: Style,
    points_down: bool,
    marked_at: Option<Xy>,
    called: Vec<String>,
}

impl Reader<'_> {
    fn statement(&mut self, line: &mut Line) -> Read<()> {
        line.example = "a, b, c: points from (1, 0) to (3, 0)";
        let cells = if line.has(":") { self.cells(line)? } else { Vec::new() };
        if cells.is_empty() && self.board.find(line.peek().text).is_some() && line.peek().text.parse::<u32>().is_err() {
            let is_opening = OPENINGS.iter().any(|(word, _)| line.peek().is(word));
            if !is_opening {
                return Err(line.error(Code::Syntax, line.peek().span, "a `:` must follow the cells' names").into());
            }
        }
        let is_counted = cells.is_empty() && line.peek().text.parse::<u64>().is_ok();
        let count = match is_counted {
            true => Some(line.number_in("a number of shapes", 1.0, MOST_CELLS as f64)? as usize),
            false => Some(cells.len()).filter(|count| *count > 0),
        };
        let first = line.peek();
        let Some(&(opening, example)) = OPENINGS.iter().find(|(word, _)| line.accept(word)) else {
            let help = "the shapes are `point`, `circle`, `box`, `triangle`, `sector`, `line` and `polygon`; \
                        a line may also begin with `label`, `let` or `tracks`";
            return Err(line.suggesting(line.expected("a shape").help(help), first, OPENINGS.map(|(word, _)| word)));
        };
        line.example = example;
        let refusal = |code, message: &str| Err(line.error(code, first.span, message).into());
        match opening {
            "crossings" => refusal(Code::Syntax, "`crossings` is a whole drawing, and goes with no other line"),
            "label" | "let" | "tracks" if count.is_some() => {
                refusal(Code::Syntax, &format!("`{opening}` is no shape, so nothing goes before it"))
            }
            "line" | "polygon" if count.is_some_and(|count| count > 1) => {
                refusal(Code::Syntax, &format!("a `{opening}` is one shape, so it can be only one cell"))
            }
            "tracks" if self.board.shape != Shape::Tracks => {
                line.example = "line (0, 0)-(2, 1)";
                Err(line.error(Code::WrongType, first.span, "this board has no tracks to draw").into())
            }
            "tracks" if self.parts.iter().any(|part| matches!(part, Part::Tracks)) => {
                refusal(Code::Duplicate, "the tracks are drawn twice")
            }
            "tracks" => end(line).map(|()| self.parts.push(Part::Tracks)),
            "label" => self.label(line),
            "let" => self.name_places(line),
            shape => self.figures(line, shape, &cells, count),
        }
    }

    /// The names before a colon, among which `1..9` stands for those numbers.
    fn cells(&self, line: &mut Line) -> Read<Vec<(Cell, Span)>> {
        let mut cells: Vec<(Cell, Span)> = Vec::new();
        loop {
            let first = line.word("the name of a cell")?;
            let mut names = vec![first.text.to_owned()];
            if line.accept("..") {
                let ends = (first.text.parse::<i64>(), line.word("a number")?.text.parse::<i64>());
                let (Ok(least), Ok(most)) = ends else {
                    return Err(line
                        .error(Code::Syntax, line.since(first), "only numbers can stand round `..`")
                        .into());
                };
                names = (least.min(most)..=least.max(most)).take(MOST_CELLS + 1).map(|it| it.to_string()).collect();
                if least > most {
                    names.reverse();
                }
            }
            for name in names {
                let span = line.since(first);
                let cell = self.board.find(&name).ok_or_else(|| self.no_cell(line, Token { text: &name, span }))?;
                let in_this_line = cells.iter().find(|(other, _)| *other == cell).map(|(_, span)| *span);
                if let Some(earlier) = in_this_line.or(self.drawn.get(&cell).map(|(_, span)| *span)) {
                    return Err(twice(line, &name, span, earlier, "a cell has one shape; decoration needs no name"));
                }
                cells.push((cell, span));
            }
            if line.one_of(&[",", ":"])? == ":" {
                return Ok(cells);
            }
        }
    }

    fn no_cell(&self, line: &Line, name: Token) -> Box<Diagnostic> {
        let error =
            line.error(Code::UnknownName, name.span, format!("the board has no cell `{}`", abridged(name.text)));
        let error = error.help("only cells go before the `:`; a shape with no name before it is decoration");
        line.suggesting(error, name, self.board.all.iter().map(|cell| self.board.name(cell)))
    }

    fn name_places(&mut self, line: &mut Line) -> Read<()> {
        let names = line.list(",", |line| line.word("a name for a place"))?;
        line.expect("=")?;
        let way = ["from", "round"].into_iter().find(|word| line.accept(word)).unwrap_or("at");
        let places = self.arrangement(line, way, Some(names.len()))?;
        for (name, place) in names.iter().zip(places) {
            if let Some((_, earlier)) = self.places.insert(name.text.to_owned(), (place, name.span)) {
                return Err(twice(line, name.text, name.span, earlier, "give one of them another name"));
            }
        }
        end(line)
    }

    fn place(&self, line: &mut Line) -> Read<Xy> {
        if line.accept("(") {
            let x = line.coordinate()?;
            line.expect(",")?;
            let y = line.coordinate()?;
            return line.expect(")").map(|()| Xy(x, -y));
        }
        let name = line.word("a place such as `(2, 1)`")?;
        let of_cell = || self.drawn.get(&self.board.find(name.text)?);
        self.places.get(name.text).or_else(of_cell).map(|(place, _)| *place).ok_or_else(|| {
            let error =
                line.error(Code::UnknownName, name.span, format!("no place is called `{}`", abridged(name.text)));
            let error = error.help("a place is `(x, y)` in brackets, or a `let` or a cell from an earlier line");
            line.suggesting(error, name, self.places.keys().map(String::as_str))
        })
    }

    /// The places that follow `at`, `from` or `round`.
    fn arrangement(&self, line: &mut Line, way: &str, count: Option<usize>) -> Read<Vec<Xy>> {
        let first = line.peek();
        if way == "at" {
            let places = line.list(",", |line| self.place(line))?;
            return one_each(line, first, places.len(), "place", count.unwrap_or(places.len())).map(|()| places);
        }
        let count = count.ok_or_else(|| {
            let error = line.error(Code::Missing, line.span(), "this does not say how many shapes there are");
            error.help("begin with cells or a number, as in `a, b, c: points …` or `8 points …`; for one, use `at`")
        })?;
        let (start, steps) = (self.place(line)?, (0..count).map(|step| step as f64));
        if way == "from" {
            line.expect("to")?;
            let end = self.place(line)?;
            return Ok(steps.map(|step| start.towards(end, step / (count.max(2) - 1) as f64)).collect());
        }
        line.expect("radius")?;
        let radius = line.length("a radius", SMALLEST)?;
        let angle = if line.accept("from") { line.angle()? } else { 0.0 };
        Ok(steps.map(|step| start + Xy::bearing(angle + 360.0 * step / count as f64) * radius).collect())
    }

    fn figures(&mut self, line: &mut Line, shape: &str, cells: &[(Cell, Span)], count: Option<usize>) -> Read<()> {
        let plain = |outline| Figure {
            cell: None,
            outline,
            marked_at: None,
            spine: None,
            style: Style::default(),
            called: None,
        };
        let (figures, details): (Vec<Figure>, Details) = match shape {
            "line" => (vec![plain(self.path(line, shape)?)], self.details(line, &["size"], 1)?),
            "polygon" => (vec![plain(self.path(line, shape)?)], self.details(line, &[], 1)?),
            "sector" | "sectors" => {
                let sectors = self.sectors(line, count.unwrap_or(1))?;
                let details = self.details(line, &[], sectors.len())?;
                (
                    sectors.into_iter().map(|(it, middle)| Figure { marked_at: Some(middle), ..plain(it) }).collect(),
                    details,
                )
            }
            _ => {
                let way = line.one_of(&["at", "from", "round"])?;
                let places = self.arrangement(line, way, count)?;
                let own: &[&str] = match shape {
                    "point" | "points" => &[],
                    "circle" | "circles" => &["size"],
                    "box" | "boxes" => &["size", "by"],
                    _ => &["size", "by", "pointing"],
                };
                let details = self.details(line, own, places.len())?;
                let shapes = places.iter().map(|place| shape_at(shape, *place, &details));
                (shapes.map(|(outline, spine)| Figure { spine, ..plain(outline) }).collect(), details)
            }
        };
        for (index, mut figure) in figures.into_iter().enumerate() {
            (figure.style, figure.marked_at) = (details.style, details.marked_at.or(figure.marked_at));
            figure.called = details.called.get(index).or(details.called.first()).cloned();
            if let Some(&(cell, span)) = cells.get(index) {
                self.drawn.insert(cell, (figure.marked_at.unwrap_or(figure.outline.middle()), span));
                figure.cell = Some(cell);
            }
            if figure.cell.is_none_or(|cell| self.board.all.contains(cell)) {
                self.parts.push(Part::Figure(figure));
            }
        }
        Ok(())
    }

    fn path(&self, line: &mut Line, shape: &str) -> Read<Outline> {
        let first = line.peek();
        let places = line.list("-", |line| self.place(line))?;
        let fewest = if shape == "line" { 2 } else { 3 };
        if !(fewest..=MOST_CORNERS).contains(&places.len()) {
            let code = if places.len() < fewest { Code::Syntax } else { Code::Limit };
            let message = format!("a {shape} needs from {fewest} to {MOST_CORNERS} places, with `-` between them");
            return Err(line.error(code, line.since(first), message).into());
        }
        Ok(if shape == "line" { Outline::Line(places) } else { Outline::Polygon(places) })
    }

    /// Each with its middle.
    fn sectors(&self, line: &mut Line, count: usize) -> Read<Vec<(Outline, Xy)>> {
        line.expect("round")?;
        let centre = self.place(line)?;
        line.expect("radius")?;
        let first = line.length("a radius", 0.0)?;
        let (inner, outer) = match line.accept("..") {
            true => (first, line.length("the outer radius", first + SMALLEST)?),
            false => (0.0, first.max(SMALLEST)),
        };
        let from = if line.accept("from") { line.angle()? } else { -180.0 / count as f64 };
        let turn = if line.accept("to") { (line.angle()? - from).rem_euclid(360.0) } else { 0.0 };
        let each = if turn > 0.0 { turn } else { 360.0 } / count as f64;
        // A wedge is roomiest towards its rim.
        let radius = f64::max((inner + outer) / 2.0, outer * 0.64);
        let sector = |start: f64| {
            let middle = centre + Xy::bearing(start + each / 2.0) * radius;
            (Outline::sector(centre, (inner, outer), (start, start + each)), middle)
        };
        Ok((0..count).map(|index| sector(from + each * index as f64)).collect())
    }

    /// `own` are the words that only this shape takes.
    fn details(&self, line: &mut Line, own: &[&'static str], shapes: usize) -> Read<Details> {
        let marked: &[&str] = if shapes == 1 { &["marked"] } else { &[] };
        let mut words = [own, &["colour", "called", "named"], marked].concat();
        words.retain(|word| *word != "by");
        let mut details = Details::default();
        while !line.is_over() {
            let first = line.peek();
            match if line.accept("color") { "colour" } else { line.one_of(&words)? } {
                "colour" => details.style.colour = Some(line.one_of(&COLOURS)?),
                "named" => details.style.side = side(line.one_of(&["above", "below", "left", "right"])?),
                "pointing" => details.points_down = line.one_of(&["up", "down"])? == "down",
                "marked" => details.marked_at = Some(line.expect("at").and_then(|()| self.place(line))?),
                "size" => {
                    let width = line.length("a size", SMALLEST)?;
                    let is_round = !own.contains(&"by");
                    let height = if !is_round && line.accept("by") { line.length("a size", SMALLEST)? } else { width };
                    details.style.size = Some(Xy(width, height));
                }
                _ => {
                    details.called = line.list(",", Line::text)?;
                    if details.called.len() > 1 {
                        one_each(line, first, details.called.len(), "text", shapes)?;
                    }
                }
            }
        }
        Ok(details)
    }

    fn label(&mut self, line: &mut Line) -> Read<()> {
        let text = line.text()?;
        let side = side(line.one_of(&["at", "above", "below", "left", "right"])?);
        line.accept("of");
        let mut label = Label { text, at: self.place(line)?, style: Style { side, ..Style::default() } };
        while !line.is_over() {
            match if line.accept("color") { "colour" } else { line.one_of(&["size", "colour"])? } {
                "size" => label.style.size = Some(Xy(1.0, 1.0) * line.number_in("a label's size", SMALLEST, 10.0)?),
                _ => label.style.colour = Some(line.one_of(&COLOURS)?),
            }
        }
        self.parts.push(Part::Label(label));
        Ok(())
    }
}

/// An outline, and the spine of one that is long enough to lay a pile along.
fn shape_at(shape: &str, place: Xy, details: &Details) -> (Outline, Option<(Xy, Xy)>) {
    let Xy(width, height) = details.style.size.unwrap_or(Xy(1.0, 1.0));
    let rise = Xy(0.0, if details.points_down { height } else { -height });
    let half = Xy(width / 2.0, 0.0);
    let spine = |base: Xy| (height >= 2.0 * width).then_some((base, base + rise));
    match shape {
        "point" | "points" => (Outline::Point(place), None),
        "circle" | "circles" => (Outline::Circle(place, width / 2.0), None),
        "box" | "boxes" => (Outline::rectangle(place, Xy(width, height) * 0.5), spine(place - rise * 0.5)),
        _ => (Outline::Polygon(vec![place - half, place + half, place + rise]), spine(place)),
    }
}

fn side(word: &str) -> Option<Xy> {
    let sides = [("above", Xy(0.0, -1.0)), ("below", Xy(0.0, 1.0)), ("left", Xy(-1.0, 0.0)), ("right", Xy(1.0, 0.0))];
    sides.into_iter().find_map(|(name, way)| (name == word).then_some(way))
}

fn one_each(line: &Line, first: Token, given: usize, noun: &str, wanted: usize) -> Read<()> {
    if given == wanted {
        return Ok(());
    }
    let message = format!("this gives {}, but the line needs {wanted}", counted(given, noun));
    Err(line.error(Code::WrongType, line.since(first), message).help(format!("give one {noun} for each")).into())
}

fn twice(line: &Line, name: &str, span: Span, earlier: Span, help: &str) -> Box<Diagnostic> {
    let error = line.error(Code::Duplicate, span, format!("`{}` is placed twice", abridged(name)));
    error.also(line.locate(earlier), "first here").help(help).into()
}
