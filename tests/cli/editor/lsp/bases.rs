//! A variant follows its base, wherever that is changed.

use serde_json::{Value, json};

use super::{Editor, range};
use crate::harness::Sandbox;

const VARIANT: &str = "game \"V\" extends \"base\"\nthree: win when mine has line(length)\n";
const WITH: &str = "game \"B\" extends \"tic-tac-toe\"\nlet length = 3\n";
const WITHOUT: &str = "game \"B\" extends \"tic-tac-toe\"\n";

impl Editor {
    /// Waits until the variant has, or has no longer, an unknown name.
    fn wait_until_faulty(&self, is_faulty: bool) {
        while self.findings().iter().any(|found| found["code"] == "unknown-name") != is_faulty {}
    }

    fn about(&mut self, method: &str, name: &str, text: &str) {
        let document = json!({ "uri": self.uri_of(name), "languageId": "tat", "version": 100, "text": text });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.notify(&format!("textDocument/{method}"), params);
    }
}

#[test]
fn an_open_base_counts_as_the_editor_has_it() {
    let sandbox = Sandbox::new();
    sandbox.write("base.tat", "game \"Between\" extends \"deep\"\n").write("deep.tat", WITHOUT);
    let mut editor = Editor::with(sandbox, VARIANT);
    editor.wait_until_faulty(true);
    editor.about("didOpen", "deep.tat", WITH);
    editor.wait_until_faulty(false);
    editor.about("didChange", "deep.tat", &WITH.replace("= 3", "= 2"));
    assert!(editor.hover(1, 32).contains("let length = 2"));
    editor.about("didClose", "deep.tat", "");
    editor.wait_until_faulty(true);
}

#[test]
fn a_base_may_come_change_and_go_outside_the_editor() {
    let editor = Editor::open(VARIANT);
    editor.wait_until_faulty(true);
    for (text, is_faulty) in [(WITH, false), (WITHOUT, true), (WITH, false)] {
        editor.sandbox.write("base.tat", text);
        editor.wait_until_faulty(is_faulty);
    }
    std::fs::remove_file(editor.sandbox.path("base.tat")).unwrap();
    editor.wait_until_faulty(true);
}

#[cfg(unix)]
#[test]
fn a_base_may_be_open_by_way_of_a_link() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("base.tat", sandbox.write("base.tat", WITH).path("link.tat")).unwrap();
    let mut editor = Editor::with(sandbox, VARIANT);
    editor.about("didOpen", "link.tat", WITH);
    editor.about("didChange", "link.tat", WITHOUT);
    editor.wait_until_faulty(true);
    editor.about("didChange", "link.tat", &format!("{WITH}drop full\n"));
    editor.about("didSave", "link.tat", "");
    while !editor.findings().iter().any(|found| found["code"] == "stuck") {}
}

#[test]
fn completing_a_base_replaces_its_whole_name() {
    let sandbox = Sandbox::new();
    sandbox.write("connect-five.tat", WITH).write("my gäme.tat", "");
    let mut editor = Editor::with(sandbox, "");
    let mut edit = |text: &str, column, label: &str| {
        editor.retype(text);
        let items = editor.at("completion", 0, column);
        items.as_array().unwrap().iter().find(|item| item["label"] == label).map(|item| item["textEdit"].clone())
    };
    let replaces = |start, end, text| Some(json!({ "range": range(0, start, end), "newText": text }));
    assert_eq!(edit("game \"V\" extends \"connect-f", 27, "connect-four"), replaces(18, 27, "connect-four\""));
    assert_eq!(edit("game \"V\" extends \"connect-fx\"", 27, "connect-five"), replaces(18, 28, "connect-five"));
    assert_eq!(edit("game \"V\" extends \"\"", 18, "hex"), replaces(18, 18, "hex"));
    assert_eq!(edit("game \"V\" extends he", 19, "hex"), replaces(17, 19, "\"hex\""));
    assert_eq!(edit("game \"V\" extends \"", 18, "my gäme"), None::<Value>);
    assert_eq!(edit("game \"V\" extends \"hex\"", 22, "empty"), None::<Value>);
    assert_eq!(edit("place on all-em", 15, "empty"), replaces(13, 15, "empty"));
}
