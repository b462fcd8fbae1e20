//! `file:` addresses and the paths that they name.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');

/// `None` for anything but a file that this machine has a path for.
pub fn to_path(uri: &str) -> Option<PathBuf> {
    let rest = percent_decode_str(uri.strip_prefix("file://")?).decode_utf8().ok()?;
    let (host, path) = rest.split_once('/')?;
    let is_here = host.is_empty() || host == "localhost";
    match (cfg!(windows), is_here) {
        // The drive follows the slash.
        (true, true) => Some(path.into()),
        // A share, such as the files of WSL.
        (true, false) => Some(format!("//{host}/{path}").into()),
        (false, true) => Some(format!("/{path}").into()),
        (false, false) => None,
    }
}

pub fn from_path(path: &Path) -> String {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let escaped = |text| utf8_percent_encode(text, ESCAPED);
    match path.strip_prefix("//") {
        Some(share) if cfg!(windows) => format!("file://{}", escaped(share)),
        _ => format!("file:///{}", escaped(path.trim_start_matches('/'))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn names(uri: &str, path: &str) {
        assert_eq!(to_path(uri), Some(path.into()));
        assert_eq!(from_path(Path::new(path)), uri);
    }

    #[cfg(unix)]
    #[test]
    fn only_this_machine_has_paths() {
        names("file:///a%20b/%C3%A9.md", "/a b/é.md");
        assert_eq!(to_path("file://localhost/a.md"), Some("/a.md".into()));
        assert_eq!(to_path("file://host/a.md"), None);
        assert_eq!(to_path("untitled:a.md"), None);
    }

    #[cfg(windows)]
    #[test]
    fn drives_and_shares_have_paths() {
        names("file:///C:/a%20b/%C3%A9.md", r"C:\a b\é.md");
        names("file://wsl.localhost/Debian/a.md", r"\\wsl.localhost\Debian\a.md");
        assert_eq!(to_path("file:///c%3A/a.md"), Some(r"C:\a.md".into()));
        assert_eq!(to_path("untitled:a.md"), None);
    }
}
