//! Runs the examples in the manual's page on checking.

use crate::harness::{Sandbox, project};

/// The file before and after the cure, from a block in which `-` marks faulty lines and `+` their cure.
fn before_and_after(block: &str) -> [String; 2] {
    let without = |mark| block.lines().filter(move |line| !line.starts_with(mark));
    ['+', '-'].map(|mark| without(mark).map(|line| format!("{}\n", line.get(1..).unwrap_or_default())).collect())
}

#[test]
fn each_code_has_an_example_that_shows_it_and_a_cure_that_works() {
    let manual = std::fs::read_to_string(project("docs/checking.md")).unwrap();
    let sandbox = Sandbox::new();
    let mut codes = Vec::new();
    for section in manual.split("\n### `").skip(1) {
        let code = section.split('`').next().unwrap();
        let block = section.split("```diff\n").nth(1).unwrap().split("```").next().unwrap();
        let [faulty, cured] = before_and_after(block).map(|text| {
            sandbox.write("game.tat", text.replace('␀', "\0"));
            let report = sandbox.run(&["check", "game.tat", "--json", super::BRIEFLY]).json();
            report["files"][0]["diagnostics"].as_array().unwrap().clone()
        });
        assert!(faulty.len() == 1 && faulty[0]["code"] == code, "{code}: {faulty:#?}");
        assert!(cured.is_empty(), "{code}: {cured:#?}");
        codes.push(code);
    }
    let all = "syntax unknown-name wrong-type duplicate missing cycle bad-option limit encoding \
               illegal-move bad-position test-failed stuck arithmetic endless never-applies conflict unused";
    assert_eq!(codes.join(" "), all);
}
