//! `ui`, by pad and by mouse.

use crate::common::{Game, assert_has};

/// What a game prints, given one input for each tick.
fn says(main: &str, inputs: &str) -> String {
    let (mut console, mut printed) = (Game::new(main).console(), String::new());
    for input in inputs.split(',') {
        console.tick(input.replace(';', ",").parse().unwrap()).unwrap_or_else(|fault| panic!("{fault}"));
        printed += console.printed();
    }
    printed.split_whitespace().collect::<Vec<_>>().join(" ")
}

const MENU: &str = "local level = 5 function draw()
  local _, item = ui.menu({ 'one', 'two' }, 0, 0, 200)
  local before = level
  level = ui.slider('level', level, 0, 100, 232, { min = 0, max = 10, step = 1 })
  if item or level ~= before then print(item or level) end
end";

#[test]
fn a_menu_and_a_slider_follow_the_pad_the_stick_and_the_mouse() {
    assert_eq!(says(MENU, "a,-,a,down,start,-,down,right,-,left,-,left,down,a"), "one two 6 5 4 one");
    assert_eq!(says(MENU, "-,stick=0;-127,-,stick=127;0"), "6");
    assert_eq!(
        says(
            MENU,
            "-,mouse=50;40 mouse:left,mouse=196;110,mouse=196;110 mouse:left,mouse=400;400,mouse=400;400 mouse:left"
        ),
        "two 8"
    );
    assert_eq!(says(MENU, &format!("-,up,-{}", ",right".repeat(27))), "6 7 8");
}

#[test]
fn dialogue_waits_gives_its_choice_and_keeps_its_presses_to_itself() {
    let main = "function update()
      if input.pressed('a') and not ui.busy() then world.run(function()
        print('open') ui.say('Héllo there') print('next')
        print(ui.say('So?', { name = 'Owl', choices = { 'yes', 'no' } }))
      end) end
    end";
    assert_eq!(says(main, "a,-,a,-,-,-"), "open");
    assert_eq!(says(main, "a,-,a,-,a,-,-,-,-,-,-,down,a,-,-"), "open next 2");
}

#[test]
fn a_skin_changes_the_look_and_mistakes_are_at_the_authors_line() {
    let mut console = Game::new("ui.skin({ panel = 0x00ff00 }) function draw() ui.panel(0, 0, 20, 20) end").play(1).0;
    assert_eq!(console.frame().pixel(10, 10), 0x00ff00);
    assert_has(&Game::new("\nui.skin({ pannel = 1 })").fault(), &["main.lua:2: ui.skin", "did you mean \"panel\""]);
    assert_has(&Game::new("ui.button('x')").fault(), &["main.lua:1: ui.button: x, y and w"]);
}

#[test]
fn long_dialogue_is_cut_into_pages_and_a_repeated_line_is_said_once() {
    let presses_to_close = |text: &str| {
        let main = format!(
            "ui.skin({{ letters_per_tick = 999 }}) ui.say({text}) function draw() if ui.busy() and input.pressed('a') then print('x') end end"
        );
        says(&main, &["-,-,a"; 20].join(",")).split(' ').count()
    };
    assert_eq!(["'short'", "('many words '):rep(50)", "('é'):rep(500)"].map(presses_to_close), [1, 3, 3]);
    let main = "function update() if input.pressed('a') then ui.say('Hi') end end function draw() print(ui.busy()) end";
    assert!(says(main, "a,-,-,-,a,-,-").ends_with("false"));
}

#[test]
fn what_would_be_lost_or_fail_later_is_refused_at_once() {
    for (main, wanted) in [
        ("ui.say('So?', { choices = { 'yes' } })", "world.run"),
        ("function draw() for i = 1, 99 do ui.say(sys.tick() .. ' ' .. i) end end", "ui.busy()"),
        ("ui.skin({ move_sound = 'nope' })", "no sound \"nope\""),
        ("ui.skin({ letters_per_tick = 0 })", "positive"),
        ("save.set('game', { hero = world.spawn(world.kind('hero')) })", "in the field \"hero\", an entity cannot"),
    ] {
        assert_has(&Game::new(main).fault(), &["main.lua:1: ", wanted]);
    }
}
