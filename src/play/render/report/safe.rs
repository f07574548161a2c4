//! Keeps users' text from steering the terminal.

use std::borrow::Cow;

/// `text` with a visible sign in place of each control character but `\n` and `\t`, one character for one.
pub(crate) fn safe(text: &str) -> Cow<'_, str> {
    if text.chars().all(|character| visible(character) == character) {
        text.into()
    } else {
        text.chars().map(visible).collect()
    }
}

fn visible(character: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match character {
        '\n' | '\t' => character,
        '\0'..='\u{1f}' => {
            char::from_u32(CONTROL_PICTURES + u32::from(character)).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
        '\u{7f}' => '␡',
        // The second set of controls, Unicode's own line ends, and the marks that turn the direction of writing.
        '\u{80}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn controls_become_visible() {
        assert_eq!(super::safe("a\u{1b}[2J\u{7}\r\u{9b}\u{202e}é\n"), "a␛[2J␇␍\u{fffd}\u{fffd}é\n");
    }
}
