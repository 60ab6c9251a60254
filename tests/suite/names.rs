//! A name is the same whether its accents are composed or, as macOS stores them, decomposed.

use crate::common::{Game, csv_layer, tmx, wav};
use crate::drawing::art;

const SPELLINGS: [&str; 2] = ["caf\u{e9}", "cafe\u{301}"];

#[test]
fn a_file_is_found_by_either_spelling() {
    for (stored, typed) in SPELLINGS.into_iter().flat_map(|stored| SPELLINGS.map(|typed| (stored, typed))) {
        for edition in [1, 2] {
            let main = format!(
                "print(gfx.image('{typed}').frames, require('{typed}')) audio.play('{typed}') audio.music('{typed}')
                 level.load('{typed}') level.enter('{typed}')"
            );
            let map = tmx((1, 1), 1, "", &csv_layer("", [1])).replace("tiles.png", &format!("{typed}.png"));
            let game = Game::new(&main)
                .with("cart.toml", format!("edition = {edition}\nsprites.'{typed}'.frame = [1, 1]"))
                .with(&format!("{stored}.lua"), "return 7")
                .with(&format!("sprites/{stored}.png"), art("rg"))
                .with(&format!("sounds/{stored}.wav"), wav(8000, &[1; 9]))
                .with(&format!("music/{stored}.wav"), wav(8000, &[1; 9]))
                .with(&format!("levels/{stored}/{stored}.tmx"), map)
                .with(&format!("levels/{stored}/{stored}.png"), art("r"));
            assert!(game.says(1).starts_with("2 7") && !game.warnings().contains("warning"), "{stored} as {typed}");
        }
    }
}

#[test]
fn edition_2_lists_names_composed() {
    let game = Game::new("level.load('town') print(#level.areas()[1])")
        .with(&format!("levels/town/{}.tmx", SPELLINGS[1]), tmx((1, 1), 1, "", ""));
    assert_eq!(game.says(1), "6");
    assert_eq!(game.in_edition_2().says(1), "5");
}
