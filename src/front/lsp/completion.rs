//! Completions, as the protocol has them.

use gen_lsp_types::{CompletionItem, CompletionItemKind as Kind, Documentation, TextEdit};

use super::abilities::Abilities;
use super::{Document, places};
use crate::front::editing::{Offer, OfferKind, completions};

pub(super) fn at(document: &Document, offset: usize, able: Abilities) -> Vec<CompletionItem> {
    let (replaced, offers) = completions(&document.source, offset, document.findings.last_game().as_ref());
    let range = places::range(&document.source, replaced);
    let item = |offer: Offer| CompletionItem {
        label: offer.label,
        // Editors differ in what they take for a word, so each offer says what it replaces.
        text_edit: Some(TextEdit { range, new_text: offer.insert }.into()),
        kind: Some(match offer.kind {
            OfferKind::Constant | OfferKind::Cell if !able.later_kinds => Kind::Value,
            OfferKind::Keyword => Kind::Keyword,
            OfferKind::Constant => Kind::Constant,
            OfferKind::Variable => Kind::Variable,
            OfferKind::Function => Kind::Function,
            OfferKind::PlayerOrKind => Kind::Class,
            OfferKind::Cell => Kind::EnumMember,
            OfferKind::Part => Kind::Module,
        }),
        detail: offer.detail,
        documentation: offer.explanation.map(|text| Documentation::MarkupContent(able.documentation.content(&text))),
        ..CompletionItem::default()
    };
    offers.into_iter().map(item).collect()
}
