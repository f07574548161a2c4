//! What is said of faulty files, and that untidy ones are not faulty.

use serde_json::Value;

use crate::harness::{Output, Sandbox, project};

const HEAD: &str = "game \"Sample\"\nplayers X, O\nboard grid(3, 3)\n";

fn check(content: impl AsRef<[u8]>, flags: &[&str]) -> Output {
    let base = format!("{HEAD}let reach = 1\nmark: place on home(reach)\n");
    Sandbox::new().write("base.tat", base).write("sample.tat", content).run(&[&["check", "sample.tat"], flags].concat())
}

fn first_diagnostic(output: &Output) -> Value {
    output.json()["files"][0]["diagnostics"][0].clone()
}

/// To add a case, put a file in `errors/` and run `INSTA_UPDATE=always cargo test errors`.
#[test]
fn messages() {
    insta::glob!("errors/*/*.tat", |path| {
        let output = check(std::fs::read(path).unwrap(), &[]);
        assert_eq!(output.code, 1, "{output:?}");
        insta::with_settings!({ snapshot_path => "errors/snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(output.stdout + &output.stderr);
        });
    });
}

#[test]
fn files_as_people_save_them_give_the_same_game() {
    let clean = "game \"Misère\" extends \"two-part\"\nabout \"\"\"\n  Two\n  lines\n  \"\"\"\nboard grid(3, 3) without {a1}\n\
        slide: move mine to step(from) - filled when hand = 0 # ½\nchoose \"skip\" when moves = 1\n";
    let utf_16 =
        |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(unit).collect::<Vec<u8>>();
    let typeset = clean.replace(" \"", " “").replace('"', "”").replace('-', "–");
    let forms = [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{clean}").into_bytes(),
        utf_16(u16::to_le_bytes),
        utf_16(u16::to_be_bytes),
        encoding_rs::WINDOWS_1252.encode(&typeset).0.into_owned(),
        typeset.into_bytes(),
        clean.trim_end().into(),
        clean.replace(' ', "\t").into_bytes(),
        clean.replace(' ', "\u{a0}").into_bytes(),
        clean
            .replace("move mine to step", "MOVE MINE TO STEP")
            .replace("when", "When")
            .replace("a1", "A1")
            .into_bytes(),
        clean.replace(')', ",)").replace('}', ",}").into_bytes(),
    ];
    let played = |content: &[u8]| {
        let sandbox = Sandbox::new();
        let shown = sandbox.write("a.tat", content).run(&["show", "a.tat", "--moves", "b2"]);
        assert_eq!(shown.code, 0, "{shown:?}");
        (shown.stdout, sandbox.run(&["perft", "a.tat", "7", "--json"]).json())
    };
    let expected = played(clean.as_bytes());
    for form in forms {
        assert_eq!(played(&form), expected, "{}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn what_is_no_rule_file_says_so() {
    let sandbox = Sandbox::new();
    sandbox
        .write("empty.tat", " \r\n")
        .write("photo.tat", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
        .write("huge.tat", "#".repeat(5 << 20));
    std::fs::create_dir(sandbox.path("games")).unwrap();
    for (game, exit, code, words) in [
        ("games", 2, "file", "is a folder"),
        ("lost.tat", 2, "file", "no file `lost.tat`"),
        ("empty.tat", 1, "missing", "is empty"),
        ("photo.tat", 1, "encoding", "not a text file"),
        ("huge.tat", 1, "limit", "1 MB"),
    ] {
        let output = sandbox.run(&["show", game, "--json"]);
        let found = &output.json()["diagnostics"][0];
        assert!(
            output.code == exit && found["code"] == code && found["message"].as_str().unwrap().contains(words),
            "{output:?}"
        );
    }
}

#[test]
fn games_are_found_by_loose_names_but_bases_are_not() {
    let sandbox = Sandbox::new();
    let shipped = std::fs::read_to_string(project("rules/tic-tac-toe.tat")).unwrap();
    sandbox.write("mine.tat", HEAD).write("by-path.tat", "game \"V\" extends \"./mine.tat\"");
    for name in ["tictactoe", "Tic-Tac-Toe", "tic tac toe"] {
        assert_eq!(sandbox.run(&["rules", name]).stdout, shipped);
    }
    assert_eq!(sandbox.run(&["rules", "mine"]).stdout, HEAD);
    for (name, meant) in
        [("revrsi", "`reversi`"), ("morris", "`nine-mens-morris`"), ("mien.tat", "`mine.tat`"), ("by-path", "`mine`")]
    {
        let output = sandbox.run(&["show", name]);
        assert!(output.code != 0 && output.stderr.contains(meant), "{output:?}");
    }
}

#[test]
fn a_variant_may_have_the_name_of_its_shipped_base() {
    let sandbox = Sandbox::new();
    sandbox.write("hex.tat", "game \"Small\" extends \"hex\"\nlet size = 2\n");
    assert_eq!(sandbox.run(&["perft", "./hex.tat", "1", "--json"]).json()["counts"][0], 4);
}

#[test]
fn huge_input_gets_a_message_of_readable_size() {
    for (line, code) in [
        (format!("win when {}", "(".repeat(200_000)), "limit"),
        (format!("win when {}true", "not ".repeat(200_000)), "limit"),
        (format!("win when {}", "a".repeat(500_000)), "unknown-name"),
        (format!("win when {}", "9".repeat(500_000)), "syntax"),
        (format!("take {}?", "a1 | ".repeat(100_000)), "syntax"),
        (format!("about \"{}", "é".repeat(500_000)), "syntax"),
        ("plase on empty\n".repeat(50_000), "syntax"),
    ] {
        let text = format!("{HEAD}place on empty\n{line}");
        assert_eq!(first_diagnostic(&check(&text, &["--json"]))["code"], code);
        let drawn = check(&text, &[]);
        assert!(drawn.code == 1 && drawn.stdout.len() + drawn.stderr.len() < 20_000, "{}", &line[..20]);
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let output =
        check(format!("{HEAD}place \u{1b}[2J on empty # \u{7}\u{9b}\u{202e}\nchoose \"\u{1b}]0;a\" \"b\"\n"), &[]);
    let shown = output.stdout + &output.stderr;
    assert!(shown.contains("␛[2J") && !shown.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']), "{shown:?}");
}

#[test]
fn columns_count_characters() {
    let found = first_diagnostic(&check(format!("{HEAD}choose \"é🎲\" ?"), &["--json"]));
    assert_eq!((&found["path"], &found["line"], &found["column"]), (&"sample.tat".into(), &4.into(), &13.into()));
}
