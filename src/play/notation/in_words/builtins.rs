//! Each built-in in plain words.

use super::expression::{Teller, Wording};

const SMALL_NUMBERS: [&str; 10] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

fn spelt(number: &str) -> &str {
    number.parse::<usize>().ok().and_then(|number| SMALL_NUMBERS.get(number.wrapping_sub(1)).copied()).unwrap_or(number)
}

impl Teller<'_> {
    pub(super) fn builtin(&self, name: &str, arguments: &[Wording]) -> Option<Wording> {
        let nothing = Wording::default();
        let argument = |at: usize| arguments.get(at).unwrap_or(&nothing);
        let (first, second) = (argument(0), argument(1));
        let (one, all) = (first.one.as_str(), first.all.as_str());
        // Directions that were left out, or that are all there are, need no word.
        let way = |at: usize| match argument(at).one.as_str() {
            "" | "any way" => String::new(),
            way => format!(" {way}"),
        };
        let (me, my) = (self.me(), self.my());
        let whose = || if arguments.is_empty() { self.my() } else { self.possessive(first) };
        let plain = |text: String| Wording::plain(text);
        Some(match name {
            "all" => Wording::set("a cell", "cells", "anywhere"),
            "empty" => Wording::set("an empty cell", "empty cells", "empty"),
            "filled" => Wording::set("a piece", "pieces", "filled"),
            "mine" => {
                Wording::set(format!("one of {my} pieces"), format!("{my} pieces"), format!("one of {my} pieces"))
            }
            "theirs" => Wording::set("an enemy piece", "enemy pieces", "an enemy piece"),
            "from" => Wording::plain("its starting cell"),
            "to" => Wording::plain("the cell played"),
            "last" => Wording::plain("the cell played last"),
            "it" => Wording::plain("it"),
            "row" | "column" | "level" => {
                Wording::cells(format!("in {name}{} {one}", if one.contains(" to ") { "s" } else { "" }))
            }
            "cell" => plain(format!("the cell in column {one} and row {}", second.one)),
            "home" if one == "1" => Wording::cells(format!("on {my} back row")),
            "home" => Wording::cells(format!("on {my} {} back rows", spelt(one))),
            "edge" => Wording::cells(match one {
                "forward" => "on the far row".to_owned(),
                "up" => "on the top edge".to_owned(),
                "down" => "on the bottom edge".to_owned(),
                "left" | "right" => format!("on the {one} edge"),
                _ => "on the edge".to_owned(),
            }),
            "step" if way(1).is_empty() => Wording::cells(format!("next to {one}")),
            "step" => Wording::cells(format!("one step{} from {one}", way(1))),
            "slide" => Wording::cells(format!("in a clear line{} from {one}", way(1))),
            "hit" => plain(format!("the first piece in a line{} from {one}", way(1))),
            "jump" => Wording::cells(format!("reached by a jump{} over {}", way(2), second.one)),
            "between" if (one, second.one.as_str()) == ("its starting cell", "the cell played") => {
                Wording::set("a cell passed over", "cells passed over", "passed over")
            }
            "between" => Wording::cells(format!("between {one} and {}", second.one)),
            "beyond" => Wording::cells(format!("just past an end of {one}")),
            "flanked" => {
                let place = format!("trapped between {one} and one of {my} pieces");
                Wording::set(format!("an enemy piece {place}"), format!("enemy pieces {place}"), place)
            }
            "group" => Wording::set(
                format!("{} joined to {one}", second.one),
                format!("{} joined to {one}", second.all),
                format!("joined to {one}"),
            ),
            "cover" => Wording::cells(format!("in {one}")),
            "up" | "down" | "left" | "right" | "forward" | "backward" | "sideways" => Wording::plain(name),
            "above" => Wording::plain("up a level"),
            "below" => Wording::plain("down a level"),
            "orthogonal" => Wording::plain("along a row or column"),
            "diagonal" => Wording::plain("diagonally"),
            "around" => Wording::plain("any way"),
            "leap" => plain(format!("as a leap of {one} by {}", second.one)),
            "route" => Wording::plain("along the track"),
            "line" => {
                let row = format!("{} in a row{}", spelt(one), way(1));
                Wording::set(row.clone(), format!("lines of {}", spelt(one)), row)
            }
            "rows" | "columns" | "levels" => {
                let whole = format!("a whole {}", name.trim_end_matches('s'));
                Wording::set(whole.clone(), name, whole)
            }
            "blocks" | "tiles" => {
                let size = format!("of {one} by {}", second.one);
                Wording::set(format!("a block {size}"), format!("blocks {size}"), format!("a block {size}"))
            }
            "subsets" => plain(format!("{} {all}", spelt(&second.one))),
            "shapes" => plain(format!("the shape of {all}")),
            "count" => plain(format!("the number of {all}")),
            "pile" => plain(format!("the number of pieces on {all}")),
            "value" | "worth" if one == "it" => Wording::plain("their sum"),
            "value" | "worth" => plain(format!("the value of {all}")),
            "sum" => plain(format!("the sum, over {all}, of {}", second.one)),
            "x" | "y" | "z" => {
                let axis = if name == "x" {
                    "column"
                } else if name == "y" {
                    "row"
                } else {
                    "level"
                };
                plain(if one == "it" { format!("its {axis}") } else { format!("the {axis} of {one}") })
            }
            "hand" => match arguments {
                [kind] if kind.one.starts_with("a ") || kind.one.starts_with("an ") => {
                    plain(format!("the number of {all} in {my} hand"))
                }
                [_, kind] => plain(format!("the number of {} in {} hand", kind.all, whose())),
                _ => plain(format!("the number of pieces in {} hand", whose())),
            },
            "score" => plain(format!("{} score", whose())),
            "moves" => Wording::plain("the number of moves so far"),
            "min" => plain(format!("the smaller of {one} and {}", second.one)),
            "max" => plain(format!("the larger of {one} and {}", second.one)),
            "abs" => plain(format!("the size of {one}")),
            "connects" => {
                let ends: Vec<&str> =
                    arguments.iter().skip(1).map(|end| end.one.trim_start_matches("a cell on ")).collect();
                Wording::statement(format!("{all} join {}", ends.join(" and ")))
            }
            "repeated" if one == "2" => {
                Wording::clause("the position has stood before".to_owned(), "the position is a new one".to_owned())
            }
            "repeated" => Wording::statement(format!("the same position has stood {} times", spelt(one))),
            "me" => Wording::set(me, format!("{my} pieces"), format!("one of {my} pieces")),
            "next" | "previous" => {
                let player = if self.game.rules.seats == 2 {
                    "the other player".to_owned()
                } else {
                    format!("the {name} player")
                };
                Wording::set(player.clone(), format!("{player}'s pieces"), format!("{player}'s"))
            }
            "chosen" => Wording::plain("what was chosen"),
            "if" if one == "true" => second.clone(),
            "if" if one == "false" => argument(2).clone(),
            "if" => {
                let either = |then: &str, otherwise: &str| format!("{otherwise} (or, if {one}, {then})");
                let third = argument(2);
                Wording::set(
                    either(&second.one, &third.one),
                    either(&second.all, &third.all),
                    either(&second.is, &third.is),
                )
            }
            "before" => {
                let earlier = |text: &str| format!("{text} before the move");
                Wording::set(earlier(one), earlier(all), format!("where {} was before the move", first.is))
            }
            _ => return None,
        })
    }
}
