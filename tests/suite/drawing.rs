//! `gfx`, pixel by pixel.

use crate::common::{Game, assert_has, png, rgba};

const INKS: [(u32, char); 5] = [(0, '.'), (0xff0000, 'r'), (0x00ff00, 'g'), (0x0000ff, 'b'), (0xffffff, 'w')];

/// The top left of the frame after some ticks, with a letter for each pixel.
pub fn corner(game: &Game, ticks: u32, (width, height): (u32, u32)) -> String {
    let mut console = game.play(ticks).0;
    let frame = console.frame();
    let letter = |x, y| INKS.iter().find(|(rgb, _)| *rgb == frame.pixel(x, y)).map_or('?', |&(_, letter)| letter);
    (0..height).map(|y| (0..width).map(|x| letter(x, y)).collect::<String>()).collect::<Vec<_>>().join(" ")
}

/// A PNG from rows of those letters. A dot is clear.
pub fn art(rows: &str) -> Vec<u8> {
    let rows: Vec<&[u8]> = rows.split(' ').map(str::as_bytes).collect();
    let pixel = |x, y| {
        INKS[1..]
            .iter()
            .find(|(_, letter)| *letter as u8 == rows[y as usize][x as usize])
            .map_or([0; 4], |&(rgb, _)| rgba(rgb))
    };
    png(rows[0].len() as u32, rows.len() as u32, pixel)
}

#[test]
fn sprites_are_cut_flipped_turned_scaled_and_painted() {
    let settings = "[sprites.s]\nframe = [3, 2]\nanimations.blink = { frames = [1, 2], ticks = 2 }\nslices.end.rect = [1, 0, 2, 1]";
    let game = Game::new("").with("sprites/s.png", art("rgbwww w..www")).with("cart.toml", settings);
    for (options, wanted) in [
        ("", "rgb. w... ...."),
        ("frame = 2", "www. www. ...."),
        ("animation = 'blink', time = 2", "www. www. ...."),
        ("flip_x = true", "bgr. ..w. ...."),
        ("flip_y = true", "w... rgb. ...."),
        ("turns = 1", "wr.. .g.. .b.."),
        ("turns = -1", "b... g... rw.."),
        ("angle = math.pi", "..w. bgr. ...."),
        ("scale = 2, pivot_x = 0, pivot_y = 0", "rrgg rrgg ww.."),
        ("slice = 'end'", "gb.. .... ...."),
        ("tint = 0x00ff00", ".g.. g... ...."),
        ("flash = 1, flash_color = 0x0000ff", "bbb. b... ...."),
        ("scale = 0/0", ".... .... ...."),
    ] {
        game.write(
            "main.lua",
            format!("local s = gfx.image('s') function draw() gfx.sprite(s, 0.9, 0, {{ {options} }}) end"),
        );
        assert_eq!(corner(&game, 1, (4, 3)), wanted, "{options}");
    }
    game.write("main.lua", "local s = gfx.image('s') print(s.width, s.height, s.frames, s == gfx.image('s')) gfx.sprite(s, 0, 0, { frame = 3 })");
    assert_has(&game.fault(), &["no frame 3: \"s\" has 2 frames"]);
}

#[test]
fn each_frame_starts_black_with_no_camera_and_no_clip() {
    let game = Game::new(
        "function draw()
           gfx.pixel(sys.tick(), 0, 0xff0000)
           gfx.camera(10, 10) gfx.clip(0, 1, 3, 9)
           gfx.line(0, 11, 99, 11, 0x00ff00) gfx.rect(11, 10, 9, 9, 0x0000ff, { blend = 'subtract' })
         end",
    );
    assert_eq!(corner(&game, 2, (4, 3)), "..r. ggg. ....");
}

#[test]
fn wild_numbers_draw_nothing_wrong() {
    let game = Game::new(
        "function draw() for _, v in ipairs({ 0/0, 1/0, -1/0, 1e300, -1e300, math.mininteger, math.maxinteger, 2^31 }) do
           gfx.camera(0, v) gfx.clear(0) gfx.camera()
           gfx.rect(v, v, v, v, 1) gfx.circle(v, v, v, 1, { outline = v }) gfx.circle(0, 0, v, 1) gfx.line(v, 0, 0, v, 1)
           gfx.sprite('s', v, v) gfx.sprite('s', 9, 9, { scale = v, angle = v, pivot_x = v, alpha = v })
           gfx.text('x\\ny', v, v, 1, { width = v, line_height = v, align = 'right' })
         end end",
    );
    assert_eq!(corner(&game.with("sprites/s.png", art("r")), 1, (2, 1)), "..");
}

#[test]
fn the_small_screen_is_320_by_240() {
    let game = Game::new("function draw() local w, h = gfx.size() gfx.pixel(w - 1, h - 1, 0xff0000) end")
        .with("cart.toml", "screen = [320, 240]");
    let mut console = game.play(1).0;
    let frame = console.frame();
    assert_eq!((frame.width(), frame.height(), frame.pixel(319, 239)), (320, 240, 0xff0000));
}

#[test]
fn a_cartridges_font_is_kerned_from_its_gpos_table() {
    let game = Game::new(
        "for _, text in ipairs({ 'AV', 'VA', 'AA', 'AB' }) do print((gfx.measure(text, { font = 'f' }))) end",
    )
    .with("fonts/f.otf", include_bytes!("../fonts/kerned.otf"))
    .with("cart.toml", "fonts.f.size = 10");
    assert_eq!(game.says(1), "17 19 20 18");
}
