//! Nothing is lost when a write fails.

use crate::common::Game;

#[test]
fn each_new_game_has_an_id_of_its_own() {
    let home = Game::new("");
    let [first, second] = ["a/my-game", "b/my-game"].map(|folder| {
        home.command(&format!("new {folder}"), 0);
        home.read(&format!("{folder}/cart.toml")).lines().find(|line| line.starts_with("id = ")).unwrap().to_owned()
    });
    assert_ne!(first, second);
}

#[cfg(unix)]
mod on_a_full_disk {
    use std::process::Command;

    use crate::common::{Game, assert_has};

    /// No file can grow past so many blocks of 512 bytes.
    fn run(game: &Game, blocks: u32, arguments: &str) -> (Option<i32>, String) {
        let script =
            format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" run . --headless --ticks 9000 --bot 1 {arguments}");
        let mut command = Command::new("sh");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_dreamtick")]);
        let output = command.current_dir(game.root()).env("DREAMTICK_HOME", game.path(".home")).output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    }

    #[test]
    fn a_recording_stays_a_whole_replay() {
        let game = Game::new("");
        let (status, said) = run(&game, 4, "--record a.replay");
        assert_eq!(status, Some(2));
        assert_has(&said, &["the recording of this play stops here", "a.replay: cannot be written"]);
        assert!(game.read("a.replay").ends_with("01 end\n"), "{}", game.read("a.replay"));
        game.command("keep start --from a.replay", 0);
    }

    #[test]
    fn keep_takes_neither_part_of_a_play_nor_the_one_before() {
        for (blocks, refusal) in [(4, "only the start of the last play"), (0, "the last play could not be saved")] {
            let game = Game::new("");
            game.command("run . --headless --ticks 5", 0);
            assert_has(&run(&game, blocks, "").1, &["warning: ", "cannot be written"]);
            assert_has(&game.command("keep last", 2), &[refusal]);
            game.command("run . --headless --ticks 7", 0);
            assert_has(&game.command("keep last", 0), &["kept 7 ticks"]);
        }
    }
}
