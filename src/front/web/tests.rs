use serde_json::{Value as Json, json};

use super::desk::Desk;
use super::messages::{self, Host};
use super::{RuleFile, Table};
use crate::language::source;
use crate::model::rng::Rng;
use crate::search::Budget;

fn ask_at(desk: &mut Desk, message: Json) -> Result<Json, String> {
    let host =
        Host { file: None, budget: Budget::default(), recall: crate::search::learning::Recall::Never, so_far: &drop };
    messages::answer(&message, desk, &host).map_err(|refusal| refusal.0)
}

fn ask(message: Json) -> Result<Json, String> {
    ask_at(&mut Desk::default(), message)
}

fn table(game: &str, steps: &str) -> Table {
    let steps: Vec<String> = steps.split_whitespace().map(|step| step.replace('_', " ")).collect();
    Table { at: steps.len(), steps, ..Table::new(RuleFile::of(&source::shipped(game).unwrap())) }
}

fn own_table(text: &str) -> Table {
    Table::new(RuleFile { name: "own".to_owned(), text: text.to_owned(), is_file: false })
}

fn view(table: &Table) -> Json {
    ask(json!({ "ask": "view", "table": table })).unwrap()
}

#[test]
fn a_desk_answers_as_a_new_one_would_whatever_it_was_asked_before() {
    let (mut desk, mut rng) = (Desk::default(), Rng::new(7));
    for game in ["tic-tac-toe", "three-player", "hex", "wild"] {
        let mut table = Table { pie_rule: Some(true), ..table(game, "") };
        for _ in 0..30 {
            let seen = ask_at(&mut desk, json!({ "ask": "view", "table": table })).unwrap();
            assert_eq!(seen, view(&table), "{:?} at {}", table.steps, table.at);
            let offers = seen["offers"].as_array().unwrap();
            if offers.is_empty() || rng.below(4) == 0 {
                table.at = rng.below(table.steps.len() + 1);
                continue;
            }
            let offered = offers[rng.below(offers.len())]["step"].as_str().unwrap();
            table.steps.truncate(table.at);
            table.steps.push(if rng.below(10) == 0 { "(resign)" } else { offered }.to_owned());
            table.at += 1;
        }
    }
}

#[test]
fn a_saved_game_and_a_record_come_back_as_they_were() {
    let swapped = Table { pie_rule: Some(true), ..table("tic-tac-toe", "b2 (swap) a1 c3 (resign)") };
    let set_up = Table { position: Some("X: a1; turn O".to_owned()), ..table("tic-tac-toe", "b2") };
    for (table, in_a_record) in [(swapped, 4), (set_up, 1), (table("wild", "X@a1 (other_resigns)"), 1)] {
        let texts = ask(json!({ "ask": "save", "table": table })).unwrap();
        let load = |form: &str| {
            let emptied = Table { steps: Vec::new(), position: None, ..table.clone() };
            let loaded = ask(json!({ "ask": "load", "table": emptied, "text": texts[form] })).unwrap();
            serde_json::from_value::<Table>(loaded).unwrap()
        };
        assert_eq!(view(&load("saved")), view(&table));
        assert_eq!(view(&load("record")), view(&Table { steps: table.steps[..in_a_record].to_vec(), ..table.clone() }));
    }
}

#[test]
fn no_name_in_a_message_leads_to_a_file() {
    assert!(std::path::Path::new("rules/hex.tat").is_file());
    assert!(ask(json!({ "ask": "shipped", "name": "rules/hex.tat" })).is_err());
    let text = "tittat saved game, format 1\ngame: rules/hex.tat\nmoves:\n";
    let refusal = ask(json!({ "ask": "load", "table": table("wild", ""), "text": text })).unwrap_err();
    assert!(refusal.contains("not open here"), "{refusal}");
}

#[test]
fn only_pieces_that_fall_take_a_click_on_their_column() {
    let also = |game: &str| view(&table(game, ""))["offers"][0]["also"].as_array().unwrap().len();
    assert_eq!([also("connect-four"), also("reversi"), also("tic-tac-toe")], [5, 0, 0]);
}

#[test]
fn a_click_is_refused_in_words_that_suit_a_click() {
    let why = |game: &str, attempt: &str| {
        ask(json!({ "ask": "refusal", "table": table(game, ""), "attempt": attempt })).unwrap()
    };
    assert_eq!(why("chess", "e4"), "No move starts on e4.");
    assert_eq!(why("quoridor", "b2+a1"), "No move takes in those cells together.");
    assert!(why("reversi", "a1").as_str().unwrap().contains("traps"));
}

#[test]
fn words_that_look_like_steps_are_moves() {
    let mut table = own_table("game \"Words\"\nplayers A, B\nboard grid(1, 1)\nchoose \"(resign)\", \"go on\"\n");
    table.steps =
        view(&table)["offers"].as_array().unwrap().iter().map(|it| it["step"].as_str().unwrap().into()).collect();
    table.at = 2;
    assert_eq!(view(&table)["standing"].as_str().unwrap(), "A to move.");
    assert_eq!(view(&table)["line"][1]["label"], "go on");
}

#[test]
fn any_offset_into_a_text_is_answered() {
    let table = own_table("game \"é🎲\" extends \"tic-tac-toe\"\nlet é = row(1)\n");
    let mut desk = Desk::default();
    for offset in (0..60).chain([usize::MAX]) {
        ask_at(&mut desk, json!({ "ask": "complete", "rules": table.rules, "offset": offset })).unwrap();
        ask_at(&mut desk, json!({ "ask": "point", "table": table, "span": [offset, 9] })).unwrap();
    }
    let selected = ask_at(&mut desk, json!({ "ask": "point", "table": table, "span": [41, 47] })).unwrap();
    assert_eq!(selected["cells"], json!(["a1", "b1", "c1"]));
}

#[test]
fn a_search_of_a_finished_game_or_of_too_long_a_one_is_refused() {
    let search = |name: &str, table: &Table| ask(json!({ "ask": name, "table": table, "seconds": -1, "seed": 0 }));
    for name in ["think", "hint", "values"] {
        assert!(search(name, &table("tic-tac-toe", "a1")).is_ok(), "{name}");
        assert_eq!(search(name, &table("tic-tac-toe", "a1 a2 b1 b2 c1")).unwrap_err(), "The game is over.");
        assert!(search(name, &table("tic-tac-toe", &"a1 ".repeat(10_001))).unwrap_err().contains("limit"));
    }
}

#[cfg(feature = "system")]
#[test]
fn the_document_holds_every_file_of_the_page_and_no_import() {
    use super::document::{Boot, SCRIPTS, STYLES, document};

    let html = document(&Boot::default()).html;
    for (folder, embedded) in [("page", SCRIPTS), ("style", STYLES)] {
        let names = std::fs::read_dir(format!("web/{folder}")).unwrap().map(|entry| entry.unwrap().file_name());
        for name in names.map(|name| name.into_string().unwrap()).filter(|name| !name.ends_with(".d.ts")) {
            assert!(embedded.iter().any(|(path, _)| *path == format!("{folder}/{name}")), "{name} is not embedded");
            assert!(folder == "style" || html.contains(&format!("modules[\"{name}\"] =")), "{name} is not used");
        }
    }
    assert!(!html.contains("\nimport ") && !html.contains("\nexport "));
    assert_eq!(html.matches("</script").count(), 2);
}
