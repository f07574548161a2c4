//! The prompt's `help`.

use crate::harness::Sandbox;

#[test]
fn help_explains_the_keywords() {
    let topics = [
        ("swap", "the pie rule"),
        ("position", "X: a1 b2; O: c3; turn O"),
        ("LEAVE", "must leave highest"),
        ("along", "shift column"),
        ("route", "bends"),
        ("language", "Rules: choose leave for piles sow swap"),
        ("swop", "Did you mean `help swap`"),
    ];
    for (topic, expected) in topics {
        let output = Sandbox::new().run_with_input(&[], &format!("help {topic}\n"));
        assert!(format!("{}{}", output.stdout, output.stderr).contains(expected), "{output:?}");
    }
}
