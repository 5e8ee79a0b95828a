//! What is made for rust-analyzer. `.ci/editor` tries it in the real one.

use super::repository;
use crate::editor::vocabulary::{reference, section};
use crate::kinds::KINDS;

#[test]
fn each_kind_has_a_section_of_the_reference_that_names_its_options() {
    let Some(root) = repository() else { return };
    let reference = reference(&root.join("bt-core"));
    for kind in KINDS {
        let own = section(&reference, kind.name);
        assert!(own.contains(&format!("`{}", kind.name)), "{}", kind.name);
        for option in kind.options {
            let text = option
                .topic
                .map_or(own.clone(), |it| section(&reference, it));
            for word in option.words.iter().chain([&option.name]) {
                assert!(text.contains(word), "`{word}` of `{}`", kind.name);
            }
        }
    }
}

#[test]
fn a_section_takes_in_its_code_and_its_subsections() {
    let page = "## A, B\na\n```\n# hidden\n```\n### Below\nb\n## C\nc\n";
    assert_eq!(section(page, "B"), "a\n```\n# hidden\n```\n### Below\nb\n");
    assert_eq!(section(page, "C"), "c\n");
    assert_eq!(section(page, "hidden"), "");
}
