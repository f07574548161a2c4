//! One line of a drawing as words, numbers, texts and signs, each of which knows where it stands.

use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::text::{Location, Span};
use crate::language::wording::{QUOTES, abridged, nearest, straightened};

/// No coordinate, size or radius is larger.
const FARTHEST: f64 = 100.0;
const LONGEST_TEXT: usize = 60;

pub(super) type Read<T> = Result<T, Box<Diagnostic>>;

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    /// As written, a text with its quotes. Empty at the end of the line.
    pub(super) text: &'a str,
    pub(super) span: Span,
}

impl Token<'_> {
    pub(super) fn is(self, word: &str) -> bool {
        self.text.chars().map(|letter| straightened(letter).to_ascii_lowercase()).eq(word.chars())
    }

    pub(super) fn is_word(self) -> bool {
        self.text.starts_with(is_wordy)
    }
}

pub(super) struct Line<'a> {
    whole: &'a Location,
    /// The last one is the end of the line.
    tokens: Vec<Token<'a>>,
    at: usize,
    /// A right line of the sort that is being read, for help.
    pub(super) example: &'static str,
}

/// The lines that are not blank. One that ends in a comma or a dash goes on in the next.
pub(super) fn lines(whole: &Location) -> Vec<Line<'_>> {
    let marks = if whole.text().chars().take(3).filter(|mark| QUOTES.contains(mark)).count() == 3 { 3 } else { 1 };
    let mut inside = whole.text();
    let mut start = whole.span.start;
    for _ in 0..marks {
        let opened = inside.strip_prefix(QUOTES).unwrap_or(inside);
        start += inside.len() - opened.len();
        inside = opened.strip_suffix(QUOTES).unwrap_or(opened);
    }
    let mut lines: Vec<Vec<Token>> = Vec::new();
    for text in inside.split('\n') {
        let tokens = split(text, start);
        match lines.last_mut().filter(|line| line.last().is_some_and(|last| last.is(",") || last.is("-"))) {
            Some(unfinished) => unfinished.extend(tokens),
            None => lines.push(tokens),
        }
        start += text.len() + 1;
    }
    let ended = |mut tokens: Vec<_>| {
        let Token { span: Span { end, .. }, .. } = *tokens.last()?;
        tokens.push(Token { text: "", span: Span { start: end, end } });
        Some(Line { whole, tokens, at: 0, example: "" })
    };
    lines.into_iter().filter_map(ended).collect()
}

fn is_wordy(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn split(line: &str, start: usize) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = line.trim_start();
    while let Some(first) = rest.chars().next().filter(|first| *first != '#') {
        let word = |text: &str| text.find(|letter| !is_wordy(letter)).unwrap_or(text.len());
        let length = if QUOTES.contains(&first) {
            rest.match_indices(QUOTES).nth(1).map_or(rest.len(), |(at, mark)| at + mark.len())
        } else if rest.starts_with("..") {
            2
        } else if is_wordy(first) || first == '.' {
            let fraction = rest[word(rest)..].strip_prefix('.').filter(|after| !after.starts_with('.'));
            word(rest) + fraction.map_or(0, |digits| 1 + word(digits))
        } else {
            first.len_utf8()
        };
        let start = start + line.len() - rest.len();
        tokens.push(Token { text: &rest[..length], span: Span { start, end: start + length } });
        rest = rest[length..].trim_start();
    }
    tokens
}

impl<'a> Line<'a> {
    pub(super) fn peek(&self) -> Token<'a> {
        self.tokens[self.at]
    }

    pub(super) fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        token
    }

    pub(super) fn is_over(&self) -> bool {
        self.peek().text.is_empty()
    }

    pub(super) fn has(&self, sign: &str) -> bool {
        self.tokens.iter().any(|token| token.is(sign))
    }

    /// From the start of a token to the end of the last that was read.
    pub(super) fn since(&self, first: Token) -> Span {
        first.span.through(self.tokens[self.at.saturating_sub(1)].span)
    }

    pub(super) fn span(&self) -> Span {
        self.tokens[0].span.through(self.tokens[self.tokens.len() - 1].span)
    }

    pub(super) fn accept(&mut self, word: &str) -> bool {
        let fits = self.peek().is(word);
        self.at += usize::from(fits);
        fits
    }

    pub(super) fn expect(&mut self, word: &'static str) -> Read<()> {
        self.one_of(&[word]).map(|_| ())
    }

    pub(super) fn one_of(&mut self, words: &[&'static str]) -> Read<&'static str> {
        if let Some(word) = words.iter().find(|word| self.accept(word)) {
            return Ok(word);
        }
        let quoted: Vec<String> = words.iter().map(|word| format!("`{word}`")).collect();
        let wanted = match &quoted[..] {
            [first @ .., last] if !first.is_empty() => format!("{} or {last}", first.join(", ")),
            _ => quoted.concat(),
        };
        Err(self.suggesting(*self.expected(&wanted), self.peek(), words.iter().copied()))
    }

    /// One or more, with a sign between them.
    pub(super) fn list<T>(&mut self, sign: &str, mut item: impl FnMut(&mut Self) -> Read<T>) -> Read<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.accept(sign) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub(super) fn word(&mut self, wanted: &str) -> Read<Token<'a>> {
        if self.peek().is_word() { Ok(self.advance()) } else { Err(self.expected(wanted)) }
    }

    /// A number from `least` to `most`. `what` names it in an error.
    pub(super) fn number_in(&mut self, what: &str, least: f64, most: f64) -> Read<f64> {
        let first = self.peek();
        let sign = if self.accept("-") { -1.0 } else { 1.0 };
        let digits = Some(self.peek().text).filter(|text| text.bytes().all(|it| it.is_ascii_digit() || it == b'.'));
        let number = sign * digits.and_then(|digits| digits.parse::<f64>().ok()).ok_or_else(|| self.expected(what))?;
        self.advance();
        if !(least..=most).contains(&number) {
            let error = self.error(Code::Limit, self.since(first), format!("{what} must be from {least} to {most}"));
            return Err(error.help("lengths are in cells, so a piece is about 1 across; angles are in degrees").into());
        }
        Ok(number)
    }

    pub(super) fn coordinate(&mut self) -> Read<f64> {
        self.number_in("a coordinate", -FARTHEST, FARTHEST)
    }

    pub(super) fn length(&mut self, what: &str, least: f64) -> Read<f64> {
        self.number_in(what, least, FARTHEST)
    }

    pub(super) fn angle(&mut self) -> Read<f64> {
        self.number_in("an angle", -360.0, 360.0)
    }

    pub(super) fn text(&mut self) -> Read<String> {
        let opened = self.peek().text.strip_prefix(QUOTES).ok_or_else(|| self.expected("a text in quotes"))?;
        let span = self.advance().span;
        let Some(text) = opened.strip_suffix(QUOTES) else {
            return Err(self.error(Code::Syntax, span, "this text is never closed").help("end it with `\"`").into());
        };
        if text.chars().count() > LONGEST_TEXT {
            let message = format!("a text in a drawing may have at most {LONGEST_TEXT} characters");
            return Err(self.error(Code::Limit, span, message).help("write it as several labels").into());
        }
        Ok(text.to_owned())
    }

    pub(super) fn locate(&self, span: Span) -> Location {
        Location::new(&self.whole.source, span)
    }

    pub(super) fn error(&self, code: Code, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(code, message).at(self.locate(span)).help(format!("write it like `{}`", self.example))
    }

    pub(super) fn expected(&self, wanted: &str) -> Box<Diagnostic> {
        let found = match self.peek().text {
            "" => "the end of the line".to_owned(),
            text => format!("`{}`", abridged(text)),
        };
        self.error(Code::Syntax, self.peek().span, format!("expected {wanted}, but found {found}")).into()
    }

    /// The error with the nearest of `names` as its help and its fix, if one is near.
    pub(super) fn suggesting<'n>(
        &self,
        error: Diagnostic,
        found: Token,
        names: impl IntoIterator<Item = &'n str>,
    ) -> Box<Diagnostic> {
        match nearest(found.text, names).filter(|_| found.is_word()) {
            Some(meant) => error.help(format!("did you mean `{meant}`?")).fix(self.locate(found.span), meant).into(),
            None => error.into(),
        }
    }
}
