//! Fields, lists that scroll, and the focus.

use super::game;
use crate::common::Game;

/// What a game prints, given presses that each last a tick.
fn says(game: &Game, presses: &str) -> String {
    let (mut console, mut printed) = (game.console(), String::new());
    for input in presses.split(',').flat_map(|press| ["-", press]) {
        console.tick(input.replace(';', ",").parse().unwrap()).unwrap_or_else(|fault| panic!("{fault}"));
        printed += console.printed();
    }
    printed.split_whitespace().collect::<Vec<_>>().join(" ")
}

const FIELD: &str = "local text, done = '' function draw()
  text, done = ui.field(text, 0, 0, 200, { limit = 3 })
  if done then print(text) end
  if ui.button('Next', 0, 40, 200) then print('next') end
end";

#[test]
fn a_field_takes_a_pad() {
    assert_eq!(says(&game(FIELD), "a,a,right,down,a,b,a,a,a,start"), "ALL");
    assert_eq!(says(&game(FIELD), "a,up,up,a,down,down,a,up,up,left,a,down,a"), "a next");
}

#[test]
fn a_field_takes_a_keyboard_whose_letters_are_also_buttons() {
    let typing = "type=x a key:x,type=é,type=s down key:s,key:backspace,type=z b key:z,type=q,key:enter start";
    assert_eq!(says(&game(FIELD), typing), "xéz");
}

#[test]
fn a_list_scrolls_to_keep_the_focus_in_view() {
    let main = "local items = {} for index = 1, 30 do items[index] = 'item' .. index end
      function draw() local index = ui.menu(items, 0, 0, 200, { rows = 3 }) if index then print(index) end end";
    assert_eq!(says(&game(main), "down,down,down,down,a,mouse=50;15 mouse:left"), "5 3");
    assert_eq!(says(&game(main), "up,a"), "30");
}

#[test]
fn a_menu_keeps_its_focus_when_a_label_changes_but_not_in_edition_1() {
    let main = "local on function draw()
      local index = ui.menu({ on and 'A' or 'B', 'Music' }, 0, 0, 200)
      if index then print(index) on = not on end end";
    assert_eq!((says(&game(main), "down,a,a"), says(&Game::new(main), "down,a,a")), ("2 2".into(), "2 1".into()));
}
