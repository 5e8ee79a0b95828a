//! The arguments of `Finally`.

use super::futures::if_given;
use super::reader::Reader;
use crate::tree::Kind;

impl Reader<'_> {
    pub fn finally(&mut self) -> Option<Kind> {
        let expression = self.arguments.positional.map(|it| self.effect_of(it));
        let after = self.endings(true);
        match if_given(expression).ok()? {
            Some(expression) => Some(Kind::Finally(expression, after)),
            None => (self.node.children().len() == 2).then_some(Kind::CleanUp(after)),
        }
    }
}
