mod bases;

use std::io::BufReader;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::harness::Sandbox;

const HEAD: &str = "game \"A\"\nplayers X, O\nboard grid(3, 3)\n";

/// Plays an editor that has one file open.
struct Editor {
    sandbox: Sandbox,
    server: Child,
    messages: Receiver<Message>,
    capabilities: Value,
    version: i32,
}

impl Editor {
    fn with(sandbox: Sandbox, text: &str) -> Self {
        Self::able_to(&json!({}), sandbox, text)
    }

    fn able_to(capabilities: &Value, sandbox: Sandbox, text: &str) -> Self {
        let mut command = sandbox.command(&["lsp", "--stdio", "--clientProcessId=1"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).unwrap()).try_for_each(|message| sender.send(message).ok())
        });
        let mut editor = Self { sandbox, server, messages, capabilities: Value::Null, version: 1 };
        editor.capabilities = editor.ask("initialize", json!({ "capabilities": capabilities }))["capabilities"].clone();
        editor.notify("initialized", json!({}));
        let document = json!({ "uri": editor.uri(), "languageId": "tat", "version": 1, "text": text });
        editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
        editor
    }

    fn open(text: &str) -> Self {
        Self::with(Sandbox::new(), text)
    }

    fn uri(&self) -> String {
        self.uri_of("my%20g%C3%A4me.tat")
    }

    fn uri_of(&self, escaped_name: &str) -> String {
        let path = self.sandbox.path(escaped_name).to_str().unwrap().replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.to_owned(), params)).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive(&self) -> Message {
        self.messages.recv_timeout(Duration::from_secs(60)).expect("a message from the server")
    }

    fn request(&mut self, method: &str, params: Value) -> Response {
        Message::from(Request::new(1.into(), method.to_owned(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        loop {
            if let Message::Response(response) = self.receive() {
                return response;
            }
        }
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.request(method, params).response_result.unwrap()
    }

    /// Sends the parameters of every kind of request about a place.
    fn at(&mut self, method: &str, line: u32, character: u32) -> Value {
        let position = json!({ "line": line, "character": character });
        let range = json!({ "start": position, "end": position });
        let params = json!({ "textDocument": { "uri": self.uri() }, "position": position, "range": range, "context": { "diagnostics": [] } });
        self.ask(&format!("textDocument/{method}"), params)
    }

    fn retype(&mut self, text: &str) {
        self.version += 1;
        let document = json!({ "uri": self.uri(), "version": self.version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
    }

    /// The next findings about the present text.
    fn findings(&self) -> Vec<Value> {
        loop {
            match self.receive() {
                Message::Notification(found) if found.params["version"] == self.version => {
                    return found.params["diagnostics"].as_array().unwrap().clone();
                }
                _ => {}
            }
        }
    }

    fn hover(&mut self, line: u32, character: u32) -> String {
        self.at("hover", line, character)["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    fn offers(&mut self, text: &str) -> Vec<String> {
        self.retype(text);
        let items = self.at("completion", text.matches('\n').count() as u32, 1000);
        items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        // Waiting closes the server's input, which must end it.
        self.server.wait().unwrap();
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

#[test]
fn errors_have_places_in_utf_16_and_cures() {
    let mut editor =
        Editor::open(&format!("{HEAD}place on empty then say \"é🎲\", remove emtpy\r\nwin when moves == 3\r\n"));
    let found = editor.findings();
    assert_eq!((&found[0]["code"], &found[0]["range"]), (&json!("unknown-name"), &range(3, 38, 43)));
    assert_eq!((&found[1]["code"], &found[1]["range"]), (&json!("syntax"), &range(4, 15, 17)));
    let uri = editor.uri();
    let mut cure = |line| editor.at("codeAction", line, 0)[0]["edit"]["changes"][uri.as_str()][0].clone();
    assert_eq!(cure(3), json!({ "range": range(3, 38, 43), "newText": "empty" }));
    assert_eq!(cure(4), json!({ "range": range(4, 0, 19), "newText": "win when moves = 3" }));
}

#[test]
fn a_misspelt_base_has_a_cure() {
    let mut editor = Editor::open("game \"revrsi\" extends \"revrsi\"\n");
    let edits = &editor.at("codeAction", 0, 25)[0]["edit"]["changes"][editor.uri().as_str()];
    assert_eq!(*edits, json!([{ "range": range(0, 23, 29), "newText": "reversi" }]));
}

#[test]
fn typing_compiles_and_saving_explores() {
    let mut editor = Editor::open("");
    editor.retype(&format!("{HEAD}place on empty\nwin when mine has line(3)\ntest \"t\" {{ expect legal a1 }}\n"));
    assert_eq!(editor.findings(), [] as [Value; 0]);
    editor.notify("textDocument/didSave", json!({ "textDocument": { "uri": editor.uri() } }));
    let found = std::iter::repeat_with(|| editor.findings()).find(|found| !found.is_empty()).unwrap();
    let of = |code| found.iter().find(|finding| finding["code"] == code).unwrap_or_else(|| panic!("{found:?}"));
    assert!(of("stuck")["message"].as_str().unwrap().contains("moves: "));
    assert_eq!(of("test-failed")["range"]["start"]["line"], 5);
}

#[test]
fn hover_explains_and_draws() {
    let mut editor = Editor::open(&format!(
        "{HEAD}# Off limits\nlet rim = row(1) - b1\nlet f(rim) = step(rim)\nplace on f(empty - rim)\n"
    ));
    assert!(editor.hover(5, 14).contains("one step from"));
    let constant = editor.hover(6, 20);
    assert!(["# Off limits\nlet rim", "{a1, c1}", "```text"].iter().all(|part| constant.contains(part)), "{constant}");
    assert!(!editor.hover(5, 14).contains("```text"), "the parameter hides the constant");
    assert_eq!(editor.hover(3, 4), "");
}

#[test]
fn completion_fits_the_place() {
    let mut editor = Editor::open(HEAD);
    let has = |offers: Vec<String>, wanted: &[&str], unwanted: &str| {
        assert!(
            wanted.iter().all(|word| offers.iter().any(|offer| offer == word))
                && !offers.iter().any(|offer| offer == unwanted),
            "{offers:?}"
        );
    };
    has(editor.offers(&format!("{HEAD}pl")), &["place", "players"], "empty");
    has(
        editor.offers("game \"V\" extends \"draughts\"\nlet f(n) = n\nplace on ho"),
        &["hops", "home", "king", "f"],
        "n",
    );
    has(editor.offers("game \"V\" extends \"draughts\"\npass then continue "), &["chain"], "hops");
    has(editor.offers("game \"V\" extends \"tic-tac-toe\"\ndrop "), &["three", "full"], "X");
    has(editor.offers("game \"V\" extends \"tic"), &["tic-tac-toe"], "place");
    has(editor.offers(&format!("{HEAD}test \"t\" {{\n  ")), &["play", "expect"], "place");
    assert_eq!(editor.offers(&format!("{HEAD}# pl")), [] as [&str; 0]);
}

#[test]
fn completion_knows_looking_ahead_sowing_and_appearance() {
    let mut editor = Editor::open(HEAD);
    let mut offers = |line: &str| editor.offers(&format!("{HEAD}{line}"));
    assert_eq!(offers("may "), ["swap"]);
    assert_eq!(offers("shade a1 for "), ["O", "X"]);
    assert_eq!(offers("number all from "), ["top", "bottom"]);
    assert_eq!(offers("number all from top "), ["left", "right"]);
    assert_eq!(offers("pass for "), [""; 0]);
    let fitting = [
        ("", "sow piles shade drawing"),
        ("must ", "leave sow"),
        ("must leave ", "highest pile before"),
        ("sow mine ", "along over route"),
        ("drop ", "piles swap shade"),
        ("pass for way in around then sh", "shift way"),
        ("move mine to step(from, 1) for way in around when some step(w", "way called"),
        ("test \"t\" {\n  ", "position"),
    ];
    for (line, words) in fitting {
        let offered = offers(line);
        assert!(words.split(' ').all(|word| offered.iter().any(|offer| offer == word)), "{line}: {offered:?}");
    }
}

#[test]
fn a_name_made_by_for_is_known_in_its_rule() {
    let mut editor = Editor::open(&format!(
        "{HEAD}let way = 1\nplace on step(b2, way) for way in around\nlet f = [step(c) for c in row(way)]\nmust leave true\n"
    ));
    assert_eq!(editor.at("definition", 4, 19)["range"], range(4, 27, 30));
    assert_eq!(editor.at("definition", 5, 14)["range"], range(5, 21, 22));
    assert_eq!(editor.at("definition", 5, 31)["range"], range(3, 4, 7));
    assert!(!editor.hover(4, 10).contains("```text") && editor.hover(5, 4).contains("3 sets"));
    assert!(editor.hover(4, 24).contains("a rule for each") && editor.hover(6, 6).contains("end of the turn"));
}

#[test]
fn definitions_lead_into_bases() {
    let sandbox = Sandbox::new();
    sandbox.write("base.tat", "game \"B\" extends \"tic-tac-toe\"\nlet größe = 3\n");
    let mut editor = Editor::with(sandbox, "game \"V\" extends \"base\"\nthree: win when mine has line(größe)\n");
    let base = editor.uri_of("base.tat");
    assert_eq!(editor.at("definition", 1, 32), json!({ "uri": base, "range": range(1, 4, 9) }));
    assert_eq!(editor.at("definition", 0, 20)["uri"], json!(base));

    let shipped = editor.at("definition", 1, 2);
    let copy = editor.sandbox.read(shipped["uri"].as_str().unwrap().strip_prefix(&editor.uri_of("")).unwrap());
    let line = shipped["range"]["start"]["line"].as_u64().unwrap() as usize;
    assert!(copy.lines().nth(line).unwrap().starts_with("three: win"));
}

#[test]
fn colours_follow_meaning() {
    let mut editor = Editor::open("about \"\"\"🎲\n\"\"\" # c\nlet hand(n) = hand(n) & a1\n");
    let data: Vec<usize> = serde_json::from_value(editor.at("semanticTokens/full", 0, 0)["data"].clone()).unwrap();
    let types = &editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"];
    let shown: Vec<String> = data
        .chunks(5)
        .map(|token| format!("{}+{} {} {}", token[0], token[1], token[2], types[token[3]].as_str().unwrap()))
        .collect();
    let expected = "0+0 5 keyword, 0+6 5 string, 1+0 3 string, 0+4 3 comment, 1+0 3 keyword, 0+4 4 function, 0+5 1 parameter, \
        0+5 4 function, 0+5 1 parameter, 0+3 1 operator, 0+2 2 enumMember";
    assert_eq!(shown.join(", "), expected);
}

#[test]
fn formatting_replaces_a_sound_text_only() {
    let mut editor = Editor::open("PLAYERS X,Ö");
    assert_eq!(editor.at("formatting", 0, 0), json!([{ "range": range(0, 0, 11), "newText": "players X, Ö\n" }]));
    editor.retype("players X, O\r\n");
    assert_eq!(editor.at("formatting", 0, 0)[0]["newText"], "players X, O\n");
    editor.retype("players X, O\n");
    assert_eq!(editor.at("formatting", 0, 0), json!([]));
    editor.retype("PLAYERS X,");
    assert_eq!(editor.at("formatting", 0, 0), Value::Null);
}

#[test]
fn nonsense_does_not_end_the_server() {
    let mut editor = Editor::open(HEAD);
    editor.notify("textDocument/didChange", json!(7));
    assert_eq!(editor.request("no/such", json!({})).response_result.unwrap_err().code, -32601);
    assert_eq!(editor.request("textDocument/hover", json!({})).response_result.unwrap_err().code, -32602);
    assert_eq!(editor.at("hover", 99, 99), Value::Null);
    editor.ask("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn what_is_no_message_is_refused_by_the_protocols_codes() {
    let frame = |body: &str| format!("Content-Length: {}\r\n\r\n{body}", body.len());
    let hello = frame(r#"{"jsonrpc":"2.0","id":7,"method":"initialize","params":{}}"#);
    let too_short = "Content-Length: 2\r\n\r\n{\"a\":1}";
    let endless = format!("Content-Length: {}\r\n\r\n", u64::MAX);
    let input = [&frame("{{{"), &frame("[1]"), "Colour: red\r\n\r\n", too_short, &hello, &endless].concat();
    let output = Sandbox::new().run_with_input(&["lsp"], &input);
    let bodies = output.stdout.split("Content-Length: ").filter_map(|message| message.split_once("\r\n\r\n"));
    let answers = bodies.map(|(_, body)| serde_json::from_str::<Value>(body).unwrap());
    let answers: Vec<String> = answers.map(|it| format!("{} {}", it.get("id").unwrap(), it["error"]["code"])).collect();
    assert_eq!(answers, ["null -32700", "null -32600", "null -32700", "null -32700", "7 null"], "{output:?}");
    assert_eq!(output.code, 1);
}

#[test]
fn an_editor_is_sent_only_what_it_can_show() {
    let plain = json!({ "hover": {}, "completion": {}, "publishDiagnostics": {}, "codeAction": {} });
    let rich = json!({
        "hover": { "contentFormat": ["markdown", "plaintext"] },
        "completion": { "completionItem": { "documentationFormat": ["markdown"] }, "completionItemKind": { "valueSet": [21] } },
        "publishDiagnostics": { "relatedInformation": true, "tagSupport": { "valueSet": [1, 2] } },
        "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } } },
    });
    for (stated, is_rich) in [(plain, false), (rich, true)] {
        let text = format!("{HEAD}let a = 1\nlet a = 2\nplace on emtpy\nwin when no empty\n");
        let mut editor = Editor::able_to(&json!({ "textDocument": stated }), Sandbox::new(), &text);
        let twice = &editor.findings()[0];
        assert_eq!(twice["relatedInformation"].is_array(), is_rich, "{twice}");
        assert_eq!(twice["message"].as_str().unwrap().contains("my gäme.tat, line 4: "), !is_rich, "{twice}");
        assert_eq!(editor.at("codeAction", 5, 10) != json!([]), is_rich);

        let items = editor.at("completion", 5, 10);
        let empty = items.as_array().unwrap().iter().find(|item| item["label"] == "empty").unwrap();
        assert_eq!(empty["kind"], if is_rich { 21 } else { 12 });
        for content in [&editor.at("hover", 6, 14)["contents"], &empty["documentation"]] {
            assert_eq!(content["kind"], if is_rich { "markdown" } else { "plaintext" });
            assert_eq!(content["value"].as_str().unwrap().contains("```"), is_rich, "{content}");
        }
        editor.retype(&format!("{HEAD}let a = 1\nplace on empty\nwin when no empty\n"));
        assert_eq!(editor.findings()[0]["tags"] == json!([1]), is_rich);
    }
}
