//! The script that completes commands, run in Bash.

#![cfg(unix)]

use std::process::Command;

use crate::harness::Sandbox;

/// What Tab offers at the end of a line.
fn offers(sandbox: &Sandbox, line: &str) -> Vec<String> {
    let script = "source ./script; COMP_WORDS=(tittat \"$@\"); COMP_CWORD=$#; \
        _tittat tittat \"${COMP_WORDS[$#]}\" \"${COMP_WORDS[$# - 1]}\"; printf '%s\\n' \"${COMPREPLY[@]}\" | sort -u";
    let mut bash = Command::new("bash");
    let output = bash.args(["-c", script, "bash"]).args(line.split(' ')).current_dir(sandbox.path(".")).output();
    String::from_utf8(output.unwrap().stdout).unwrap().lines().map(str::to_owned).collect()
}

#[test]
fn bash_offers_the_users_files_beside_the_shipped_games() {
    let sandbox = Sandbox::new();
    let script = sandbox.run(&["completions", "bash"]).stdout;
    sandbox.write("script", script).write("mine.tat", "").write("mix up.tat", "").write("early.tat", "");
    for line in ["play mi", "solve --json mi", "compare hex mi", "new x --from mi", "check mi", "--seed 1 rules mi"] {
        assert_eq!(offers(&sandbox, line), ["mine.tat", "misere", "mix up.tat"], "{line}");
    }
    assert!(offers(&sandbox, "fmt ").contains(&"mine.tat".to_owned()));
    assert_eq!(offers(&sandbox, "play hex --level ea"), ["easy"]);
    assert_eq!(offers(&sandbox, "e"), ["engine"]);
}
