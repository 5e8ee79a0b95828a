//! The table of kinds is the one list of them. The tests that are meant to have every kind are held to it.

use std::fs;

use super::repository;
use crate::kinds::KINDS;

/// The files of each such test.
const MEANT_TO_HAVE_ALL: [&[&str]; 5] = [
    &["bt-macros/src/tests/valid_trees.txt"],
    &["embedded/every-kind/src/trees.rs"],
    &["tests/differential/tests/random/coverage.rs"],
    &["tests/guest/library/src/hosts/every_kind.rs"],
    &[
        "tests/save/every_kind.rs",
        "tests/save/later_kinds.rs",
        "tests/save/resume.rs",
    ],
];

/// No tree that awaits can be saved.
fn is_exempt(kind: &str, file: &str) -> bool {
    kind == "Await" && file.starts_with("tests/save")
}

#[test]
fn every_kind_is_in_each_test_that_is_meant_to_have_all() {
    let Some(root) = repository() else { return };
    let mut missing = Vec::new();
    for files in MEANT_TO_HAVE_ALL {
        let texts = files
            .iter()
            .map(|it| fs::read_to_string(root.join(it)).unwrap());
        let text: String = texts.collect();
        let words: Vec<_> = text.split(|it: char| !it.is_alphanumeric()).collect();
        let kinds = KINDS.iter().map(|it| it.name);
        let absent = kinds.filter(|it| !words.contains(it) && !is_exempt(it, files[0]));
        missing.extend(absent.map(|kind| format!("`{kind}` in {}", files.join(" or "))));
    }
    assert!(missing.is_empty(), "add {missing:#?}");
}
