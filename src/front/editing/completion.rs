//! Offers the words that fit where the cursor is. The editor narrows them down by what has been typed.

use std::sync::Arc;

use super::explanation;
use super::names::{Declaration, Names};
use crate::engine::game::Game;
use crate::front::glossary;
use crate::language::source;
use crate::language::syntax::{self, Item, Sort, TokenKind, Tokens, words};
use crate::language::text::{Source, Span};
use crate::language::wording::{QUOTES, abridged};
use crate::model::resolve::builtins::BUILTINS;
use crate::model::resolve::{DROPPABLE, Program};

const SHAPES: &[&str] = &["grid", "torus", "hex", "hexagon", "triangle", "tracks", "cells"];

/// The first cannot follow `chance`, or stand in a stage.
const AFTER_MUST: [&str; 7] = ["leave", "place", "move", "take", "pass", "choose", "sow"];

#[derive(Clone)]
pub(crate) struct Offer {
    pub(crate) label: String,
    /// What takes the place of what has been typed.
    pub(crate) insert: String,
    pub(crate) kind: OfferKind,
    /// One line.
    pub(crate) detail: Option<String>,
    /// In Markdown.
    pub(crate) explanation: Option<String>,
}

#[derive(Clone, Copy)]
pub(crate) enum OfferKind {
    Keyword,
    Constant,
    Variable,
    Function,
    PlayerOrKind,
    Cell,
    /// A base, a stage or a label.
    Part,
}

/// What can stand at the cursor.
enum Wanted {
    Nothing,
    Keywords(&'static [&'static str]),
    /// With where its name starts, if a quote has been typed.
    Base(Option<usize>),
    Stage,
    Label,
    Cell,
    Player,
    /// With the keywords that fit only here, and the names that the statement has made so far.
    Value(&'static [&'static str], Vec<String>),
}

/// What an offer would replace, and the offers. `last_game` is the file's game when it last compiled.
pub(crate) fn completions(source: &Arc<Source>, offset: usize, last_game: Option<&Game>) -> (Span, Vec<Offer>) {
    let (before, after) = source.text.split_at(offset);
    let wanted = wanted(before);
    let word = Span { start: before.trim_end_matches(syntax::is_name_character).len(), end: offset };
    let (replaced, quote) = match wanted {
        Wanted::Base(Some(start)) => {
            let rest = after.lines().next().and_then(|line| line.find(QUOTES));
            (Span { start, end: offset + rest.unwrap_or(0) }, ["", if rest.is_some() { "" } else { "\"" }])
        }
        Wanted::Base(None) => (word, ["\""; 2]),
        _ => (word, [""; 2]),
    };
    let quoted = |offer: Offer| Offer { insert: quote.join(&offer.label), ..offer };
    (replaced, offers(source, offset, wanted, last_game).into_iter().map(quoted).collect())
}

fn offers(source: &Arc<Source>, offset: usize, wanted: Wanted, last_game: Option<&Game>) -> Vec<Offer> {
    let program = Program::load(source);
    let names = Names::new(&program);
    let declared = |fits: &dyn Fn(&Declaration) -> bool| {
        let mut found: Vec<_> =
            names.declarations().filter(|found| fits(found)).map(|found| of_declaration(&names, found)).collect();
        found.sort_by(|one, other| one.label.cmp(&other.label));
        found
    };
    let cells = || {
        // A line that is being typed seldom compiles, but the board is still that of a moment ago.
        let game = Game::compile(source, &[]).ok().or_else(|| last_game.cloned());
        let name = |game: Game| {
            game.rules.board.all.iter().map(|cell| offer(game.rules.board.name(cell), OfferKind::Cell)).collect()
        };
        game.map_or_else(|| declared(&|found| found.sort == Sort::Cell), name)
    };
    match wanted {
        Wanted::Nothing => Vec::new(),
        Wanted::Keywords(keywords) => keywords.iter().copied().map(of_keyword).collect(),
        Wanted::Base(_) => source::base_names(source).iter().map(|name| offer(name, OfferKind::Part)).collect(),
        Wanted::Stage => declared(&|found| found.sort == Sort::Stage),
        Wanted::Label => [
            declared(&|found| found.sort == Sort::Label && found.level > 0),
            DROPPABLE.map(|(word, _)| of_keyword(word)).to_vec(),
        ]
        .concat(),
        Wanted::Cell => cells(),
        Wanted::Player => declared(&|found| found.sort == Sort::Player),
        Wanted::Value(keywords, locals) => {
            let mut found = declared(&|found| match found.sort {
                Sort::Local(scope) => scope.holds(Span { start: offset, end: offset }),
                Sort::Cell | Sort::Stage | Sort::Label => false,
                Sort::Option | Sort::Player | Sort::Kind | Sort::Let | Sort::Var => true,
            });
            found.extend(locals.iter().map(|name| offer(name, OfferKind::Variable)));
            found.extend(BUILTINS.iter().map(|builtin| Offer {
                detail: Some(builtin.usage.to_owned()),
                explanation: Some(explanation::of_builtin(builtin)),
                ..offer(
                    builtin.name,
                    if builtin.usage.contains('(') { OfferKind::Function } else { OfferKind::Constant },
                )
            }));
            found.extend(
                [keywords, words::RESERVED, words::EFFECTS, words::OTHERS].concat().into_iter().map(of_keyword),
            );
            found.extend(cells());
            let mut seen = foldhash::HashSet::default();
            found.retain(|offer| seen.insert(offer.label.clone()));
            found
        }
    }
}

/// Looks only at the text before the cursor, without the word that is being typed.
fn wanted(before: &str) -> Wanted {
    // A stand-in for that word shows which statement it would belong to.
    let text = format!("{}_", before.trim_end_matches(syntax::is_name_character));
    let tokens = Tokens::new(&text);
    let Some(last) = tokens.len().checked_sub(1).filter(|&last| tokens.list[last].span.end == text.len()) else {
        return Wanted::Nothing;
    };
    if last > 0 && tokens.is(last - 1, "extends") {
        let name = tokens.written(last).strip_prefix(QUOTES).filter(|name| !name.contains('\n'));
        return Wanted::Base(name.map(|name| text.len() - name.len()));
    }
    if tokens.kind(last) != Some(TokenKind::Word) || before.ends_with(QUOTES) {
        return Wanted::Nothing;
    }
    let (line, openers) = match syntax::outline(&tokens).last() {
        Some(Item::Line(line)) => (line, words::STATEMENTS),
        Some(Item::Block(mut block)) => {
            (block.lines.pop().unwrap_or(block.heading), if block.is_test { words::STEPS } else { words::MOVES })
        }
        None => return Wanted::Nothing,
    };
    let start = line.tokens.start;
    if tokens.is(start, "play") || tokens.is(start, "expect") && tokens.is_any(start + 1, &["legal", "illegal"]) {
        return Wanted::Cell;
    }
    let previous = if last == start { String::new() } else { tokens.spelled(last - 1).to_ascii_lowercase() };
    let is_numbering = last > start + 1 && tokens.is(start, "number");
    let count = |bracket| (start..last).filter(|&index| tokens.is(index, bracket)).count();
    let is_in_brackets = count("[") > count("]");
    // A statement that is half typed has no tree to find these in.
    let is_local = |&index: &usize| tokens.is_any(index - 1, &["for", "as"]) && tokens.is_name(index);
    let locals = (start + 1..last).filter(is_local).map(|index| tokens.written(index).to_owned()).collect();
    match previous.as_str() {
        "" | ":" => Wanted::Keywords(openers),
        "must" if openers == words::STATEMENTS => Wanted::Keywords(&AFTER_MUST),
        "must" | "chance" => Wanted::Keywords(&AFTER_MUST[1..]),
        "may" if last == start + 1 => Wanted::Keywords(&["swap"]),
        "from" if is_numbering => Wanted::Keywords(&words::CORNERS[..2]),
        "top" | "bottom" if is_numbering && tokens.is(last - 2, "from") => Wanted::Keywords(&words::CORNERS[2..]),
        "leave" if last > start + 1 && tokens.is(last - 2, "must") => Wanted::Value(&["highest", "lowest"], locals),
        "for" if tokens.is_any(start, &["shade", "hand"]) && !is_in_brackets => Wanted::Player,
        // A new name.
        "for" | "as" => Wanted::Nothing,
        "facing" => Wanted::Keywords(&["up", "down", "left", "right"]),
        "continue" => Wanted::Stage,
        "board" if last == start + 1 => Wanted::Keywords(SHAPES),
        "drop" if last == start + 1 => Wanted::Label,
        _ => Wanted::Value(&[], locals),
    }
}

fn offer(label: &str, kind: OfferKind) -> Offer {
    Offer { label: label.to_owned(), insert: label.to_owned(), kind, detail: None, explanation: None }
}

fn of_keyword(keyword: &str) -> Offer {
    Offer {
        detail: glossary::about(keyword).next().map(|entry| entry.example.to_owned()),
        explanation: explanation::of_keyword(keyword),
        ..offer(keyword, OfferKind::Keyword)
    }
}

fn of_declaration(names: &Names, declaration: &Declaration) -> Offer {
    let kind = match declaration.sort {
        Sort::Option => OfferKind::Constant,
        Sort::Player | Sort::Kind => OfferKind::PlayerOrKind,
        Sort::Cell => OfferKind::Cell,
        Sort::Let => OfferKind::Function,
        Sort::Var | Sort::Local(_) => OfferKind::Variable,
        Sort::Stage | Sort::Label => OfferKind::Part,
    };
    let (text, statement) = (&names.program.files[declaration.level].0.text, declaration.mention.statement);
    Offer { detail: Some(abridged(&text[statement.start..statement.end])), ..offer(declaration.mention.name, kind) }
}
