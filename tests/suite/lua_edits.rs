//! The build's edits of Lua's source fail loudly.

#[path = "../../tools/build/lua/edits.rs"]
mod edits;

use crate::common::{Game, assert_has};

fn edited(source: &str, edits: &str) -> Result<String, String> {
    let folder = Game::new("").with("lvm.c", source);
    let mut sources = edits::read_folder(folder.root());
    edits::apply(edits, &mut sources).map(|()| sources["lvm.c"].clone())
}

#[test]
fn an_edit_replaces_its_one_match_whatever_the_line_endings() {
    for source in ["a;\nb;\nc;", "a;\r\nb;\r\nc;"] {
        assert_eq!(edited(source, "@ lvm.c\n# Why.\n- a;\n- b;\n+ { $0 }").unwrap(), "{ a;\nb; }\nc;");
    }
}

#[test]
fn an_edit_that_does_not_match_exactly_once_is_refused() {
    assert_has(&edited("renamed();", "@ lvm.c\n- old()\n+ new()").unwrap_err(), &["lvm.c has this 0 times", "old()"]);
    assert_has(&edited("old(); old();", "@ lvm.c\n- old()\n+ new()").unwrap_err(), &["2 times"]);
    assert_has(&edited("old();", "@ moved.c\n- old()\n+ new()").unwrap_err(), &["no file \"moved.c\""]);
}
