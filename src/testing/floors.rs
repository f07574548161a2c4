//! Holds each floor of the package to those below it. Code that is built only for tests may reach anywhere.
//!
//! It reads the source as `rustfmt` lays it out.

use std::path::{Path, PathBuf};

const FLOORS: [&str; 8] = ["language", "model", "engine", "search", "play", "analysis", "front", "api"];

/// The lines of a file that are part of the product, numbered from 1, and the modules that it declares for tests.
fn product_lines(text: &str) -> (Vec<(usize, &str)>, Vec<&str>) {
    let (mut product, mut test_modules) = (Vec::new(), Vec::new());
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim_start().starts_with("//"));
    while let Some((number, line)) = lines.next() {
        let code = line.trim_start();
        if code == "#![cfg(test)]" {
            break;
        } else if code == "#[cfg(test)]" || code.starts_with("#[cfg(all(test,") {
            let indentation = &line[..line.len() - code.len()];
            let ends_item = |(_, line): &(usize, &str)| {
                line.strip_prefix(indentation).is_some_and(|it| !it.starts_with(' ') && it.ends_with([';', '}', ',']))
            };
            let last = lines.find(ends_item).map(|(_, line)| line);
            test_modules.extend(last.and_then(|line| line.rsplit_once("mod ")?.1.strip_suffix(';')));
        } else {
            product.push((number, line));
        }
    }
    (product, test_modules)
}

/// What is wrong with a line of a module that lies `depth` levels below the root, on the floor of this index.
fn breach(line: &str, floor: usize, depth: usize) -> Option<String> {
    let to_the_root = "super::".repeat(depth);
    let paths = line.split("crate::").skip(1).chain(line.split(&to_the_root).skip(1));
    let mut reached = paths.map(|path| path.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default());
    if let Some(above) = reached.find(|name| !FLOORS[..=floor].contains(name)) {
        return Some(format!("`crate::{above}` is no floor at or below `{}`", FLOORS[floor]));
    }
    // WebAssembly has no such clock, and says so only by a panic.
    let has_system_clock = line.contains("std::time::") && (line.contains("Instant") || line.contains("SystemTime"));
    (has_system_clock && FLOORS[floor] != "front").then(|| "use the clock of `web_time`".to_owned())
}

/// Judges the module at `path`, which has no extension, and all that lie within it. Gives how many files it read.
fn judge(path: &Path, floor: usize, depth: usize, breaches: &mut Vec<String>) -> usize {
    let Some(file) = [path.with_extension("rs"), path.join("mod.rs")].into_iter().find(|file| file.is_file()) else {
        return 0;
    };
    let text = std::fs::read_to_string(&file).unwrap();
    let (lines, test_modules) = product_lines(&text);
    for (number, line) in lines {
        breaches.extend(breach(line, floor, depth).map(|why| format!("{}:{number}: {why}", file.display())));
    }
    let entries = std::fs::read_dir(path).into_iter().flatten().map(|entry| entry.unwrap().path().with_extension(""));
    let inner: std::collections::BTreeSet<PathBuf> = entries.collect();
    let is_product = |inner: &&PathBuf| test_modules.iter().chain(&["mod"]).all(|name| !inner.ends_with(name));
    1 + inner.iter().filter(is_product).map(|inner| judge(inner, floor, depth + 1, breaches)).sum::<usize>()
}

#[test]
fn each_floor_uses_only_those_below_it() {
    let (src, mut breaches) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new());
    let root = std::fs::read_to_string(src.join("lib.rs")).unwrap();
    let modules = product_lines(&root).0.into_iter().filter_map(|(_, line)| line.split_once("mod "));
    assert_eq!(modules.map(|(_, name)| name.trim_end_matches(';')).collect::<Vec<_>>(), FLOORS);
    for (floor, name) in FLOORS.iter().enumerate() {
        assert!(judge(&src.join(name), floor, 1, &mut breaches) > 1, "{name}");
    }
    assert!(breaches.is_empty(), "\n{}", breaches.join("\n"));
}

#[test]
fn every_way_upstairs_is_seen() {
    let upwards =
        ["use crate::play::session;", "crate::Game", "use crate::{model, front};", "super::super::front::run()"];
    assert!(upwards.iter().all(|line| breach(line, 3, 2).is_some()));
    assert!(breach("use std::time::{Duration, Instant};", 3, 2).is_some());
    assert_eq!(breach("crate::model::f(crate::search::g(), super::h)", 3, 2), None);

    let text = "#[cfg(test)]\nmod a;\nuse b;\n#[cfg(test)]\nmod tests {\n    use c;\n}\n// d\nuse e;";
    assert_eq!(product_lines(text), (vec![(3, "use b;"), (9, "use e;")], vec!["a"]));
}
