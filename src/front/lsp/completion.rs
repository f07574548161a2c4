//! Offers the words that fit where the cursor is. The editor narrows them down by what has been typed.

use gen_lsp_types::{CompletionItem, CompletionItemKind as Kind, CompletionItemTextEdit, Documentation, TextEdit};

use super::abilities::{Abilities, Markup};
use super::names::{Declaration, Names};
use super::{Document, hover, places};
use crate::engine::game::Game;
use crate::language::source;
use crate::language::syntax::{self, Item, Sort, TokenKind, Tokens, habits, words};
use crate::language::text::Span;
use crate::language::wording::{QUOTES, abridged};
use crate::model::resolve::Program;
use crate::model::resolve::builtins::BUILTINS;

const SHAPES: &[&str] = &["grid", "torus", "hex", "hexagon", "triangle", "tracks", "cells"];

/// What can stand at the cursor.
enum Wanted {
    Nothing,
    Keywords(&'static [&'static str]),
    /// With where its name starts, if a quote has been typed.
    Base(Option<usize>),
    Stage,
    Label,
    Cell,
    Value,
}

pub(super) fn at(document: &Document, offset: usize, able: Abilities) -> Vec<CompletionItem> {
    let (before, after) = document.source.text.split_at(offset);
    let wanted = wanted(before);
    // Editors differ in what they take for a word, so each offer says what it replaces.
    let word = Span { start: before.trim_end_matches(syntax::is_name_character).len(), end: offset };
    let (replaced, quote) = match wanted {
        Wanted::Base(Some(start)) => {
            let rest = after.lines().next().and_then(|line| line.find(QUOTES));
            (Span { start, end: offset + rest.unwrap_or(0) }, ["", if rest.is_some() { "" } else { "\"" }])
        }
        Wanted::Base(None) => (word, ["\""; 2]),
        _ => (word, [""; 2]),
    };
    let range = places::range(&document.source, replaced);
    let finish = |item: CompletionItem| CompletionItem {
        text_edit: Some(CompletionItemTextEdit::TextEdit(TextEdit { range, new_text: quote.join(&item.label) })),
        kind: item.kind.map(|kind| able.kind(kind)),
        ..item
    };
    offers(document, offset, wanted, able.documentation).into_iter().map(finish).collect()
}

fn offers(document: &Document, offset: usize, wanted: Wanted, markup: Markup) -> Vec<CompletionItem> {
    let program = Program::load(&document.source);
    let names = Names::new(&program);
    let declared = |fits: &dyn Fn(&Declaration) -> bool| {
        let mut items: Vec<_> =
            names.declarations().filter(|found| fits(found)).map(|found| of_declaration(&names, found)).collect();
        items.sort_by(|one, other| one.label.cmp(&other.label));
        items
    };
    let cells = || {
        // A line that is being typed seldom compiles, but the board is still that of a moment ago.
        let game = Game::compile(&document.source, &[]).ok().or_else(|| document.findings.last_game());
        let name = |game: Game| {
            game.rules.board.all.iter().map(|cell| item(game.rules.board.name(cell), Kind::EnumMember)).collect()
        };
        game.map_or_else(|| declared(&|found| found.sort == Sort::Cell), name)
    };
    match wanted {
        Wanted::Nothing => Vec::new(),
        Wanted::Keywords(keywords) => keywords.iter().map(|keyword| of_keyword(keyword)).collect(),
        Wanted::Base(_) => source::base_names(&document.source).iter().map(|name| item(name, Kind::Module)).collect(),
        Wanted::Stage => declared(&|found| found.sort == Sort::Stage),
        Wanted::Label => [
            declared(&|found| found.sort == Sort::Label && found.level > 0),
            vec![of_keyword("hand"), of_keyword("start")],
        ]
        .concat(),
        Wanted::Cell => cells(),
        Wanted::Value => {
            let mut items = declared(&|found| match found.sort {
                Sort::Local(scope) => scope.holds(Span { start: offset, end: offset }),
                Sort::Cell | Sort::Stage | Sort::Label => false,
                Sort::Option | Sort::Player | Sort::Kind | Sort::Let | Sort::Var => true,
            });
            items.extend(BUILTINS.iter().map(|builtin| CompletionItem {
                detail: Some(builtin.usage.to_owned()),
                documentation: Some(Documentation::MarkupContent(markup.content(&hover::of_builtin(builtin)))),
                ..item(builtin.name, if builtin.usage.contains('(') { Kind::Function } else { Kind::Constant })
            }));
            items.extend([words::RESERVED, words::EFFECTS, words::OTHERS].concat().into_iter().map(of_keyword));
            items.extend(cells());
            let mut seen = foldhash::HashSet::default();
            items.retain(|item| seen.insert(item.label.clone()));
            items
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
    match previous.as_str() {
        "" | ":" => Wanted::Keywords(openers),
        "must" | "chance" => Wanted::Keywords(&["place", "move", "take", "pass", "choose"]),
        "facing" => Wanted::Keywords(&["up", "down", "left", "right"]),
        "continue" => Wanted::Stage,
        "board" if last == start + 1 => Wanted::Keywords(SHAPES),
        "drop" if last == start + 1 => Wanted::Label,
        _ => Wanted::Value,
    }
}

fn item(label: &str, kind: Kind) -> CompletionItem {
    CompletionItem { label: label.to_owned(), kind: Some(kind), ..CompletionItem::default() }
}

fn of_keyword(keyword: &str) -> CompletionItem {
    CompletionItem { detail: habits::example(keyword).map(str::to_owned), ..item(keyword, Kind::Keyword) }
}

fn of_declaration(names: &Names, declaration: &Declaration) -> CompletionItem {
    let kind = match declaration.sort {
        Sort::Option => Kind::Constant,
        Sort::Player | Sort::Kind => Kind::Class,
        Sort::Cell => Kind::EnumMember,
        Sort::Let => Kind::Function,
        Sort::Var | Sort::Local(_) => Kind::Variable,
        Sort::Stage | Sort::Label => Kind::Module,
    };
    let (text, statement) = (&names.program.files[declaration.level].0.text, declaration.mention.statement);
    CompletionItem {
        detail: Some(abridged(&text[statement.start..statement.end])),
        ..item(declaration.mention.name, kind)
    }
}
