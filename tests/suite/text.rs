//! Fonts, and text in any script.

use crate::common::{Game, assert_has};

/// Its only letter is `I`, a bar whose advance is a fifth of its weight, in thousandths of the size, and 100 more.
/// It starts from the weight 100.
fn with_variable_font(main: &str, settings: &str) -> Game {
    Game::new(main)
        .with("fonts/bar.ttf", std::fs::read("tests/fonts/variable.ttf").unwrap())
        .with("cart.toml", settings)
}

#[test]
fn a_variable_font_is_regular_unless_a_weight_is_given() {
    let game = |settings| with_variable_font("print((gfx.measure('I', { font = 'bar', size = 100 })))", settings);
    assert_eq!(
        ["", "edition = 2", "fonts.bar.weight = 900"].map(|settings| game(settings).says(1)),
        ["12", "18", "28"]
    );
    assert_has(&game("").warnings(), &["bar.ttf: in edition 1", "weight 100"]);
    assert_has(&game("fonts.bar.weight = 950").refusal(), &["cart.toml:1", "from 100 to 900"]);
}

#[test]
fn a_missing_glyph_comes_from_the_built_in_font() {
    let main = "print(gfx.measure('aőЖ', { font = 'bar' }) == gfx.measure('aőЖ'))";
    assert_eq!(["", "edition = 2"].map(|settings| with_variable_font(main, settings).says(1)), ["false", "true"]);
}

#[test]
fn wrap_gives_the_lines_of_the_games_edition() {
    let game = Game::new("print(table.concat(gfx.wrap('111-abc 1', { width = 44 }), '|'))");
    assert_eq!(game.says(1), "111-ab|c 1");
    assert_eq!(game.in_edition_2().says(1), "111-|abc 1");
}

#[test]
fn dialogue_without_spaces_is_shown_whole_three_lines_at_a_time() {
    let main = "local text, pages, draw_text = ('勇者は北へ。'):rep(70), {}, gfx.text
        function gfx.text(words, ...) if words ~= '' then pages[words] = true end return draw_text(words, ...) end
        ui.skin({ letters_per_tick = 1000 })
        world.run(function()
          ui.say(text)
          local letters, count = 0, 0
          for page in pairs(pages) do
            assert(select(2, page:gsub('\\n', '')) <= 2 and not ('\\n' .. page):find('\\n。'))
            letters, count = letters + utf8.len((page:gsub('\\n', ''))), count + 1
          end
          print(letters, count)
        end)";
    let (mut console, mut printed) = (Game::new(main).in_edition_2().console(), String::new());
    for input in ["-", "-", "-", "a"].repeat(5) {
        console.tick(input.parse().unwrap()).unwrap();
        printed += console.printed();
    }
    assert_eq!(printed, "420\t2\n");
}

#[test]
fn a_font_that_maps_billions_of_characters_is_refused_at_once() {
    let mut file = std::fs::read("tests/fonts/kerned.otf").unwrap();
    let record = file.windows(4).position(|tag| tag == b"cmap").unwrap();
    let table = [1, 4, 12, 12 << 16, 28, 0, 1, 32, u32::MAX - 1, 1].map(u32::to_be_bytes);
    let place = [file.len() as u32, 40].map(u32::to_be_bytes);
    file[record + 8..][..8].copy_from_slice(place.as_flattened());
    file.extend(table.as_flattened());
    assert_has(&Game::new("").with("fonts/huge.otf", file).refusal(), &["huge.otf", "more characters"]);
}
