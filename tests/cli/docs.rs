//! The manual against the program: its examples compile, and its tables and pictures are current.

use std::fs::read_dir;

use crate::harness::{Sandbox, project, project_text};

/// What `docs/language.md` says that its short examples follow.
const PREAMBLE: &str = "game \"Example\" extends \"tic-tac-toe\"\n";
const LITTLE_EFFORT: &str = "--effort=0.1";

pub(crate) fn files_in(folder: &str, extension: &str) -> Vec<String> {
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

pub(crate) fn rows(page: &str) -> impl Iterator<Item = Vec<String>> {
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
    let pages = pages().filter(|page| !["docs/checking.md", "docs/tutorial.md"].contains(&page.as_str()));
    let pages: Vec<String> = pages.map(|page| project_text(&page)).collect();
    let examples: Vec<&str> = pages.iter().flat_map(|page| blocks(page, "tat")).collect();
    assert!(examples.len() > 10, "{examples:?}");
    examples.into_iter().for_each(|example| assert_plays(&folder, example));
}

#[test]
fn every_built_in_is_in_the_reference_with_an_example_that_compiles() {
    let (source, reference, folder) =
        (project_text("src/model/resolve/builtins.rs"), project_text("docs/language.md"), Sandbox::new());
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
    let (tutorial, folder) = (project_text("docs/tutorial.md"), Sandbox::new());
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
    for name in ["trio.tat", "trio-slide.tat", "trio-raid.tat", "trio-even.tat"] {
        assert_eq!(folder.read(name), project_text(&format!("examples/{name}")));
    }
}

#[test]
fn links_lead_somewhere() {
    for page in pages() {
        let text = project_text(&page).split("```").step_by(2).collect::<String>();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.starts_with("http")) {
            assert!(project(&page).with_file_name(target).exists(), "{page} links to {target}");
        }
    }
}
