//! What the editor says that it can show, and plainer forms of what it cannot.

use gen_lsp_types::{MarkupContent, MarkupKind};
use serde_json::{Value, json};

use crate::play::render::report::safe;

#[derive(Clone, Copy)]
pub(super) struct Abilities {
    pub(super) hover: Markup,
    pub(super) documentation: Markup,
    /// Whether it knows the sorts of completion that came after the protocol's first version.
    pub(super) later_kinds: bool,
    pub(super) related_places: bool,
    pub(super) fading: bool,
    pub(super) quick_fixes: bool,
    pub(super) preferred_fixes: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Markup {
    Markdown,
    Plain,
}

impl Abilities {
    /// From its capabilities for `textDocument`. An editor that says nothing at all of a feature is sent all of it.
    pub(super) fn stated(stated: &Value) -> Self {
        let has = |feature: &str, detail: &str, fits: &dyn Fn(&Value) -> bool| {
            stated[feature].is_null() || stated[feature].pointer(detail).is_some_and(fits)
        };
        let lists = |item: Value| move |list: &Value| list.as_array().is_some_and(|list| list.contains(&item));
        // The formats are in the order in which the editor prefers them.
        let markup = |feature, detail| {
            if has(feature, detail, &|formats| formats[0] == "markdown") { Markup::Markdown } else { Markup::Plain }
        };
        Self {
            hover: markup("hover", "/contentFormat"),
            documentation: markup("completion", "/completionItem/documentationFormat"),
            later_kinds: has("completion", "/completionItemKind/valueSet", &Value::is_array),
            related_places: has("publishDiagnostics", "/relatedInformation", &|flag| flag == true),
            fading: has("publishDiagnostics", "/tagSupport/valueSet", &lists(json!(1))),
            quick_fixes: has("codeAction", "/codeActionLiteralSupport", &Value::is_object),
            preferred_fixes: has("codeAction", "/isPreferredSupport", &|flag| flag == true),
        }
    }
}

impl Markup {
    pub(super) fn content(self, markdown: &str) -> MarkupContent {
        let markdown = safe(markdown);
        match self {
            Self::Markdown => MarkupContent { kind: MarkupKind::Markdown, value: markdown.into_owned() },
            Self::Plain => MarkupContent { kind: MarkupKind::PlainText, value: without_fences(&markdown) },
        }
    }
}

fn without_fences(markdown: &str) -> String {
    let (mut kept, mut open_fence) = (Vec::new(), None);
    for line in markdown.lines() {
        match open_fence {
            Some(fence) if line == fence => open_fence = None,
            None if line.starts_with("```") => open_fence = Some(line.trim_end_matches(char::is_alphabetic)),
            _ => kept.push(line),
        }
    }
    kept.join("\n")
}
