//! All that the page shows of a position.

use serde_json::{Map, Value as Json, json};

use super::desk::{Line, MOST_NEWS};
use super::messages::Refusal;
use super::offers::{self, cell_names};
use super::sitting::Sitting;
use super::table::OptionValue;
use crate::engine::game::Game;
use crate::model::bits::{Cell, CellSet};
use crate::model::position::Piece;
use crate::model::typed::{PlayerId, Rules};
use crate::play::render::board::{self, Marks, Panel};
use crate::play::session::Session;
use crate::play::telling::in_paragraphs;

pub(super) fn of(sitting: &Sitting, line: &Line) -> Json {
    let session = &sitting.session;
    let (game, rules, position) = (session.game(), session.rules(), session.position());
    // The page marks what can be played, since that changes with each pick.
    let marks = Marks { playable: CellSet::EMPTY, ..Marks::of(session) };
    let (panel, pieces) = (board::panel_of(game, position, &marks), pieces(game));
    let cells: Map<String, Json> =
        rules.board.all.iter().map(|cell| (rules.board.name(cell).to_owned(), holding(session, cell).into())).collect();
    let piece = |piece: &Piece| {
        json!({
            "name": piece_name(rules, *piece),
            "kind": rules.kinds[piece.kind].name,
            "icon": board::piece_svg(game, position, *piece),
            "needsKey": piece.owner.unwrap_or(0) == 0 && panel.keys.iter().any(|(kind, _)| *kind == piece.kind),
        })
    };
    let options = rules.options.iter();
    let options =
        options.map(|it| json!({ "name": it.name, "value": OptionValue::from(it.value), "bounds": it.bounds }));
    let (from, to) = marks.last.map(|last| last.cells(rules)).unwrap_or_default();
    json!({
        "title": rules.title,
        "about": rules.about.as_deref().map(in_paragraphs),
        "options": options.collect::<Json>(),
        "hasPieRule": session.has_pie_rule(),
        "svg": board::bare_svg(game, position, &marks),
        "cells": cells,
        "pieces": pieces.iter().map(piece).collect::<Json>(),
        "players": (0..rules.seats).map(|index| player(sitting, &panel, index)).collect::<Json>(),
        "facts": ([&panel.vars[..], &panel.piles[..]].concat()),
        "toMove": sitting.to_move(),
        "isChance": session.is_chance(),
        "standing": sitting.narrator().standing(),
        "news": news(sitting),
        "offers": offers::of(sitting, &pieces),
        "last": { "from": cell_names(rules, from), "to": cell_names(rules, to) },
        "line": line.taken,
        "misfit": line.misfit,
        "position": session.position_text(),
    })
}

fn player(sitting: &Sitting, panel: &Panel, player: PlayerId) -> Json {
    let (game, position) = (sitting.session.game(), sitting.session.position());
    let entries = panel.rows.iter().filter(|(_, entries)| !entries[player].is_empty());
    let facts = entries.map(|(heading, entries)| format!("{heading} {}", entries[player]).trim().to_owned());
    json!({
        "side": game.rules.players[player].name,
        "name": sitting.seating.name(player, &game.rules),
        "seat": sitting.seat(player),
        "colour": board::player_colour(game, player),
        "icon": board::emblem_of(game, position, player).map(|piece| board::piece_svg(game, position, piece)),
        "facts": facts.collect::<Json>(),
    })
}

/// What has happened since a person last moved, their own move included.
fn news(sitting: &Sitting) -> Vec<String> {
    let latest = &sitting.taken[sitting.taken.len().saturating_sub(MOST_NEWS)..];
    let first = latest.iter().rposition(|taken| taken.is_persons).unwrap_or(latest.len().saturating_sub(1));
    let mut news: Vec<String> = latest[first..].iter().map(|taken| taken.news.clone()).collect();
    news.extend(sitting.session.stuck().map(|stuck| Refusal::from(Box::new(stuck)).0));
    news
}

/// Every sort of piece that there can be on the board.
fn pieces(game: &Game) -> Vec<Piece> {
    let of_player = |player| (0..game.rules.kinds.len()).map(move |kind| game.layout.new_piece(player, kind));
    let (owned, shared) = (|piece: &Piece| piece.owner.is_some(), |piece: &Piece| piece.owner.is_none());
    (0..game.rules.seats).flat_map(of_player).filter(owned).chain(of_player(0).filter(shared)).collect()
}

/// As a position names it: `White king`.
fn piece_name(rules: &Rules, piece: Piece) -> String {
    let kind = &rules.kinds[piece.kind].name;
    match piece.owner.map(|owner| &rules.players[owner].name) {
        Some(owner) if rules.kinds.len() == 1 => owner.clone(),
        Some(owner) => format!("{owner} {kind}"),
        None => kind.clone(),
    }
}

/// What stands on a cell, from the top down: `White on 2 Black`.
fn holding(session: &Session, cell: Cell) -> String {
    let run = |(piece, count): (Piece, u64)| match count {
        1 => piece_name(session.rules(), piece),
        _ => format!("{count} {}", piece_name(session.rules(), piece)),
    };
    session.game().layout.pile(session.position(), cell).into_iter().rev().map(run).collect::<Vec<_>>().join(" on ")
}
