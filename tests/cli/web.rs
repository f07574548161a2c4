//! `tittat web` and `tittat share`, without a browser. `tests/browser` has the rest.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::harness::Sandbox;

const RULES: &str = "game \"Mine\" extends \"tic-tac-toe\"\n";

struct Server {
    child: Child,
    host: String,
    /// The secret, between slashes.
    path: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

impl Server {
    fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        let args = [&["web", "--port", "0", "--no-open"], args].concat();
        let mut child = sandbox.command(&args).stdout(Stdio::piped()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, secret) = address.strip_prefix("http://").unwrap().split_once('/').unwrap();
        Self { child, host: host.to_owned(), path: format!("/{secret}") }
    }

    fn send(&self, request: &str) -> String {
        let (mut stream, mut response) = (TcpStream::connect(&self.host).unwrap(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn post(&self, body: &str) -> String {
        let (Self { host, path, .. }, length) = (self, body.len());
        format!(
            "POST {path}ask HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\nContent-Length: {length}\r\n\r\n{body}"
        )
    }

    fn ask(&self, message: Value) -> Value {
        serde_json::from_str(self.send(&self.post(&message.to_string())).split_once("\r\n\r\n").unwrap().1).unwrap()
    }
}

#[test]
fn the_server_answers_only_its_own_page() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, &[]);
    let Server { host, path, .. } = &server;
    assert!(host.starts_with("127.0.0.1:") && path.len() > 32);
    assert_ne!(*path, Server::start(&sandbox, &[]).path);

    let (get, post) = (format!("GET {path} HTTP/1.1\r\nHost: {host}\r\n\r\n"), server.post(r#"{"ask":"ping"}"#));
    let page = server.send(&get);
    assert!(page.contains("Content-Security-Policy: default-src 'none'; script-src 'sha256-"), "{page:.600}");
    let (own_host, own_origin) = (format!("Host: {host}\r\n"), format!("Origin: http://{host}\r\n"));
    for (request, status) in [
        (get.clone(), "200"),
        (post.clone(), "200"),
        (get.replace(path, "/"), "403"),
        (post.replace(path, "/0123456789abcdef0123456789abcdef/"), "403"),
        (get.replace(&own_host, "Host: elsewhere.invalid\r\n"), "403"),
        (get.replace(&own_host, ""), "403"),
        (post.replace(&own_origin, "Origin: http://elsewhere.invalid\r\n"), "403"),
        (post.replace(&own_origin, "Origin: null\r\n"), "403"),
        (post.replace(&own_origin, ""), "403"),
        (get.replace(path, &format!("{path}../mine.tat")), "404"),
        (post.replace("Length: 14", "Length: 99999999999"), "413"),
        (post.replace("Length: 14", "Length: many"), "400"),
        (get.replace(&own_host, &format!("Long: {}\r\n", "x".repeat(70_000))), "400"),
    ] {
        assert_eq!(&server.send(&request)[9..12], status, "{request:.200}");
    }
    assert!(server.ask(json!({ "ask": "view", "table": 3 }))["error"].is_string());
    assert!(server.ask(json!({ "ask": "write", "text": RULES, "over": "" }))["error"].is_string());
}

#[test]
fn a_file_is_saved_with_its_own_line_ends_and_never_over_a_newer_version() {
    let sandbox = Sandbox::new();
    let server = Server::start(sandbox.write("mine.tat", RULES.replace('\n', "\r\n")), &["mine.tat"]);
    assert_eq!(server.ask(json!({ "ask": "read" }))["answer"]["text"], RULES);
    let write = |text: &str| server.ask(json!({ "ask": "write", "text": text, "over": RULES }));
    assert!(write("# one\n")["answer"].is_object());
    assert!(write("# two\n")["error"].as_str().unwrap().contains("changed on disk"));
    assert_eq!(sandbox.read("mine.tat"), "# one\r\n");
}

#[test]
fn a_stop_that_overtakes_its_search_still_stops_it() {
    let server = Server::start(&Sandbox::new(), &[]);
    let rules = &server.ask(json!({ "ask": "shipped", "name": "hex" }))["answer"];
    let table = json!({ "rules": rules, "options": {}, "steps": [], "at": 0, "seats": [] });
    server.ask(json!({ "ask": "stop", "search": "one" }));
    let checked = server.ask(json!({ "ask": "check", "search": "one", "table": table, "seconds": 60, "seed": 0 }));
    assert!(checked["answer"]["summary"][0].as_str().unwrap().starts_with("stopped early"), "{checked}");
}

#[test]
fn wrong_usage_is_refused_before_anything_is_served_or_written() {
    let sandbox = Sandbox::new();
    let server = Server::start(sandbox.write("mine.tat", RULES), &[]);
    let port = server.host.split_once(':').unwrap().1;
    for (args, words) in [
        (&["web", "--no-open", "--port", port][..], "another port"),
        (&["web", "--no-open", "nothing.tat"], "nothing.tat"),
        (&["share", "mine.tat"], ".html"),
        (&["share", "out.html", "--set", "size=3"], "GAME"),
    ] {
        let output = sandbox.run(args);
        assert!(output.code == 2 && output.stderr.contains(words), "{output:?}");
    }
    assert_eq!(sandbox.read("mine.tat"), RULES);
}

#[cfg(unix)]
#[test]
fn share_says_which_command_adds_the_missing_target() {
    let sandbox = Sandbox::new();
    // `echo` stands in for a compiler that names a folder which is not there.
    std::os::unix::fs::symlink("/bin/echo", sandbox.path("rustc")).unwrap();
    let output = sandbox.command(&["share", "hex", "hex.html"]).env("PATH", sandbox.path("")).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("not installed") && said.contains("rustup target add wasm32-unknown-unknown"), "{said}");
    assert_eq!((output.status.code(), sandbox.path("hex.html").exists()), (Some(2), false));
}
