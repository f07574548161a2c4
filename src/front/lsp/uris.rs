//! Between paths and `file:` URIs.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b':');

/// `None` for a document that is no file, such as one that has never been saved.
pub(super) fn path(uri: &Uri) -> Option<PathBuf> {
    let (_, rest) = uri.0.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(both) => both.split_at(both.find('/')?),
        None => ("", rest),
    };
    let is_local = host.is_empty() || host.eq_ignore_ascii_case("localhost");
    let bytes: Vec<u8> = percent_decode_str(path).collect();
    cfg_select! {
        unix => {
            use std::os::unix::ffi::OsStringExt;
            is_local.then(|| std::ffi::OsString::from_vec(bytes).into())
        }
        _ => {
            let path = String::from_utf8(bytes).ok()?.replace('/', "\\");
            Some(if is_local { path.trim_start_matches('\\').into() } else { format!("\\\\{host}{path}").into() })
        }
    }
}

pub(super) fn of(path: &Path) -> Option<Uri> {
    let path = std::path::absolute(path).ok()?;
    let is_separator = |byte: u8| std::path::is_separator(char::from(byte));
    let bytes: Vec<u8> =
        path.as_os_str().as_encoded_bytes().iter().map(|&byte| if is_separator(byte) { b'/' } else { byte }).collect();
    let lead = match bytes.as_slice() {
        [b'/', b'/', ..] if cfg!(windows) => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    Some(Uri(format!("{lead}{}", percent_encode(&bytes, ESCAPED))))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn paths_and_uris_convert_both_ways() {
        let (file, uri) =
            (Path::new("/games/my #1 misère.tat"), Uri::from("file:///games/my%20%231%20mis%C3%A8re.tat"));
        assert_eq!((of(file), path(&uri).as_deref()), (Some(uri), Some(file)));
        for other in ["file://localhost/a.tat", "file:/a.tat", "FILE:///%61.tat"] {
            assert_eq!(path(&other.into()), Some("/a.tat".into()), "{other}");
        }
        for no_file in ["untitled:Untitled-1", "file://elsewhere/a.tat", "a.tat"] {
            assert_eq!(path(&no_file.into()), None, "{no_file}");
        }
    }
}
