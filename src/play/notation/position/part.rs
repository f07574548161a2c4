//! Reads one part of a position.

use super::diagram;
use crate::language::wording::{abridged, listed, nearest};
use crate::model::bits::{Cell, CellSet};
use crate::model::position::{Move, Outcome, Piece};
use crate::model::typed::{KindId, PlayerId, Rules, Type, Value};
use crate::play::notation::meaning::extent;
use crate::play::notation::words::{fold, tidied};

const KEYWORDS: [&str; 7] = ["turn", "hand", "stage", "last", "moves", "out", "result"];
/// How many names a message lists.
const MOST_LISTED: usize = 12;

#[derive(Clone, Debug)]
pub(super) enum Part {
    /// In the order in which they are put down, each with how many.
    Pieces(Vec<(Cell, Piece, u64)>),
    Clear(CellSet),
    Turn(PlayerId),
    Hand(PlayerId, KindId, u64),
    Var(usize, PlayerId, Value),
    Stage(usize),
    Last(CellSet),
    Moves(i64),
    Out(Vec<PlayerId>),
    Result(Option<Outcome>),
}

/// What is wrong with a part.
pub(super) struct Flaw {
    pub(super) reason: String,
    pub(super) help: Option<String>,
}

impl Flaw {
    pub(super) fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), help: None }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl Part {
    pub(super) fn read(rules: &Rules, typed: &str) -> Result<Self, Flaw> {
        let (names, text) = (Names(rules), tidied(typed));
        let text = text.trim().trim_matches(['"', '\'', '`']).trim();
        let (first, rest) = text.split_at(text.find([' ', ':', '=', '(']).unwrap_or(text.len()));
        let keyword = KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(first));
        let argument = rest.trim_start_matches([' ', ':', '=']);
        let is_assigned = |(name, _): &(&str, &str)| name.trim() == first || rest.trim_start().starts_with('(');
        match (text.split_once(':'), text.split_once('=').filter(is_assigned), keyword) {
            (Some((label, cells)), ..) if names.piece(label).is_ok() => names.pieces(names.piece(label)?, cells),
            (_, Some((name, value)), _) if names.var(first).is_ok() => names.assignment(name, value),
            (.., Some(keyword)) => names.after_keyword(keyword, argument),
            _ if text.contains('/') => diagram::read(rules, text).map(Self::Pieces),
            (Some((label, cells)), ..) => names.pieces(names.piece(label)?, cells),
            (_, Some((name, value)), _) => names.assignment(name, value),
            _ if rules.board.height == 1 => diagram::read(rules, text).map(Self::Pieces),
            _ => Err(names.no_part(first, text)),
        }
    }

    /// A part as `setup` takes it; `None` for `clear` alone.
    pub(super) fn read_change(rules: &Rules, typed: &str) -> Result<Option<Self>, Flaw> {
        let (names, text) = (Names(rules), tidied(typed));
        let (first, rest) = text.split_once(' ').unwrap_or((&text, ""));
        match Self::read(rules, typed).ok().or_else(|| names.unlabelled_pieces(&text)?.ok()) {
            Some(part) => Ok(Some(part)),
            None if ["clear", "empty", "remove"].contains(&fold(first.trim_end_matches(':')).as_str()) => {
                (!rest.trim().is_empty()).then(|| names.cells(rest).map(Self::Clear)).transpose()
            }
            None => names.unlabelled_pieces(&text).unwrap_or_else(|| Self::read(rules, typed)).map(Some),
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', ',', '+', '{', '}', '[', ']', '(', ')']).filter(|word| !word.is_empty())
}

/// The index of a name. An exact spelling wins over another letter case.
fn find<'a>(word: &str, what: &str, names: impl Iterator<Item = &'a str>) -> Result<usize, Flaw> {
    let (word, names) = (word.trim(), names.collect::<Vec<_>>());
    let alike: Vec<usize> = (0..names.len()).filter(|at| !word.is_empty() && fold(names[*at]) == fold(word)).collect();
    let reason = match (alike.iter().find(|at| names[**at] == word), &alike[..]) {
        (Some(found), _) | (None, [found]) => return Ok(*found),
        _ if word.is_empty() => format!("it names no {what}"),
        (None, []) => format!("there is no {what} `{}`", abridged(word)),
        (None, _) => format!("`{}` could be more than one {what}", abridged(word)),
    };
    let known: Vec<String> = names.iter().filter(|name| !name.is_empty()).map(|name| abridged(name)).collect();
    Err(Flaw::new(reason).help(match nearest(word, names.iter().copied()).filter(|_| word.len() > 2) {
        Some(near) => format!("did you mean `{}`?", abridged(near)),
        None => format!("this game has {}", listed(&known, MOST_LISTED)),
    }))
}

fn number(text: &str) -> Result<i64, Flaw> {
    let number = text.replace(' ', "").parse();
    number.map_err(|_| Flaw::new(format!("`{}` is not a whole number", abridged(text))))
}

fn count(text: &str) -> Result<i64, Flaw> {
    let in_range = Some(number(text)?).filter(|count| (0..=Move::LARGEST_NUMBER).contains(count));
    in_range.ok_or_else(|| Flaw::new("the number must be from 0 to 1,000,000,000,000"))
}

/// Looks up what a part names.
struct Names<'a>(&'a Rules);

impl Names<'_> {
    fn player(&self, word: &str) -> Result<PlayerId, Flaw> {
        find(word, "player", self.0.players[..self.0.seats].iter().map(|player| player.name.as_str()))
    }

    fn kind(&self, word: &str) -> Result<KindId, Flaw> {
        find(word, "kind of piece", self.0.kinds.iter().map(|kind| kind.name.as_str()))
    }

    fn var(&self, word: &str) -> Result<usize, Flaw> {
        find(word, "var", self.0.vars.iter().map(|var| var.name.as_str()))
    }

    fn first_player(&self) -> String {
        abridged(&self.0.players[0].name)
    }

    fn cell(&self, word: &str) -> Result<Cell, Flaw> {
        let (board, name) = (&self.0.board, fold(word));
        let is_named = |cell: &Cell| fold(board.name(*cell)) == name;
        let named = board.find(&name).filter(is_named).or_else(|| (board.all | board.holes).iter().find(is_named));
        let numbered = || self.0.numbered.get(name.parse::<usize>().ok()?.checked_sub(1)?)?.single();
        match named.or_else(numbered) {
            Some(cell) if board.all.contains(cell) => Ok(cell),
            Some(_) => Err(Flaw::new(format!("{} is a hole in the board", abridged(word)))),
            None => Err(Flaw::new(format!("there is no cell `{}`{}", abridged(word), extent(self.0)))),
        }
    }

    fn cells(&self, text: &str) -> Result<CellSet, Flaw> {
        words(text).map(|word| self.cell(word)).collect()
    }

    /// `X`, `White king` or `wall`.
    fn piece(&self, label: &str) -> Result<Piece, Flaw> {
        let kinds = &self.0.kinds;
        let owned = |owner, kind: KindId| match kinds[kind].shared {
            true => Err(Flaw::new(format!("`{}` is shared, and belongs to no player", abridged(&kinds[kind].name)))),
            false => Ok(Piece { owner: Some(owner), kind }),
        };
        match words(label).collect::<Vec<_>>()[..] {
            [player, kind] => owned(self.player(player)?, self.kind(kind)?),
            [word] => match (self.player(word), self.kind(word)) {
                (player, Ok(kind)) if kinds[kind].shared && (player.is_err() || kinds[kind].name == word) => {
                    Ok(Piece { owner: None, kind })
                }
                (Ok(player), _) => owned(player, kinds.iter().position(|kind| !kind.shared).unwrap_or(0)),
                (_, Ok(_)) => Err(Flaw::new(format!("it does not say whose `{}` it is", abridged(word)))
                    .help(format!("name the player first: `{} {}: …`", self.first_player(), abridged(word)))),
                (Err(flaw), Err(_)) if kinds.iter().all(|kind| !kind.shared) => Err(flaw),
                (Err(_), Err(flaw)) => {
                    Err(Flaw { reason: format!("there is no player or shared kind `{}`", abridged(word)), ..flaw })
                }
            },
            _ => Err(Flaw::new("a player, a player and a kind, or a shared kind must stand before the `:`")
                .help("put a `;` between two parts")),
        }
    }

    fn pieces(&self, piece: Piece, cells: &str) -> Result<Part, Flaw> {
        if cells.contains(':') {
            return Err(Flaw::new("it has a second `:`").help("put a `;` between two parts"));
        }
        let closed_up = cells.split(['*', '×']).map(str::trim).collect::<Vec<_>>().join("*");
        let run = |word: &str| {
            let (times, cell) = word.split_once('*').unwrap_or(("1", word));
            let times = Some(count(times)?).filter(|times| *times > 0).ok_or_else(|| Flaw::new("a count starts at 1"));
            Ok((self.cell(cell)?, piece, times? as u64))
        };
        words(&closed_up).map(run).collect::<Result<_, _>>().map(Part::Pieces)
    }

    /// `X b2`, or `White king on e1`.
    fn unlabelled_pieces(&self, text: &str) -> Option<Result<Part, Flaw>> {
        let words: Vec<&str> = text.split_whitespace().filter(|word| !word.eq_ignore_ascii_case("on")).collect();
        let labelled = |length: usize| Some((self.piece(&words.get(..length)?.join(" ")).ok()?, length));
        let has_cells = |(_, length): &(Piece, usize)| *length < words.len() && !text.contains(':');
        let (piece, length) = labelled(2).filter(has_cells).or_else(|| labelled(1).filter(has_cells))?;
        Some(self.pieces(piece, &words[length..].join(" ")))
    }

    fn assignment(&self, left: &str, value: &str) -> Result<Part, Flaw> {
        let (name, owner) = left.split_once('(').map_or((left, None), |(name, owner)| (name, Some(owner)));
        let index = self.var(name)?;
        let (var, name) = (&self.0.vars[index], abridged(name));
        let player = match (var.each, owner) {
            (true, Some(owner)) => self.player(owner.trim_end_matches([')', ' ']))?,
            (false, None) => 0,
            (true, None) => {
                let help = format!("say whose it is: `{name}({}) = …`", self.first_player());
                return Err(Flaw::new(format!("each player has their own `{name}`")).help(help));
            }
            (false, Some(_)) => return Err(Flaw::new(format!("there is one `{name}` for all the players"))),
        };
        let value = match var.ty {
            Type::Number => Value::Number(number(value)?),
            Type::Truth => Value::Truth(find(value, "truth value", ["false", "true"].into_iter())? == 1),
            Type::Player => Value::Player(find(value, "player", self.0.players.iter().map(|player| &*player.name))?),
            Type::Kind => Value::Kind(self.kind(value)?),
            Type::Cells | Type::Family | Type::Directions => Value::Cells(self.cells(value)?),
        };
        Ok(Part::Var(index, player, value))
    }

    fn after_keyword(&self, keyword: &str, argument: &str) -> Result<Part, Flaw> {
        Ok(match keyword {
            "turn" => Part::Turn(self.player(argument)?),
            "hand" => self.hand(argument)?,
            "stage" => Part::Stage(find(argument, "stage", self.0.stages.iter().map(|stage| stage.name.as_str()))?),
            "last" => match self.cells(argument)? {
                cells if cells.len() > 1 && !self.0.set_targets => {
                    return Err(Flaw::new("no move of this game lands on several cells"));
                }
                cells => Part::Last(cells),
            },
            "moves" => Part::Moves(count(argument)?),
            "out" if words(argument).next().is_none() => return Err(Flaw::new("it names no player")),
            "out" => Part::Out(words(argument).map(|word| self.player(word)).collect::<Result<_, _>>()?),
            _ => Part::Result(match words(argument).collect::<Vec<_>>()[..] {
                [word] if fold(word) == "none" => None,
                [word] if fold(word) == "draw" => Some(Outcome::Draw),
                [winner, word] if fold(word) == "wins" => Some(Outcome::Win(self.player(winner)?)),
                _ => {
                    let help = format!("write `result {} wins`, `result draw` or `result none`", self.first_player());
                    return Err(Flaw::new("that is no result").help(help));
                }
            }),
        })
    }

    fn hand(&self, argument: &str) -> Result<Part, Flaw> {
        let limited: Vec<KindId> = (0..self.0.kinds.len()).filter(|kind| self.0.kinds[*kind].hands.is_some()).collect();
        let example = |kind: KindId| {
            let kind =
                if limited.len() > 1 { format!(" {}", abridged(&self.0.kinds[kind].name)) } else { String::new() };
            format!("write it as in `hand {}{kind} = 1`", self.first_player())
        };
        let first = *limited.first().ok_or_else(|| Flaw::new("the pieces of this game never run out"))?;
        let misshapen = |reason: &str| Flaw::new(reason).help(example(first));
        let (holder, number) = argument.split_once('=').ok_or_else(|| misshapen("it has no `=`"))?;
        let (player, kind) = match words(holder).collect::<Vec<_>>()[..] {
            [player] if limited.len() == 1 => (self.player(player)?, first),
            [_] => return Err(misshapen("several kinds are limited, so it must name a player and a kind")),
            [player, kind] => (self.player(player)?, self.kind(kind)?),
            _ => return Err(misshapen("it must name one player")),
        };
        if !limited.contains(&kind) {
            return Err(Flaw::new(format!("`{}` never runs out", abridged(&self.0.kinds[kind].name))));
        }
        Ok(Part::Hand(player, kind, count(number)? as u64))
    }

    fn no_part(&self, first: &str, text: &str) -> Flaw {
        let player = self.first_player();
        let help = match (self.unlabelled_pieces(text), nearest(first, KEYWORDS)) {
            (Some(Ok(pieces)), _) => format!("pieces take a colon: `{}`", abridged(&pieces.written(self.0))),
            (_, Some(keyword)) => format!("did you mean `{keyword}`?"),
            _ => format!("write pieces as `{player}: CELLS` or as rows with `/` between them, and `turn {player}`"),
        };
        Flaw::new("it is neither pieces nor any other part").help(help)
    }
}
