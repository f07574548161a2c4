//! All that a position holds besides its board: hands, scores, vars and who is out.

use super::canvas::{Canvas, Ink, width};
use super::grooves::Grooves;
use super::scene::Scene;
use crate::model::bits::Cell;
use crate::model::board::Shape;
use crate::model::drawing::strikes_out;
use crate::model::plain::Context;
use crate::model::position::Status;
use crate::model::typed::{Kind, KindId, Op, PlayerId, Uses, Verdict};

const GAP: usize = 3;
/// Of a pile, so many runs of like pieces are listed.
const MOST_RUNS: usize = 8;

pub(crate) struct Panel {
    /// Each player's name and symbol. Empty if the board says all that there is to say about the players.
    pub(super) headings: Vec<String>,
    inks: Vec<Ink>,
    /// A heading, and an entry for each player.
    pub(crate) rows: Vec<(String, Vec<String>)>,
    /// The kinds whose symbols need explaining, and the explanations.
    pub(crate) keys: Vec<(KindId, String)>,
    /// The vars that belong to nobody.
    pub(crate) vars: Vec<String>,
    /// What lies in each pile whose pieces are not all alike.
    pub(crate) piles: Vec<String>,
    /// Whose each texture of shading is.
    shades: Vec<String>,
}

impl Panel {
    pub(super) fn of(scene: &Scene) -> Self {
        let (rules, rows) = (&scene.game.rules, rows(scene));
        let symbol = |player| Some(scene.symbols.piece(scene.game.layout.new_piece(player, scene.usual_kind()?)));
        let has_own_symbols = scene.usual_kind().is_some_and(|kind| !rules.kinds[kind].own_symbols.is_empty());
        let sign = |player| symbol(player).map(|own| if has_own_symbols { own } else { scene.symbols.player(player) });
        let differs = |player| sign(player).is_some_and(|sign| sign != scene.name(player));
        let heading = |player| match sign(player).filter(|_| differs(player)) {
            Some(sign) => format!("{} ({sign})", scene.name(player)),
            None => scene.name(player),
        };
        let shade = |player| format!("{} {}", scene.shading.texture(Some(player)).repeat(2), scene.name(player));
        let players = 0..if rows.is_empty() && !(0..rules.seats).any(differs) { 0 } else { rules.seats };
        let value = |index| scene.game.layout.var(scene.position, index, 0).written(rules);
        let vars = rules.vars.iter().enumerate().filter(|(_, var)| !var.each);
        Self {
            headings: players.clone().map(heading).collect(),
            inks: players.map(|player| Ink::Strong(scene.palette.player(player))).collect(),
            rows,
            keys: keys(scene),
            vars: vars.map(|(index, var)| format!("{} = {}", var.name, value(index))).collect(),
            piles: rules.board.all.iter().filter_map(|cell| mixed_pile(scene, cell)).collect(),
            shades: scene.shading.players().map(shade).collect(),
        }
    }

    /// A player's column as one line.
    pub(super) fn summary(&self, player: PlayerId) -> String {
        let entries = self.rows.iter().filter(|(_, entries)| !entries[player].is_empty());
        let each = entries.map(|(heading, entries)| format!("{heading} {}", entries[player]).trim().to_owned());
        each.collect::<Vec<_>>().join(", ")
    }

    pub(super) fn draw(&self, columns: usize) -> Canvas {
        let mut canvas = Canvas::default();
        let edges = self.column_edges();
        if edges[self.headings.len()] <= columns + GAP {
            self.as_table(&mut canvas, &edges);
        } else if self.rows.is_empty() {
            canvas.flow(&self.headings, Ink::Plain, columns);
        } else {
            self.as_lines(&mut canvas, columns);
        }
        canvas.flow(&self.keys.iter().map(|(_, key)| key.clone()).collect::<Vec<_>>(), Ink::Plain, columns);
        for items in [&self.shades, &self.piles, &self.vars] {
            canvas.flow(items, Ink::Plain, columns);
        }
        canvas
    }

    /// Where each player's column would begin, and one after the last.
    fn column_edges(&self) -> Vec<usize> {
        let mut edges = vec![self.rows.iter().map(|(heading, _)| width(heading) + GAP).max().unwrap_or(0)];
        for (player, name) in self.headings.iter().enumerate() {
            let widest = self.rows.iter().map(|(_, entries)| width(&entries[player])).fold(width(name), usize::max);
            edges.push(edges[player] + widest + GAP);
        }
        edges
    }

    fn as_table(&self, canvas: &mut Canvas, edges: &[usize]) {
        for (player, name) in self.headings.iter().enumerate() {
            canvas.write(edges[player], 0, name, self.inks[player]);
        }
        for (y, (heading, entries)) in self.rows.iter().enumerate() {
            canvas.write(0, y + 1, heading, Ink::Faint);
            for (entry, x) in entries.iter().zip(edges) {
                canvas.write(*x, y + 1, entry, Ink::Plain);
            }
        }
    }

    fn as_lines(&self, canvas: &mut Canvas, columns: usize) {
        let indent = self.headings.iter().map(|name| width(name) + GAP).max().unwrap_or(0);
        for (player, name) in self.headings.iter().enumerate() {
            let (mut x, mut y) = (indent, canvas.height());
            canvas.write(0, y, name, self.inks[player]);
            for word in self.summary(player).split(' ') {
                if x > indent && x + width(word) > columns {
                    (x, y) = (indent, y + 1);
                }
                x = canvas.write(x, y, word, Ink::Plain) + 1;
            }
        }
    }
}

fn rows(scene: &Scene) -> Vec<(String, Vec<String>)> {
    let Scene { game, position, .. } = *scene;
    let (rules, layout) = (&game.rules, &game.layout);
    let mut rows = Vec::new();
    let mut add = |heading: &str, entry: &dyn Fn(PlayerId) -> String| {
        let entries: Vec<String> = (0..rules.seats).map(entry).collect();
        let row = (heading.to_owned(), entries);
        if row.1.iter().any(|entry| !entry.is_empty()) && !rows.contains(&row) {
            rows.push(row);
        }
    };
    for (index, var) in rules.vars.iter().enumerate().filter(|(_, var)| var.each) {
        add(&var.name, &|player| layout.var(position, index, player).written(rules));
    }
    for ending in &rules.endings {
        let (Verdict::Highest(number) | Verdict::Lowest(number)) = ending.verdict else { continue };
        let term = &rules.terms[number];
        let needs_a_move = term.uses.intersects(Uses::FROM | Uses::TO | Uses::LAST | Uses::MOVES);
        if !matches!(term.op, Op::Var(_)) && !needs_a_move {
            let total = |player| game.evaluator(position, Context::of(player)).number(number);
            add("total", &|player| total(player).map_or(String::new(), |total| total.to_string()));
        }
    }
    add("in hand", &|player| hand(scene, player));
    let hides_names = rules.board.shape == Shape::Loose && scene.picture().is_some();
    if hides_names || rules.kinds.iter().any(strikes_out) {
        let cells = |player| layout.set(position, layout.player_at(player)).iter();
        add("holds", &|player| cells(player).map(|cell| rules.board.name(cell)).collect::<Vec<_>>().join(" "));
    }
    add("", &|player| if Status::of(position).is_out(player) { "out" } else { "" }.to_owned());
    rows
}

fn hand(scene: &Scene, player: PlayerId) -> String {
    let kinds = &scene.game.rules.kinds;
    let count = |kind| Some((kind, scene.position[scene.game.layout.hand_at(player, kind)?]));
    let limited: Vec<(usize, u64)> = (0..kinds.len()).filter_map(count).collect();
    let entry = |&(kind, count): &(usize, u64)| match count {
        0 => None,
        _ if kinds.len() == 1 => Some(count.to_string()),
        1 => Some(kinds[kind].name.clone()),
        _ => Some(format!("{}×{count}", kinds[kind].name)),
    };
    let left = limited.iter().filter_map(entry).collect::<Vec<_>>().join(" ");
    if left.is_empty() && !limited.is_empty() { "0".to_owned() } else { left }
}

/// `b2: W on 2B`, from the top down.
fn mixed_pile(scene: &Scene, cell: Cell) -> Option<String> {
    let pile = scene.pile(cell);
    let mut runs: Vec<String> = pile.iter().rev().take(MOST_RUNS).map(|run| scene.run(*run)).collect();
    runs.extend((pile.len() > MOST_RUNS).then(|| "…".to_owned()));
    (pile.len() > 1).then(|| format!("{}: {}", scene.cell_name(cell), runs.join(" on ")))
}

fn keys(scene: &Scene) -> Vec<(KindId, String)> {
    let rules = &scene.game.rules;
    let owned_kinds = rules.kinds.iter().filter(|kind| !kind.shared).count();
    let shows_walls = scene.picture().is_none() && Grooves::of(scene).is_some();
    let meaning = |(index, kind): (usize, &Kind)| {
        let symbol = |player| scene.symbols.piece(scene.game.layout.new_piece(player, index));
        let symbols = match (kind.shared, rules.seats) {
            (true, _) => symbol(0).to_owned(),
            (false, 2) => format!("{} {}", symbol(0), symbol(1)),
            (false, _) => format!("{} {} …", symbol(0), symbol(1)),
        };
        let is_obvious = rules.kinds.len() == 1 || scene.symbols.kind(index) == kind.name || strikes_out(kind);
        let needs_a_key = if kind.shared { !shows_walls } else { owned_kinds > 1 };
        (needs_a_key && !is_obvious).then(|| (index, format!("{symbols}: {}", kind.name)))
    };
    rules.kinds.iter().enumerate().filter_map(meaning).collect()
}
