//! The values of RON's numbers and quoted texts.

use std::borrow::Cow;

const SUFFIXES: [&str; 10] = ["f32", "f64", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"];

pub(super) fn number(written: &str) -> Option<f64> {
    written.parse().ok().or_else(|| integer(written).map(|whole| whole as f64)).or_else(|| plain(written).parse().ok())
}

pub(super) fn integer(written: &str) -> Option<i128> {
    let (sign, unsigned) = written.strip_prefix('-').map_or((1, written.trim_start_matches('+')), |rest| (-1, rest));
    let whole = match unsigned.split_at_checked(2) {
        Some(("0x", digits)) => i128::from_str_radix(&digits.replace('_', ""), 16),
        Some(("0o", digits)) => i128::from_str_radix(&plain(digits), 8),
        Some(("0b", digits)) => i128::from_str_radix(&plain(digits), 2),
        _ => plain(unsigned).parse(),
    };
    whole.ok().map(|whole| sign * whole)
}

fn plain(written: &str) -> String {
    SUFFIXES.iter().find_map(|suffix| written.strip_suffix(suffix)).unwrap_or(written).replace('_', "")
}

/// What stands between the quotes, where it starts in `written`, and whether backslashes escape in it.
fn inside(written: &str) -> (&str, usize, bool) {
    let raw = written.starts_with('r');
    let opener = if raw { written.find('"').unwrap_or_default() + 1 } else { 1 };
    (&written[opener..written.len() - (opener - usize::from(raw))], opener, !raw)
}

/// The value of a quoted text or character, or the offset of a bad escape. Line ends become `\n`.
pub(super) fn text(written: &str) -> Result<Cow<'_, str>, usize> {
    let (body, ..) = inside(written);
    if !body.contains(['\\', '\r']) {
        return Ok(body.into());
    }
    characters(written).map(|(offset, character)| character.ok_or(offset)).collect()
}

/// The offset in `written` of a byte of its value.
pub(super) fn offset(written: &str, byte: usize) -> usize {
    let (body, opener, _) = inside(written);
    let mut passed = 0;
    let found = characters(written).find(|(_, character)| {
        passed += character.map_or(1, char::len_utf8);
        passed > byte
    });
    found.map_or(opener + body.len(), |(offset, _)| offset)
}

/// Each character of the value with its offset in `written`. A bad escape is `None`.
fn characters(written: &str) -> impl Iterator<Item = (usize, Option<char>)> {
    let (body, opener, escapes) = inside(written);
    let mut rest = body;
    std::iter::from_fn(move || {
        let offset = opener + body.len() - rest.len();
        let (character, length) = match rest.chars().next()? {
            '\r' if rest.starts_with("\r\n") => (Some('\n'), 2),
            '\\' if escapes => {
                escape(&rest[1..]).map_or((None, 1), |(character, length)| (Some(character), length + 1))
            }
            other => (Some(other), other.len_utf8()),
        };
        rest = &rest[length..];
        Some((offset, character))
    })
}

/// The character that the text after a backslash stands for, and how many bytes say so.
fn escape(rest: &str) -> Option<(char, usize)> {
    let code = |digits: &str| char::from_u32(u32::from_str_radix(digits, 16).ok()?);
    Some(match rest.chars().next()? {
        'n' => ('\n', 1),
        'r' => ('\r', 1),
        't' => ('\t', 1),
        '0' => ('\0', 1),
        same @ ('\\' | '"' | '\'') => (same, 1),
        'x' => (code(rest.get(1..3)?)?, 3),
        'u' => {
            let (digits, _) = rest.strip_prefix("u{")?.split_once('}')?;
            (code(digits)?, digits.len() + 3)
        }
        _ => return None,
    })
}
