//! The corners of the language, as rule files that test themselves, and what variants inherit.

use crate::docs::files_in;
use crate::harness::{Sandbox, project_text};

#[test]
fn the_samples_pass_their_own_tests() {
    let names = files_in("tests/data/language", ".tat");
    assert!(names.len() > 5, "{names:?}");
    for name in names {
        let text = project_text(&format!("tests/data/language/{name}"));
        let output = Sandbox::new().write(&name, &text).run(&["check", &name, "--effort=0.01", "--json"]);
        let report = &output.json()["files"][0];
        let tests = text.lines().filter(|line| line.starts_with("test ")).count();
        assert_eq!(
            report["tests"],
            serde_json::json!({"passed": tests, "failed": 0}),
            "{name}: {:#}",
            report["diagnostics"]
        );
    }
}

#[test]
fn play_that_passes_a_limit_is_an_error_that_names_it() {
    for (rules, moves, code, says) in [
        ("piles\nplace on a1 then put 62 of piece on a1 if moves = 0", "a1 a1", "limit", "height of a pile"),
        (
            "shared pieces seed\npiles\nplace on a1 then put 999999 of seed on a1 if moves = 0",
            "a1 a1",
            "limit",
            "height of a pile",
        ),
        ("hand 1\npass then add -1 to hand", "pass pass pass", "arithmetic", "below 0"),
        (
            "pass then continue round if moves > 0\nstage round { pass then continue round }\nmust leave true",
            "pass",
            "limit",
            "64 moves",
        ),
    ] {
        let folder = Sandbox::new();
        folder.write("a.tat", format!("game \"A\"\nplayers X, O\nboard grid(2, 2)\n{rules}\n"));
        let all_but_last = moves.rsplit_once(' ').map_or("", |(earlier, _)| earlier);
        assert_eq!(folder.run(&["show", "a.tat", "--moves", all_but_last]).code, 0, "{rules}");
        let error = folder.run(&["show", "a.tat", "--moves", moves, "--json"]).json()["diagnostics"][0].clone();
        assert!(error["code"] == code && error["message"].as_str().unwrap().contains(says), "{rules}: {error}");
    }
}

#[test]
fn a_variant_drops_statements_and_loses_only_the_shading_that_does_not_fit() {
    let base = "game \"Base\"\nplayers X, O\nboard grid(3, 3)\npiles\nmay swap\nlet centre = b2\nshade centre for O\n\
        place on all\npiles: must leave pile(all) < 2\ndraw when stuck\n";
    let counts = |variant: &str| {
        let folder = Sandbox::new();
        folder.write("base.tat", base).write("a.tat", format!("game \"A\" extends \"base\"\n{variant}\n"));
        folder.run(&["perft", "a.tat", "2", "--json"]).json()["counts"].clone()
    };
    assert_eq!(counts("let centre = 3\nplayers A, B, C"), serde_json::json!([9, 0]));
    assert_eq!(counts("drop piles\ndrop swap\nmust leave pile(all) < 2"), serde_json::json!([9, 9]));
}
