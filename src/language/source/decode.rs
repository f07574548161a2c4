//! From the bytes that an editor saved to text.

use crate::language::text::with_plain_line_ends;
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Reads UTF-8, UTF-16, UTF-32 or Windows-1252, and makes every line end in `\n`. `None` if the bytes are not text.
pub(crate) fn decode(bytes: &[u8]) -> Option<String> {
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] => utf_32(bytes, u32::from_le_bytes)?,
        [0, 0, 0xfe, 0xff, ..] => utf_32(bytes, u32::from_be_bytes)?,
        _ => match Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or_else(|| unmarked_utf_16(bytes)) {
            Some(encoding) if encoding != encoding_rs::UTF_8 => {
                encoding.decode_without_bom_handling_and_without_replacement(bytes)?.into_owned()
            }
            _ => utf_8_or_windows(bytes),
        },
    };
    is_text(&text).then(|| with_plain_line_ends(&text))
}

fn utf_32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Option<String> {
    let (units, rest) = bytes.as_chunks();
    units.iter().map(|&bytes| char::from_u32(unit(bytes))).collect::<Option<_>>().filter(|_| rest.is_empty())
}

/// Keywords are ASCII, so in UTF-16 many bytes are zero, and nearly all on one side of their pairs.
fn unmarked_utf_16(bytes: &[u8]) -> Option<&'static Encoding> {
    let zeros = |side: usize| bytes.iter().skip(side).step_by(2).filter(|&&byte| byte == 0).count();
    let mostly = |these: usize, those: usize| these * 8 > bytes.len() && these > those * 4;
    let (even, odd) = (zeros(0), zeros(1));
    mostly(odd, even).then_some(UTF_16LE).or(mostly(even, odd).then_some(UTF_16BE))
}

/// A file that two editors have worked on may hold both, so each line is judged alone.
fn utf_8_or_windows(bytes: &[u8]) -> String {
    let lines = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).split_inclusive(|&byte| byte == b'\n');
    lines
        .map(|line| str::from_utf8(line).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(line).0, Into::into))
        .collect()
}

/// A few control characters are a mistake to point at; a zero or a great many mean another kind of file.
fn is_text(text: &str) -> bool {
    let controls =
        text.chars().filter(|&character| character.is_control() && !"\t\n\r\u{c}\u{1b}".contains(character)).count();
    !text.contains('\0') && (controls < 8 || controls * 20 < text.chars().count())
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "game “Misère”\nplayers X, O\n";

    #[test]
    fn every_encoding_gives_the_same_text() {
        let utf_16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
        let marked = format!("\u{feff}{TEXT}");
        let forms = [
            marked.clone().into_bytes(),
            TEXT.replace('\n', "\r\n").into_bytes(),
            TEXT.replace('\n', "\r").into_bytes(),
            format!("{TEXT}\u{1a}").into_bytes(),
            WINDOWS_1252.encode(TEXT).0.into_owned(),
            utf_16(&marked, u16::to_le_bytes),
            utf_16(&marked, u16::to_be_bytes),
            utf_16(TEXT, u16::to_le_bytes),
            utf_16(TEXT, u16::to_be_bytes),
            marked.chars().flat_map(|character| u32::from(character).to_le_bytes()).collect(),
        ];
        for bytes in forms {
            assert_eq!(decode(&bytes).as_deref(), Some(TEXT), "{bytes:?}");
        }
    }

    #[test]
    fn lines_may_differ_in_encoding() {
        assert_eq!(decode(b"# Mis\xe8re\n# Mis\xc3\xa8re").as_deref(), Some("# Misère\n# Misère"));
    }

    #[test]
    fn other_files_are_not_text() {
        let noise: Vec<u8> = (1..=255).collect();
        for bytes in [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".as_slice(), &[0; 64], b"\xff\xfeg\0a", &noise] {
            assert_eq!(decode(bytes), None, "{bytes:?}");
        }
    }
}
