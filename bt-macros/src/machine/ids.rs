//! Positions in lists, each with a type of its own.

/// Declares each id, and lets it index the owner of its list.
macro_rules! ids {
    ($Owner:ty: $($Id:ident => $list:ident: $Item:ty),* $(,)?) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $Id(pub usize);

        $crate::machine::index!($Owner: $Id => $list: $Item);
    )*};
}

macro_rules! index {
    ($Owner:ty: $Id:ty => $list:ident: $Item:ty) => {
        impl<'t> std::ops::Index<$Id> for $Owner {
            type Output = $Item;

            fn index(&self, id: $Id) -> &$Item {
                &self.$list[id.0]
            }
        }

        impl<'t> std::ops::IndexMut<$Id> for $Owner {
            fn index_mut(&mut self, id: $Id) -> &mut $Item {
                &mut self.$list[id.0]
            }
        }
    };
}

pub(crate) use {ids, index};

/// Adds an item to a list, and gives its position.
pub fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}
