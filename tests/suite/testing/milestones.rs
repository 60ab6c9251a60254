//! A play knows what it is for.

use super::{PLAY, add_a_logo, answer, expect_lines, kept_quest, quest};
use crate::common::assert_has;

#[test]
fn keep_writes_the_milestones_in_order_and_with_no_ticks() {
    let wanted = [
        r#"world.scene == "naming""#,
        r#"name == "Ada""#,
        r#"world.scene == "village""#,
        "quest.asked == true",
        "quest.keys >= 1",
        r#"world.scene == "ending""#,
    ];
    assert_eq!(expect_lines(&kept_quest()), wanted.map(|condition| format!("expect {condition} next")));
}

#[test]
fn nothing_accepts_a_play_that_never_leaves_the_menu() {
    let game = kept_quest();
    let accepted = game.read("tests/quest.expected/ticks.txt");
    add_a_logo(&game);
    let missed = r#"expected world.scene == "naming" next, but the play does not get there"#;
    assert_has(&game.command("test --update", 1), &[missed, "`dreamtick mend`"]);
    assert_has(&answer(&game, "review", "a\n", 1), &["cannot be accepted"]);
    game.command("test", 1);
    assert_eq!(game.read("tests/quest.expected/ticks.txt"), accepted);
}

#[test]
fn milestones_that_come_in_another_order_are_missed() {
    let game = quest();
    let lines = ["expect quest.asked == true next\n", "expect world.scene == \"naming\" next\n"];
    for (outcomes, status) in [([lines[1], lines[0]], 0), (lines, 1)] {
        let head = format!("dreamtick replay 2\nchecks outcomes\n{}", outcomes.concat());
        game.write("tests/quest.replay", PLAY.replace("dreamtick replay 1\n", &head));
        game.command("test", status);
    }
}

#[test]
fn an_update_warns_when_an_older_replay_no_longer_gets_where_it_did() {
    for has_guide in [true, false] {
        let game = quest().with("tests/quest.replay", PLAY);
        game.command("test --update", 0);
        game.edit("main.lua", "0x80c0ff", "0xffc080");
        assert!(!game.command("test --update", 0).contains("warning"));
        if !has_guide {
            std::fs::remove_file(game.path("tests/quest.expected/guide.txt")).unwrap();
        }
        add_a_logo(&game);
        assert_has(&game.command("test --update", 0), &["warning", "no longer gets where it did"]);
    }
}

#[test]
fn keep_force_keeps_what_the_author_wrote_changed_and_took_out() {
    let game = kept_quest();
    let own = "# The clock is there.\nmask 0,0,8,8\nexpect quest.keys <= 1 always\n";
    game.write("tests/quest.replay", game.read("tests/quest.replay") + own);
    game.edit("tests/quest.replay", "expect name == \"Ada\" next\n", "");
    game.edit("tests/quest.replay", "quest.keys >= 1 next", "quest.keys == 1 next");
    let mut before = expect_lines(&game);
    before.sort();
    game.write(".play.replay", PLAY.replace("800 end", "850 end"));
    for _ in 0..2 {
        game.command("keep quest --force --from .play.replay", 0);
        assert_has(&game.read("tests/quest.replay"), &[own, "850 end"]);
        let mut after = expect_lines(&game);
        after.sort();
        assert_eq!(after, before);
    }
    game.command("test", 0);
    game.edit("main.lua", "quest.keys > 0", "quest.keys > 1");
    let said = game.command("keep quest --force --from tests/quest.replay", 0);
    assert_has(&said, &[r#"the old play reached world.scene == "ending", and this one does not"#]);
}
