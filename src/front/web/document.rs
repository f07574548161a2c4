//! Puts the page's source together as one HTML document, which needs nothing from anywhere else.

use std::borrow::Cow;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::Table;
use super::module::Module;

macro_rules! embedded {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$((concat!($folder, $name), include_str!(concat!("../../../web/", $folder, $name)))),*]
    };
}

const FRAME: &str = include_str!("../../../web/index.html");
/// In the order in which they apply.
pub(super) const STYLES: &[(&str, &str)] =
    embedded!("style/": "base.css", "gallery.css", "board.css", "panels.css", "game.css", "editor.css");
pub(super) const SCRIPTS: &[(&str, &str)] = embedded! { "page/":
    "about.js", "board.js", "choices.js", "completion.js", "disk.js", "dom.js", "drawing.js", "edit.js", "editor.js",
    "engine.js", "files.js", "gallery.js", "game.js", "graph.js", "icons.js", "main.js", "motion.js", "moves.js",
    "notices.js", "overlay.js", "packing.js", "picking.js", "puzzle.js", "routes.js", "screen.js", "seating.js",
    "server.js", "setup.js", "stage.js", "store.js", "study.js", "worker.js", "workers.js",
};

/// What the page is given when it opens.
#[derive(Default)]
pub(crate) struct Boot {
    /// The game to go straight into, and its title.
    pub(crate) game: Option<(Table, String)>,
    /// With the game, this names what the browser keeps of it.
    pub(crate) identity: String,
    /// Without it, the page asks the server that it came from.
    pub(crate) module: Option<Module>,
    pub(crate) seed: Option<u64>,
}

pub(crate) struct Document {
    pub(crate) html: String,
    /// Its content security policy, which it also holds itself.
    pub(super) policy: String,
}

pub(crate) fn document(boot: &Boot) -> Document {
    let script = linked("main.js");
    let style: String = STYLES.iter().map(|(path, _)| file(path)).collect();
    // Inline styles are for the report's frame, which inherits this. They can fetch nothing.
    let (wasm, reach) = match boot.module {
        Some(_) => (" 'wasm-unsafe-eval'", "worker-src blob:"),
        None => ("", "connect-src 'self'"),
    };
    let policy = format!(
        "default-src 'none'; script-src 'sha256-{}'{wasm}; style-src 'unsafe-inline'; img-src data:; {reach}; \
         base-uri 'none'; form-action 'none'",
        digest(&script)
    );
    let game =
        |(table, _): &(Table, String)| json!({ "id": format!("given/{}", digest(&boot.identity)), "table": table });
    let module = |module: &Module| json!({ "loader": module.loader, "packed": packed(&module.wasm) });
    // JavaScript holds whole numbers exactly only so far.
    let seed = boot.seed.map(|seed| seed % (1 << 48));
    let given = json!({
        "game": boot.game.as_ref().map(game),
        "run": boot.module.is_none().then(std::process::id),
        "module": boot.module.as_ref().map(module),
        "seed": seed,
    });
    // Without a `<`, no text can end the element that it is in.
    let given = given.to_string().replace('<', "\\u003c");
    let title = boot.game.as_ref().map_or("tittat", |(_, title)| title).replace('&', "&amp;").replace('<', "&lt;");
    let scripts =
        format!(r#"<script type="application/json" id="boot">{given}</script><script type="module">{script}</script>"#);
    // From the end backwards, so that nothing which is filled in is searched again.
    let html = FRAME
        .replacen("<!--scripts-->", &scripts, 1)
        .replacen("<!--style-->", &format!("<style>{style}</style>"), 1)
        .replacen("{title}", &title, 1)
        .replacen("{policy}", &policy, 1);
    Document { html, policy }
}

pub(super) fn digest(text: &str) -> String {
    BASE64_STANDARD.encode(Sha256::digest(text))
}

fn packed(bytes: &[u8]) -> String {
    const LEVEL: u8 = 8;
    BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, LEVEL))
}

/// A build for development reads the page from the folder `TITTAT_PAGE`, so that a change needs only a reload.
fn file(path: &str) -> Cow<'static, str> {
    #[cfg(debug_assertions)]
    if let Some(folder) = std::env::var_os("TITTAT_PAGE") {
        return std::fs::read_to_string(std::path::Path::new(&folder).join(path)).unwrap_or_default().into();
    }
    let (_, text) = STYLES.iter().chain(SCRIPTS).find(|(known, _)| *known == path).expect("the page has this file");
    // A browser takes the script's hash after it has made the line ends plain.
    if text.contains('\r') { text.replace("\r\n", "\n").into() } else { Cow::Borrowed(text) }
}

/// A module and all that it imports as one script, each in a function of its own.
///
/// It knows only the forms that the page uses: `import { … } from "./NAME";` and `export` before a declaration,
/// both at the start of a line, and no cycles.
fn linked(entry: &str) -> String {
    fn add(name: &str, seen: &mut Vec<String>, script: &mut String) {
        seen.push(name.to_owned());
        let (mut body, mut exports) = (String::new(), Vec::new());
        let text = file(&format!("page/{name}"));
        for line in text.lines() {
            if let Some((names, path)) = line.strip_prefix("import ").and_then(|rest| rest.split_once(" from \"./")) {
                let other = path.trim_end_matches("\";");
                if !seen.iter().any(|known| known == other) {
                    add(other, seen, script);
                }
                body += &format!("const {names} = modules[\"{other}\"];\n");
                continue;
            }
            let declaration = line.strip_prefix("export ");
            let words = declaration.unwrap_or_default().split(|it: char| !it.is_alphanumeric() && it != '_');
            exports.extend(words.filter(|word| !["", "async", "function", "class", "const"].contains(word)).take(1));
            body += declaration.unwrap_or(line);
            body.push('\n');
        }
        *script += &format!("modules[\"{name}\"] = (() => {{\n{body}return {{ {} }};\n}})();\n", exports.join(", "));
    }
    let mut script = "const modules = {};\n".to_owned();
    add(entry, &mut Vec::new(), &mut script);
    script
}
