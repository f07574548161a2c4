//! `tittat show`: a position as text, as JSON or as a picture.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::args::{Common, PositionArgs};
use super::lab::picture;
use super::{Exit, Failure, output};
use crate::front::repl::view::View;
use crate::language::source;
use crate::model::position::{Outcome, Piece};
use crate::play::notation;
use crate::play::render::board;
use crate::play::session::Session;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tittat show tic-tac-toe --moves \"b2 a1 c3\"
  tittat show tic-tac-toe --position \"X.O/.X./3; turn O\"
  tittat show hex --set size=7 --moves d4 --svg hex.svg
  tittat show tic-tac-toe --moves b2 --svg values.svg --values --no-marks --caption \"Where should O go?\"")]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Also write a picture of the position to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    dress: picture::Dress,
    /// Draw the bare cells, without the rule file's own picture of them
    #[arg(long)]
    no_picture: bool,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let (session, mut seating) = args.position.open_game(&args.position.game.set.settings)?;
    let session = args.position.start.apply(session)?;
    seating.follow(&session);
    let view = View::new(&session, &seating).hiding_picture(args.no_picture);
    if let Some(path) = &args.svg {
        write_picture(&view, &args.dress, path, common)?;
    }
    if !common.json {
        let news = view.latest_move().map(|news| news + "\n").unwrap_or_default();
        output::println(format!("{}\n{news}\n{}", view.title(), view.position()));
        if !session.legal().is_empty() {
            output::println(view.legal_moves_in_brief());
        }
    }
    if let Some(stuck) = session.stuck() {
        return Err(stuck.into());
    }
    if common.json {
        output::print_json(&as_json(&session));
    }
    Ok(Exit::Done)
}

fn write_picture(view: &View, dress: &picture::Dress, path: &Path, common: &Common) -> Result<(), Failure> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tat")) {
        let message = format!("`{}` is the name of a rule file, not of a picture", path.display());
        return Err(Failure::usage(message, "give `--svg` a name that ends in `.svg`"));
    }
    let picture = board::svg(view.session.game(), view.session.position(), &dress.marks(view, common)?);
    Ok(source::write_text(path, &picture)?)
}

fn as_json(session: &Session) -> Value {
    let (rules, layout, position) = (session.rules(), &session.game().layout, session.position());
    let name = |player: usize| rules.players[player].name.clone();
    let cells = rules.board.all.iter().filter_map(|cell| {
        let piece = layout.piece(position, cell)?;
        let kind = |piece: Piece| &rules.kinds[piece.kind].name;
        let run = |(piece, count): (Piece, u64)| json!({ "owner": piece.owner.map(name), "kind": kind(piece), "count": count });
        let pile = rules.piles.then(|| layout.pile(position, cell).into_iter().map(run).collect::<Vec<_>>());
        let piece = json!({ "owner": piece.owner.map(name), "kind": kind(piece), "pile": pile });
        Some((rules.board.name(cell).to_owned(), piece))
    });
    let scores = rules.score.map(|score| {
        let entry = |player| (name(player), json!(layout.var(position, score, player).as_number()));
        (0..rules.seats).map(entry).collect::<Map<_, _>>()
    });
    let history = session.written_moves().into_iter().zip(session.turns());
    let history =
        history.map(|(made, turn)| json!({ "move": made, "player": name(turn.player), "choices": turn.choices }));
    json!({
        "to_move": session.to_move().map(name),
        "chance": session.is_chance(),
        "legal": notation::in_order(rules, session.legal()),
        "over": session.outcome().is_some(),
        "winner": session.outcome().and_then(Outcome::winner).map(name),
        "cells": cells.collect::<Map<_, _>>(),
        "scores": scores,
        "history": history.collect::<Vec<_>>(),
        "position": session.position_text(),
    })
}
