//! The indented text tree.

use core::fmt::{self, Display, Formatter, Write};

use super::Node;

/// Writes one node a line. `annotate` may add to the line, before the doc comment.
pub(super) fn write_tree(
    f: &mut Formatter<'_>,
    root: Node,
    annotate: &impl Fn(&mut Formatter<'_>, Node) -> fmt::Result,
) -> fmt::Result {
    write_branch(f, root, None, annotate)
}

fn write_branch(
    f: &mut Formatter<'_>,
    node: Node,
    indent: Option<&Indent<'_>>,
    annotate: &impl Fn(&mut Formatter<'_>, Node) -> fmt::Result,
) -> fmt::Result {
    write!(f, "{node}")?;
    annotate(f, node)?;
    if let Some(doc) = node.doc() {
        write!(OneLine(&mut *f), "  // {doc}")?;
    }

    let mut children = node.children().peekable();
    while let Some(child) = children.next() {
        let is_last = children.peek().is_none();
        f.write_char('\n')?;
        Indent::write(indent, f)?;
        f.write_str(if is_last { "└─ " } else { "├─ " })?;
        let rail = if is_last { "   " } else { "│  " };
        write_branch(
            f,
            child,
            Some(&Indent {
                outer: indent,
                rail,
            }),
            annotate,
        )?;
    }
    Ok(())
}

/// The start of a line, as a list on the stack, since there is no heap.
struct Indent<'a> {
    outer: Option<&'a Self>,
    rail: &'static str,
}

impl Indent<'_> {
    fn write(indent: Option<&Self>, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(indent) = indent else { return Ok(()) };
        Self::write(indent.outer, f)?;
        f.write_str(indent.rail)
    }
}

/// Keeps users' text on one line, and keeps it from sending commands to a terminal.
pub(super) struct OneLine<W>(pub W);

impl<W: Write> Write for OneLine<W> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let mut plain = 0;
        for (at, found) in text.match_indices(is_unprintable) {
            self.0.write_str(&text[plain..at])?;
            plain = at + found.len();
            if found.starts_with(char::is_whitespace) {
                self.0.write_char(' ')?;
            } else {
                write!(self.0, "{}", found.escape_unicode())?;
            }
        }
        self.0.write_str(&text[plain..])
    }
}

/// Control characters, Unicode's line and paragraph separators, and the two that XML forbids.
fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
}

/// Writes at most this many characters of `text`, and `…` if it has more.
pub(crate) fn write_clipped(out: impl Write, characters: usize, text: impl Display) -> fmt::Result {
    let mut clipped = Clipped {
        out,
        room: Some(characters),
    };
    let result = write!(clipped, "{text}");
    if clipped.room.is_some() {
        result
    } else {
        clipped.out.write_char('…')
    }
}

/// Fails once it is full, which stops the formatting of a long value early.
struct Clipped<W> {
    out: W,
    /// `None` once the text has been cut.
    room: Option<usize>,
}

impl<W: Write> Write for Clipped<W> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = self.room.ok_or(fmt::Error)?;
        // Most texts have too few bytes to be too long, and need no search.
        let cut = (text.len() > room).then(|| text.char_indices().nth(room));
        if let Some((cut, _)) = cut.flatten() {
            self.out.write_str(&text[..cut])?;
            self.room = None;
            return Err(fmt::Error);
        }
        self.room = Some(room - text.chars().count());
        self.out.write_str(text)
    }
}
