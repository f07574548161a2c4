//! An empty board as its file's `drawing` lays it out.

use super::super::palette::Hue;
use super::super::scene::Scene;
use super::grids::COORDINATE;
use super::points::{self, CLEARANCE, DOT, TRACK, clear_side};
use super::sheet::{Anchor, Paint, Sheet};
use super::site::{self, Site};
use super::{BOARD, FAINT, INK, PAPER, SHADED, legible};
use crate::model::bits::{Cell, CellSet};
use crate::model::drawing::{Figure, Label, Outline, Part, Style, Xy};

const LABEL: f64 = 0.36;
/// The thickness of a line that is a cell, unless the file gives one.
const CELL_LINE: f64 = 0.12;
/// A line this thick is drawn as a road, with two edges.
const ROAD: f64 = 0.2;
/// The scale of the piece on a line, and of the disc that bears the line's name.
const BADGE: f64 = 0.8;
const LARGEST_SCALE: f64 = 1.6;
/// With more straight lines than this, no time is spent on keeping writing clear of them.
const MOST_EDGES: usize = 1000;

pub(super) fn draw(sheet: &mut Sheet, scene: &Scene, parts: &[Part]) -> Vec<Site> {
    let figures = || parts.iter().filter_map(|part| if let Part::Figure(figure) = part { Some(figure) } else { None });
    let cells = || figures().filter_map(|figure| Some((figure.cell?, figure)));
    let lines = figures().filter(|figure| matches!(figure.outline, Outline::Line(_)));
    let mut edges: Vec<(Xy, Xy)> = lines.flat_map(|figure| figure.outline.edges()).take(MOST_EDGES).collect();
    let mut sites: Vec<Site> = Vec::new();
    for (cell, figure) in cells() {
        sites.push(site_of(cell, figure, &edges, &sites));
    }
    for part in parts {
        match part {
            Part::Figure(figure @ Figure { cell: Some(cell), .. }) => cell_figure(sheet, scene, *cell, figure),
            Part::Figure(figure) => decoration(sheet, figure),
            Part::Label(label) => write(sheet, label),
            Part::Tracks => {
                for line in points::track_lines(scene.board(), &sites, false) {
                    sheet.shape(&line, Paint::pen(INK, TRACK));
                    edges.extend(line.edges());
                }
            }
        }
    }
    cells().zip(&sites).for_each(|((_, figure), site)| name(sheet, scene, figure, site, &edges));
    // Nothing stays hidden: not a cell that the drawing leaves out.
    let drawn: CellSet = cells().map(|(cell, _)| cell).collect();
    sites.extend(points::loose(sheet, scene, scene.board().all - drawn));
    sites
}

fn site_of(cell: Cell, figure: &Figure, edges: &[(Xy, Xy)], earlier: &[Site]) -> Site {
    let outline = &figure.outline;
    let centre = figure.marked_at.unwrap_or_else(|| match outline {
        Outline::Line(_) if edges.len() < MOST_EDGES => clear_place(outline, edges, earlier),
        _ => outline.middle(),
    });
    let scale = match (outline, figure.spine) {
        (Outline::Point(_), _) => 1.0,
        (Outline::Line(_), _) => BADGE,
        (Outline::Circle(_, radius), _) => 2.0 * radius,
        (_, Some(_)) => figure.style.size.map_or(1.0, |size| size.0),
        _ => outline.edges().into_iter().map(|edge| 2.0 * centre.distance_to(edge)).fold(LARGEST_SCALE, f64::min),
    };
    Site { cell, centre, scale: scale.clamp(0.3, LARGEST_SCALE), spine: figure.spine }
}

/// The place nearest the middle of a line where its name touches no other line, no other name and no bend.
fn clear_place(line: &Outline, edges: &[(Xy, Xy)], earlier: &[Site]) -> Xy {
    let own = line.edges();
    let crowding = |place: &Xy| {
        let lines = edges.iter().filter(|edge| !own.contains(edge)).map(|edge| place.distance_to(*edge));
        let others = earlier.iter().map(|site| site.centre).chain(own.iter().map(|edge| edge.0));
        let names = others.map(|other| (*place - other).length() / 2.0);
        (-50.0 * lines.chain(names).fold(0.55, f64::min)) as i64
    };
    let shares = (0..16).flat_map(|step| [-1.0, 1.0].map(|way| 0.5 + way * f64::from(step) / 40.0));
    shares.map(|share| line.along(share)).min_by_key(crowding).unwrap_or_default()
}

fn hue(style: Style) -> Option<&'static Hue> {
    Hue::called(style.colour?)
}

fn cell_figure(sheet: &mut Sheet, scene: &Scene, cell: Cell, figure: &Figure) {
    let (outline, holder) = (&figure.outline, scene.piece(cell).map(|piece| scene.palette.piece(piece)));
    let is_struck = scene.piece(cell).is_some_and(|piece| scene.is_struck(piece));
    let pale = holder.filter(|_| is_struck).or(hue(figure.style)).map(Hue::pale);
    match outline {
        Outline::Point(centre) => {
            site::ground(sheet, scene, cell, outline, Paint::default());
            sheet.circle(*centre, DOT, Paint::filled(hue(figure.style).map_or(INK, legible)));
        }
        Outline::Line(_) => {
            let thickness = figure.style.size.map_or(CELL_LINE, |size| size.0);
            let owned = scene.shading.owners(cell).next().map(|player| scene.palette.player(player).pale());
            let shade = owned.as_deref().or(scene.shading.plain.contains(cell).then_some(SHADED));
            let halo = site::tint(scene, cell).or(shade).unwrap_or("none");
            sheet.cell(scene.board().name(cell), outline, Paint::pen(halo, thickness + 0.22));
            match holder {
                None if thickness < ROAD => sheet.shape(outline, Paint::pen(pale.as_deref().unwrap_or(FAINT), 0.03)),
                _ => {
                    sheet.shape(outline, Paint::pen(INK, thickness + 0.04));
                    let colour = holder.map(|hue| hue.fill).or(pale.as_deref()).unwrap_or(PAPER);
                    sheet.shape(outline, Paint::pen(colour, thickness));
                }
            }
            if thickness >= ROAD {
                sheet.shape(outline, Paint::default().edged(holder.map_or(FAINT, |_| PAPER)).dashed());
            }
        }
        Outline::Circle(..) | Outline::Polygon(_) => {
            let paint = Paint::filled(pale.as_deref().unwrap_or(BOARD)).stroked(INK, 0.03);
            site::ground(sheet, scene, cell, outline, paint);
        }
    }
}

fn decoration(sheet: &mut Sheet, figure: &Figure) {
    let (outline, style) = (&figure.outline, figure.style);
    let (ink, pale) = (hue(style).map_or(INK, |hue| hue.fill), hue(style).map(Hue::pale));
    match outline {
        Outline::Point(centre) => sheet.circle(*centre, DOT, Paint::filled(ink)),
        Outline::Line(_) => sheet.shape(outline, Paint::pen(ink, style.size.map_or(TRACK, |size| size.0))),
        Outline::Circle(..) | Outline::Polygon(_) => {
            sheet.shape(outline, Paint::filled(pale.as_deref()).stroked(INK, TRACK));
        }
    }
    let (text, at) = (figure.called.as_deref().unwrap_or_default(), figure.marked_at.unwrap_or(outline.middle()));
    match style.side.or(matches!(outline, Outline::Point(_) | Outline::Line(_)).then_some(Xy(0.0, -1.0))) {
        Some(side) => sheet.beside(at, side, outline.reach(at, side).max(DOT) + 0.12, text, LABEL, INK),
        None => sheet.emblem(at, text, LABEL, 1.7 * outline.reach(at, Xy(1.0, 0.0)), INK),
    }
}

fn write(sheet: &mut Sheet, Label { text, at, style }: &Label) {
    let (size, colour) = (LABEL * style.size.map_or(1.0, |size| size.0), hue(*style).map_or(INK, |hue| hue.fill));
    match style.side {
        Some(side) => sheet.beside(*at, side, CLEARANCE, text, size, colour),
        None => sheet.text(*at, text, size, colour, Anchor::Middle),
    }
}

/// Beside its cell, a name can always be read. On it, the name makes way for a piece.
fn name(sheet: &mut Sheet, scene: &Scene, figure: &Figure, site: &Site, edges: &[(Xy, Xy)]) {
    let (outline, centre) = (&figure.outline, site.centre);
    let text = figure.called.clone().unwrap_or_else(|| scene.cell_name(site.cell));
    let is_point = matches!(outline, Outline::Point(_));
    if let Some(side) = figure.style.side.or_else(|| is_point.then(|| clear_side(centre, edges))) {
        let gap = f64::max(outline.reach(centre, side) + 0.12, CLEARANCE * site.scale);
        sheet.beside(centre, side, gap, &text, COORDINATE, FAINT);
    } else if scene.piece(site.cell).is_none() && !text.is_empty() {
        if let Outline::Line(_) = outline {
            sheet.circle(centre, 0.37 * BADGE, Paint::filled(PAPER).edged(FAINT));
        }
        match scene.label(site.cell) {
            Some(_) => {}
            None if scene.board().width > 0 => sheet.text(centre, &text, COORDINATE, FAINT, Anchor::Middle),
            None => sheet.emblem(centre, &text, 0.36 * site.scale, 0.7 * site.scale, INK),
        }
    }
}
