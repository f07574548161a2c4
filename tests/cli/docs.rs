//! The manual against the program: its examples compile, and its tables and pictures are current.

use std::fs::{read_dir, read_to_string};

use crate::harness::{Sandbox, json, project};

/// What `docs/language.md` says that its short examples follow.
const PREAMBLE: &str = "game \"Example\" extends \"tic-tac-toe\"\n";
const LITTLE_EFFORT: &str = "--effort=0.1";

fn read(path: &str) -> String {
    read_to_string(project(path)).unwrap()
}

fn files_in(folder: &str, extension: &str) -> Vec<String> {
    let names = read_dir(project(folder)).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(extension)).collect()
}

fn pages() -> impl Iterator<Item = String> {
    files_in("docs", ".md").into_iter().map(|name| format!("docs/{name}")).chain(["README.md".to_owned()])
}

/// The fenced blocks whose opening line names just this language.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

fn rows(page: &str) -> impl Iterator<Item = Vec<String>> {
    let cells = |line: &str| line.trim_matches(['|', ' ']).split(" | ").map(|cell| cell.replace("\\|", "|")).collect();
    page.lines().filter(|line| line.starts_with("| ")).map(cells)
}

fn assert_plays(folder: &Sandbox, example: &str) {
    let is_whole = example.lines().any(|line| line.starts_with("game "));
    folder.write("example.tat", [if is_whole { "" } else { PREAMBLE }, example].concat());
    let has_tests = example.lines().any(|line| line.starts_with("test "));
    let output =
        folder.run(if has_tests { &["check", LITTLE_EFFORT, "example.tat"] } else { &["perft", "example.tat", "2"] });
    assert_eq!(output.code, 0, "{example}\n{}{}", output.stdout, output.stderr);
}

#[test]
fn examples_compile() {
    let folder = Sandbox::new();
    // These two show faulty files on purpose, and have tests that run them.
    for page in pages().filter(|page| !["docs/checking.md", "docs/tutorial.md"].contains(&page.as_str())) {
        blocks(&read(&page), "tat").into_iter().for_each(|example| assert_plays(&folder, example));
    }
}

#[test]
fn every_built_in_is_in_the_reference_with_an_example_that_compiles() {
    let (source, reference, folder) = (read("src/resolve/builtins.rs"), read("docs/language.md"), Sandbox::new());
    let (_, section) = reference.split_once("## Built-ins").unwrap();
    let documented: Vec<Vec<String>> = rows(section).filter(|row| row.len() == 3 && row[0] != "Built-in").collect();
    let entries = source.lines().map(str::trim).filter(|line| line.starts_with('"') && line.ends_with("\";"));
    let entries: Vec<Vec<&str>> = entries.map(|line| line.split('"').skip(1).step_by(2).collect()).collect();
    assert!(entries.len() > 50 && entries.len() == documented.len(), "{} for {}", documented.len(), entries.len());
    for entry in entries {
        let (usage, example) = (format!("`{}`", entry[1].replace(" or ", "`, `")), entry[3]);
        let row = documented.iter().find(|row| row[0] == usage).unwrap_or_else(|| panic!("{usage} is not documented"));
        assert_eq!(row[2], format!("`{example}`"));
        assert_plays(&folder, example);
    }
}

/// In a transcript, `…` stands for lines left out.
#[test]
fn following_the_tutorial_gives_what_it_shows() {
    let (tutorial, folder) = (read("docs/tutorial.md"), Sandbox::new());
    let mut file = String::new();
    let mut commands = 0;
    for (index, part) in tutorial.split("```").enumerate() {
        if index % 2 == 0 {
            // The file that the reader is writing is the last one named.
            file = part.split('`').rfind(|word| word.ends_with(".tat") && !word.contains(' ')).map_or(file, Into::into);
        } else if let Some(rules) = part.strip_prefix("tat\n") {
            let so_far = if rules.starts_with("game ") { String::new() } else { folder.read(&file) + "\n" };
            folder.write(&file, so_far + rules);
        } else if let Some((command, shown)) =
            part.strip_prefix("console\n$ tittat ").and_then(|it| it.split_once('\n'))
        {
            let quoted = command.split('"').enumerate();
            let words =
                quoted.flat_map(|(at, it)| if at % 2 == 1 { vec![it] } else { it.split_whitespace().collect() });
            let output =
                folder.run(&words.chain(command.starts_with("check").then_some(LITTLE_EFFORT)).collect::<Vec<_>>());
            let printed = output.stderr + &output.stdout;
            for line in shown.lines().filter(|line| line.trim() != "…") {
                assert!(printed.contains(line.trim()), "`{command}` does not print `{line}`:\n{printed}");
            }
            commands += 1;
        }
    }
    assert!(commands > 0);
    for name in ["trio.tat", "trio-slide.tat", "trio-raid.tat"] {
        assert_eq!(folder.read(name), read(&format!("examples/{name}")));
    }
}

#[test]
fn the_table_of_games_agrees_with_the_list() {
    let page = read("docs/games.md");
    let table: Vec<Vec<String>> = rows(&page).filter(|row| row[0].contains("](../rules/")).collect();
    let listed = json(&["list"]);
    assert_eq!(table.len(), listed.as_array().unwrap().len());
    for (row, game) in table.iter().zip(listed.as_array().unwrap()) {
        let name = game["name"].as_str().unwrap();
        assert_eq!(row[0], format!("[`{name}`](../rules/{name}.tat)"));
        let file = read(&format!("rules/{name}.tat"));
        let options = file.lines().filter_map(|line| Some(format!("`{}`", line.strip_prefix("option ")?)));
        assert_eq!(row[2], options.collect::<Vec<_>>().join("<br>"), "{name}");
    }
}

/// The words, numbers, texts and signs of a rule file, without its comments, its `about` and its tests.
fn tokens(file: &str) -> usize {
    let rules = file.split("\ntest ").next().unwrap().split("\"\"\"").step_by(2).collect::<String>();
    let lines = rules.lines().filter(|line| !line.starts_with('#') && !line.starts_with("about "));
    let in_code = |code: &str| {
        let is_wordy = |c: char| c.is_alphanumeric() || c == '_';
        let words = code.split(|c| !is_wordy(c)).filter(|word| !word.is_empty()).count();
        words + code.replace("..", ".").chars().filter(|c| !is_wordy(*c) && !c.is_whitespace()).count()
    };
    lines
        .flat_map(|line| line.split('"').enumerate())
        .map(|(at, part)| if at % 2 == 1 { 1 } else { in_code(part) })
        .sum()
}

#[test]
fn the_lengths_of_rule_files_are_as_stated() {
    let page = read("docs/games.md");
    let lengths: Vec<Vec<String>> = rows(page.split_once("## Length").unwrap().1).skip(1).collect();
    assert_eq!(lengths.len(), 8);
    for row in lengths {
        let ours = tokens(&read(&format!("rules/{}.tat", row[0].trim_matches('`'))));
        assert_eq!(row[1], ours.to_string(), "{}", row[0]);
        assert!(ours < row[2].parse().unwrap(), "{}", row[0]);
    }
}

#[test]
fn links_lead_somewhere() {
    for page in pages() {
        let text = read(&page).split("```").step_by(2).collect::<String>();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.starts_with("http")) {
            assert!(project(&page).with_file_name(target).exists(), "{page} links to {target}");
        }
    }
}

/// Each picture's game, options and moves.
const PICTURES: &[(&str, &[&str], &str)] = &[
    ("tic-tac-toe", &[], "b2 b1 a1 c3 a3 a2 c1"),
    ("connect-four", &[], "d1 d2 c1 e1 c2 e2 d3 b1"),
    ("three-d", &[], "Bb2 Ab1 Aa1 Ac1 Cc3"),
    ("ultimate", &[], "e5 e4 e2 d6 b8 f5 g4 b2 d4 c3 i9 h8 f6"),
    ("hex", &["--set=size=6"], "c4 d2 c3 c2 b2 b3 d3 e2 a3 c5 b5 b4 d4 d5 e4 e5 f4 f5 e3 a4 f2 f1"),
    ("nine-mens-morris", &[], "d2 f4 d6 b4 b2 f2 f6 b6 d5 d7 c5 e5 c3 c4"),
    ("draughts", &[], "c3-d4 f6-e5 d4-f6 g7-e5 g3-f4 e5-g3"),
    ("tit-tat-toe", &["--set=seats=3"], "70 100 pass 20 pass 40"),
];

/// Set `INSTA_UPDATE=always` to draw them anew, as for snapshots.
#[test]
fn pictures_are_current() {
    assert_eq!(files_in("docs/pictures", ".svg").len(), PICTURES.len());
    let folder = Sandbox::new();
    for (game, options, moves) in PICTURES {
        let output = folder.run(&[&["show", game, "--moves", moves, "--svg", "drawn.svg"], *options].concat());
        assert_eq!(output.code, 0, "{output:?}");
        let path = format!("docs/pictures/{game}.svg");
        if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
            std::fs::write(project(&path), folder.read("drawn.svg")).unwrap();
        }
        assert!(read(&path) == folder.read("drawn.svg"), "{path} is out of date");
    }
}
