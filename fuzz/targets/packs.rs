//! Any bytes as a pack.

#![no_main]

use std::sync::LazyLock;

use duszek::source::Files;
use duszek_fuzz::load_from;
use tempfile::NamedTempFile;

static FILE: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    std::fs::write(FILE.path(), bytes).unwrap();
    if let Ok((files, level)) = Files::open(FILE.path())
        && !files.is_disk()
    {
        _ = load_from(&files, &level);
    }
});
