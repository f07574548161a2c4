//! Works out the set-up: options, players, kinds, cells' values and hands.

use super::checker::{Availability, Checker, Spent};
use super::lets::VarTable;
use super::lookup::DEFAULT_KIND;
use super::outline::{Item, Sort};
use super::{Checked, Errors, Failed, Program, Setting, board};
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::syntax::tree::{Expr, Name, Named, PlayerDeclaration, StatementKind, Text};
use crate::language::text::Span;
use crate::language::wording::{abridged, nearest};
use crate::model::board::{Board, Facing, Shape};
use crate::model::typed::{GameOption, Kind, KindId, Literal, MOST_KINDS, MOST_PLAYERS, Player, Rules, Type, Value};

const FACINGS: [(&str, Facing); 4] =
    [("up", Facing::Up), ("down", Facing::Down), ("right", Facing::Right), ("left", Facing::Left)];

/// The rules without their move rules and endings. Availability-ins take the place of faulty parts.
#[derive(Default)]
pub(super) struct SetUp {
    pub(super) rules: Rules,
    pub(super) spent: Spent,
    pub(super) uncertain: bool,
}

pub(super) fn set_up(program: &Program, settings: &[Setting], errors: &mut Errors) -> SetUp {
    let outline = &program.outline;
    let mut done =
        SetUp { uncertain: outline.may_have_lost(&["players", "board", "pieces", "shared"]), ..SetUp::default() };
    let text = |sort| match &program.statement(outline.one(sort)?).kind {
        StatementKind::Game { title: text, .. } | StatementKind::About(text) | StatementKind::Picture(text) => {
            Some(text.text.clone())
        }
        _ => None,
    };
    (done.rules.title, done.rules.about, done.rules.picture) =
        (text(Sort::Game).unwrap_or_default(), text(Sort::About), text(Sort::Picture));
    done.rules.options =
        outline.values().into_iter().filter_map(|item| errors.keep(option(program, item)).flatten()).collect();
    for setting in settings {
        errors.keep(apply(setting, &mut done.rules.options, outline.may_have_lost(&["option"])));
    }
    (done.rules.piles, done.rules.may_swap) =
        (outline.one(Sort::Piles).is_some(), outline.one(Sort::MaySwap).is_some());
    done.players(program, errors);
    errors.keep(done.two_can_swap(program));
    done.kinds(program, errors);
    done.board(program, errors);
    for &item in outline.all(Sort::Value) {
        if let Some((amount, Value::Cells(cells))) = errors.keep(done.check(program, item, Checker::cell_values)) {
            cells.iter().for_each(|cell| done.rules.values[cell.index()] = amount);
        }
    }
    for &item in outline.all(Sort::Hand) {
        for (kind, player, count) in errors.keep(done.check(program, item, Checker::hand)).unwrap_or_default() {
            let hand = &mut done.rules.kinds[kind].hands.get_or_insert_with(|| vec![0; MOST_PLAYERS])[player];
            *hand = hand.saturating_add(count);
        }
    }
    if let Some(item) = outline.one(Sort::Picture) {
        errors.keep(done.check(program, item, board::picture));
    }
    done
}

impl SetUp {
    /// Checks one statement against the set-up so far.
    fn check<T>(
        &mut self,
        program: &Program,
        item: Item,
        check: impl for<'a> FnOnce(&mut Checker<'a>, &StatementKind) -> Checked<T>,
    ) -> Checked<T> {
        let mut checker = Checker::new(program, &self.rules, VarTable::default());
        (checker.spent, checker.uncertain) = (self.spent, self.uncertain);
        checker.begin(item.level, Availability::SET_UP);
        let result = check(&mut checker, &program.statement(item).kind);
        self.spent = checker.spent;
        result
    }

    fn required(&mut self, program: &Program, sort: Sort, keyword: &str, example: &str) -> Checked<Item> {
        program.outline.one(sort).ok_or_else(|| {
            if program.outline.may_have_lost(&[keyword]) {
                return Failed(None);
            }
            let location = program
                .outline
                .one(Sort::Game)
                .map_or(program.location(0, Span::default()), |game| program.location_of(game));
            let error = Diagnostic::new(Code::Missing, format!("the game has no `{keyword}` statement")).at(location);
            error.help(format!("add one, such as `{example}`, or build on a game with `extends`")).into()
        })
    }

    fn players(&mut self, program: &Program, errors: &mut Errors) {
        let stand_in = |(name, facing): (&str, Facing)| Player { name: name.to_owned(), facing, symbol: None };
        (self.rules.players, self.rules.seats) = (FACINGS.map(stand_in)[..2].to_vec(), 2);
        let item = self.required(program, Sort::Players, "players", "players X, O");
        match errors
            .keep(item.and_then(|item| self.check(program, item, |checker, statement| checker.players(statement))))
        {
            Some(found) => (self.rules.players, self.rules.seats) = found,
            None => self.uncertain = true,
        }
    }

    fn two_can_swap(&mut self, program: &Program) -> Checked<()> {
        let Some(item) = program.outline.one(Sort::MaySwap).filter(|_| self.rules.seats > 2) else {
            return Ok(());
        };
        self.rules.may_swap = false;
        // It still serves a game that only some settings or variants give more players.
        let is_always_so = program.outline.one(Sort::Players).is_some_and(|players| {
            players.level >= item.level
                && matches!(program.statement(players).kind, StatementKind::Players { seats: None, .. })
        });
        if !is_always_so {
            return Ok(());
        }
        let message = format!("`may swap` is for two players, but this game has {}", self.rules.seats);
        Err(Diagnostic::new(Code::WrongType, message).at(program.location_of(item)).help("remove this line").into())
    }

    fn kinds(&mut self, program: &Program, errors: &mut Errors) {
        for item in [Sort::Pieces, Sort::SharedPieces].into_iter().filter_map(|sort| program.outline.one(sort)) {
            match errors.keep(self.check(program, item, |checker, statement| checker.kinds(statement))) {
                Some(kinds) => self.rules.kinds = kinds,
                None => self.uncertain = true,
            }
        }
        if self.rules.kinds.is_empty() {
            self.rules.kinds.push(Kind {
                name: DEFAULT_KIND.to_owned(),
                symbol: None,
                own_symbols: Vec::new(),
                shared: false,
                worth: 1,
                hands: None,
            });
        }
    }

    fn board(&mut self, program: &Program, errors: &mut Errors) {
        let item = errors.keep(self.required(program, Sort::Board, "board", "board grid(3, 3)"));
        let whole = item.and_then(|item| errors.keep(self.check(program, item, board::whole)));
        self.uncertain |= whole.is_none();
        let board = whole.unwrap_or_else(|| Board::lattice(Shape::Grid, [3, 3, 1], |_| true));
        self.rules.values = (0..board.span())
            .map(|cell| board.name(crate::model::bits::Cell::new(cell)).parse().unwrap_or(0))
            .collect();
        self.rules.board = board;
        if let Some(holes) = item.and_then(|item| errors.keep(self.check(program, item, board::holes))) {
            self.rules.board.cut_out(holes);
        }
    }
}

fn option(program: &Program, item: Item) -> Checked<Option<GameOption>> {
    let StatementKind::Option { name, default, bounds } = &program.statement(item).kind else {
        return Ok(None);
    };
    let location = program.location_of(item);
    let (message, help) = match (*default, *bounds) {
        (Literal::Truth(_), Some(_)) => {
            ("an option that is true or false has no range".to_owned(), "remove the `in` and what follows it")
        }
        (_, Some((low, high))) if low > high => {
            (format!("the range {low}..{high} is empty"), "write the lower bound first")
        }
        (Literal::Number(number), Some((low, high))) if !(low..=high).contains(&number) => (
            format!("the default, {number}, is outside the range {low}..{high}"),
            "change the default, or widen the range",
        ),
        _ => {
            return Ok(Some(GameOption {
                name: name.text.clone(),
                default: *default,
                value: *default,
                bounds: *bounds,
                location,
            }));
        }
    };
    Err(Diagnostic::new(Code::BadOption, message).at(location).help(help).into())
}

fn apply(setting: &Setting, options: &mut [GameOption], may_be_lost: bool) -> Checked<()> {
    let refuse = |message: String| Diagnostic {
        location: setting.location.clone(),
        ..Diagnostic::new(Code::BadOption, message)
    };
    let name = abridged(&setting.name);
    let Some(option) = options.iter_mut().find(|option| option.name == setting.name) else {
        let names: Vec<&str> = options.iter().map(|option| option.name.as_str()).collect();
        let help = match nearest(&setting.name, names.iter().copied()) {
            _ if may_be_lost => return Err(Failed(None)),
            Some(meant) => format!("did you mean `{meant}`?"),
            None if names.is_empty() => "it has no options".to_owned(),
            None => format!("its options are {}", abridged(&names.join(", "))),
        };
        return Err(refuse(format!("the game has no option `{name}`")).help(help).into());
    };
    let allowed = match (option.default, option.bounds, setting.value) {
        (Literal::Truth(_), _, Literal::Number(_)) => "true or false".to_owned(),
        (Literal::Number(_), None, Literal::Truth(_)) => "a whole number".to_owned(),
        (_, Some((low, high)), value) if !matches!(value, Literal::Number(number) if (low..=high).contains(&number)) => {
            format!("a number from {low} to {high}")
        }
        _ => {
            option.value = setting.value;
            return Ok(());
        }
    };
    let error = refuse(format!("`{name}` cannot be {}", setting.value)).help(format!("it is {allowed}"));
    Err(if error.location.is_some() {
        error.also(option.location.clone(), "declared here")
    } else {
        error.at(option.location.clone())
    }
    .into())
}

impl Checker<'_> {
    fn players(&mut self, statement: &StatementKind) -> Checked<(Vec<Player>, usize)> {
        let StatementKind::Players { seats, players: declared } = statement else {
            return Err(Failed(None));
        };
        if let Some(extra) = declared.get(MOST_PLAYERS) {
            let error =
                self.error(Code::Limit, extra.name.span, format!("this passes the limit of {MOST_PLAYERS} players"));
            return Err(error.help("leave out this player and those that follow").into());
        }
        if let [only] = &declared[..] {
            let error = self.error(
                Code::Limit,
                only.name.span,
                format!("a game has from 2 to {MOST_PLAYERS} players, but this has one"),
            );
            return Err(error.help("name another after a comma").into());
        }
        let players =
            declared.iter().zip(FACINGS.iter().cycle()).map(|(player, (_, usual))| self.player(player, *usual));
        let players = players.collect::<Checked<Vec<_>>>()?;
        let Some(written) = seats else {
            return Ok((players, declared.len()));
        };
        match self.known_number(written, "the number of seats")? {
            seats if (2..=declared.len() as i64).contains(&seats) => Ok((players, seats as usize)),
            seats => {
                let message = format!(
                    "`{}` is {seats}, but there are seats for 2 to {} players",
                    self.quote(written.span),
                    declared.len()
                );
                Err(self
                    .error(Code::BadOption, written.span, message)
                    .help("narrow the option's range, or name more players")
                    .into())
            }
        }
    }

    fn player(&self, declared: &PlayerDeclaration, usual: Facing) -> Checked<Player> {
        let (name, symbol) = (declared.name.text.clone(), declared.symbol.as_ref().map(|symbol| symbol.text.clone()));
        let Some(written) = &declared.facing else {
            return Ok(Player { name, facing: usual, symbol });
        };
        if let Some((_, facing)) = FACINGS.iter().find(|(way, _)| way.eq_ignore_ascii_case(&written.text)) {
            return Ok(Player { name, facing: *facing, symbol });
        }
        let error =
            self.error(Code::UnknownName, written.span, format!("a player cannot face `{}`", abridged(&written.text)));
        let help = "write `up`, `down`, `left` or `right`".to_owned();
        Err(self.suggest(error, &written.text, &FACINGS.map(|(way, _)| way), help).into())
    }

    /// The kinds so far, and then those of this statement.
    fn kinds(&mut self, statement: &StatementKind) -> Checked<Vec<Kind>> {
        let StatementKind::Pieces { shared, kinds: declared } = statement else {
            return Err(Failed(None));
        };
        let mut kinds = self.rules.kinds.clone();
        for declared in declared {
            for name in self.names_in(&declared.named, MOST_KINDS - kinds.len(), "64 kinds")? {
                if let Some(other) = kinds.iter().find(|kind| kind.name.to_lowercase() == name.text.to_lowercase()) {
                    return Err(self.alike("kinds", &name, &other.name));
                }
                let (symbol, own_symbols) = self.symbols(&declared.symbols, *shared)?;
                kinds.push(Kind {
                    worth: name.text.parse().unwrap_or(1),
                    name: name.text,
                    symbol,
                    own_symbols,
                    shared: *shared,
                    hands: None,
                });
            }
        }
        Ok(kinds)
    }

    /// A kind's one symbol, or its symbol for each player.
    fn symbols(&self, written: &[Text], shared: bool) -> Checked<(Option<String>, Vec<String>)> {
        let mut symbols: Vec<String> = written.iter().map(|symbol| symbol.text.clone()).collect();
        let players = self.rules.players.len();
        let is_variants_doing =
            self.program.outline.one(Sort::Players).is_some_and(|item| item.level < self.scope.level);
        let message = match symbols.len() {
            0 | 1 => return Ok((symbols.pop(), symbols)),
            _ if shared => "a shared piece has no owner, so it has one symbol".to_owned(),
            count if count == players => return Ok((None, symbols)),
            _ if is_variants_doing || self.uncertain => return Ok((None, Vec::new())),
            count => format!("this kind has {count} symbols, but there are {players} players"),
        };
        let help = "give one symbol, or for a kind that players own one for each: `pieces king \"♔\" \"♚\"`";
        Err(self.error(Code::WrongType, written[1].span, message).help(help).into())
    }

    pub(super) fn alike(&self, sort: &str, name: &Name, other: &str) -> Failed {
        let message = match name.text == other {
            true => format!("two {sort} are called `{}`", abridged(other)),
            false => {
                format!("the {sort} `{}` and `{}` differ only in letter case", abridged(other), abridged(&name.text))
            }
        };
        self.error(Code::Duplicate, name.span, message).help("rename or remove one of them").into()
    }

    /// One name, or the numerals of a range; `limit` names what more than `room` of them would pass.
    pub(super) fn names_in(&mut self, named: &Named, room: usize, limit: &str) -> Checked<Vec<Name>> {
        let (names, span): (Vec<Name>, Span) = match named {
            Named::One(name) => (vec![name.clone()], name.span),
            Named::Range(first, last) => {
                let span = first.span.through(last.span);
                (
                    self.numerals(first, last)?
                        .take(room + 1)
                        .map(|number| Name { text: number.to_string(), span })
                        .collect(),
                    span,
                )
            }
        };
        if names.len() > room {
            return Err(self
                .error(Code::Limit, span, format!("this passes the limit of {limit}"))
                .help("use fewer")
                .into());
        }
        Ok(names)
    }

    pub(super) fn numerals(&mut self, first: &Expr, last: &Expr) -> Checked<std::ops::RangeInclusive<i64>> {
        let numbers = self.known_number(first, "a range of names")?..=self.known_number(last, "a range of names")?;
        if numbers.is_empty() || *numbers.start() < 0 {
            let message = format!("the range {}..{} gives no names", numbers.start(), numbers.end());
            let help = "write the lower number first, and start at 0 or above";
            return Err(self.error(Code::WrongType, first.span.through(last.span), message).help(help).into());
        }
        Ok(numbers)
    }

    fn cell_values(checker: &mut Checker, statement: &StatementKind) -> Checked<(i64, Value)> {
        let StatementKind::Value { amount, cells } = statement else {
            return Err(Failed(None));
        };
        Ok((
            checker.known_number(amount, "a cell's value")?,
            checker.known_value(cells, Type::Cells, "the cells that have a value")?,
        ))
    }

    /// How many of which kind go to whom. Players who get none are listed too, as the kind is now limited.
    fn hand(checker: &mut Checker, statement: &StatementKind) -> Checked<Vec<(KindId, usize, i64)>> {
        let StatementKind::Hand { count: written, kinds: named, player } = statement else {
            return Err(Failed(None));
        };
        let count = checker.expect(written, Type::Number)?;
        checker.require_fixed(count, written.span, "the size of a hand")?;
        let mut kinds = Vec::new();
        for named in named {
            for name in checker.names_in(named, MOST_KINDS, "64 kinds")? {
                kinds.push(checker.known_member(&name, Type::Kind)?);
            }
        }
        if named.is_empty() {
            kinds.extend(0..checker.rules.kinds.len());
        }
        let player = player.as_ref().map(|name| checker.known_member(name, Type::Player)).transpose()?;
        let mut given = Vec::new();
        for me in (0..checker.rules.players.len()).filter(|me| player.is_none_or(|player| player == *me)) {
            let count = checker.value_for(count, me, written.span)?.as_number().unwrap_or_default();
            if count < 0 {
                let error = checker.error(Code::WrongType, written.span, format!("a hand cannot hold {count} pieces"));
                return Err(error.help("give 0 or more").into());
            }
            given.extend(kinds.iter().map(|kind| (*kind, me, count)));
        }
        Ok(given)
    }

    /// The index of the one player or kind that a name stands for.
    pub(super) fn known_member(&mut self, name: &Name, wanted: Type) -> Checked<usize> {
        let term = match wanted {
            Type::Kind if !self.knows(&name.text) => self.kind_named(&name.text, name.span)?,
            _ => self.player_or_kind(name)?,
        };
        let term = self.coerce(term, wanted, name.span)?;
        self.constant(term).and_then(Value::as_number).map(|index| index as usize).ok_or_else(|| {
            let message = format!("`{}` is not always the same here", abridged(&name.text));
            self.error(Code::WrongType, name.span, message).help("name one, or leave it out to mean each player").into()
        })
    }
}
