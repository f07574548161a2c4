//! Builds the engine as WebAssembly, from the source that this program was built from.
//!
//! That takes a target which most people have not installed, so it is left until it is needed. Cargo works in the
//! cache folder, and knows when there is nothing to do.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source;

const TARGET: &str = "wasm32-unknown-unknown";
const SOURCE: &str = env!("CARGO_MANIFEST_DIR");
const MANIFEST: &str = include_str!("../../../web/module/manifest.toml");
const PROGRAMS: [(&str, &str); 2] = [
    ("engine.rs", include_str!("../../../web/module/engine.rs")),
    ("binder.rs", include_str!("../../../web/module/binder.rs")),
];
/// A module's stack cannot grow, and deeply nested rules need this much.
const STACK: &str = "link-arg=-zstack-size=8388608";

pub(crate) struct Module {
    pub(super) wasm: Vec<u8>,
    /// The script by which a worker starts it.
    pub(super) loader: String,
}

fn refusal(message: impl Into<String>, help: impl Into<String>) -> Box<Diagnostic> {
    Diagnostic::new(Code::File, message).help(help).into()
}

/// `note` is told if this will take a while.
pub(crate) fn build(note: impl FnOnce(&str)) -> Result<Module, Box<Diagnostic>> {
    let folder = source::own_folder("XDG_CACHE_HOME", ".cache")
        .ok_or_else(|| refusal("there is no cache folder in which to build the engine", "set `XDG_CACHE_HOME`"))?
        .join("module");
    let unusable = |error| refusal(format!("`{}` cannot be used: {error}", folder.display()), "set `XDG_CACHE_HOME`");
    require_target()?;
    let lock_file = own_lock_file()?;
    fs::create_dir_all(&folder).map_err(unusable)?;
    let turn = fs::File::create(folder.join("turn")).map_err(unusable)?;
    turn.lock().map_err(unusable)?;

    let manifest = MANIFEST.replace("\"{source}\"", &serde_json::json!(SOURCE).to_string());
    for (name, text) in PROGRAMS.into_iter().chain([("Cargo.toml", &*manifest)]) {
        write_if_changed(&folder.join(name), text)?;
    }
    // Cargo keeps to the versions in it, and adds those of the binder.
    if write_if_changed(&folder.join("tittat.lock"), &lock_file)? {
        source::write_text(&folder.join("Cargo.lock"), &lock_file)?;
    }
    let (built, bound) = (folder.join("target").join(TARGET).join("release/engine.wasm"), folder.join("bound"));
    if !built.exists() {
        note("Building the engine for browsers. This takes a few minutes, once.");
    }
    run(cargo(&folder, "rustc").args(["--lib", "--release", "--target", TARGET, "--", "-C", STACK]))?;
    let changed = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    if changed(&bound.join("engine_bg.wasm")) <= changed(&built) {
        run(cargo(&folder, "run").args(["--bin", "binder", "--"]).args([&built, &bound]))?;
    }
    let wasm = fs::read(bound.join("engine_bg.wasm")).map_err(unusable)?;
    Ok(Module { wasm, loader: fs::read_to_string(bound.join("engine.js")).map_err(unusable)? })
}

fn require_target() -> Result<(), Box<Diagnostic>> {
    let rustc = Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET]).output();
    let install = format!("run `rustup target add {TARGET}`, and then this again");
    match rustc {
        Ok(found) if Path::new(String::from_utf8_lossy(&found.stdout).trim()).is_dir() => Ok(()),
        Ok(_) => Err(refusal("`share` needs Rust's target for WebAssembly, which is not installed", install)),
        Err(_) => Err(refusal("`share` needs Rust, and `rustc` cannot be run", format!("install Rust, {install}"))),
    }
}

/// It fails if the source is gone, or is that of another version.
fn own_lock_file() -> Result<String, Box<Diagnostic>> {
    let entry =
        [concat!("name = \"", env!("CARGO_PKG_NAME"), "\""), concat!("version = \"", env!("CARGO_PKG_VERSION"), "\"")];
    let is_ours =
        |text: &String| text.lines().zip(text.lines().skip(1)).any(|(name, version)| [name, version] == entry);
    fs::read_to_string(Path::new(SOURCE).join("Cargo.lock")).ok().filter(is_ours).ok_or_else(|| {
        let message = format!("`share` needs the source of this tittat, which is no longer in `{SOURCE}`");
        refusal(message, "install tittat again with `cargo install --path .`, and keep its folder")
    })
}

/// Cargo would build again after a file is written.
fn write_if_changed(path: &Path, text: &str) -> Result<bool, Box<Diagnostic>> {
    let has_changed = !fs::read_to_string(path).is_ok_and(|old| old == text);
    if has_changed {
        source::write_text(path, text)?;
    }
    Ok(has_changed)
}

fn cargo(folder: &Path, command: &str) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.args([command, "--quiet", "--manifest-path"]).arg(folder.join("Cargo.toml"));
    cargo.arg("--target-dir").arg(folder.join("target")).stdin(Stdio::null());
    cargo
}

fn run(cargo: &mut Command) -> Result<(), Box<Diagnostic>> {
    const LINES_SHOWN: usize = 20;
    let said = match cargo.output() {
        Ok(output) if output.status.success() => return Ok(()),
        Ok(output) => String::from_utf8_lossy(&output.stderr).into_owned(),
        Err(error) => error.to_string(),
    };
    let last: Vec<&str> = said.lines().skip(said.lines().count().saturating_sub(LINES_SHOWN)).collect();
    Err(refusal("`cargo` could not build the engine for browsers", last.join("\n")))
}
