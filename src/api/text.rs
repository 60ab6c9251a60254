//! `gfx`: text.

use std::borrow::Cow;
use std::sync::Arc;

use super::arguments::{Pixels, Within};
use super::assets::{self, no_such_field};
use super::gfx::{drawn, paint};
use super::{Lua, Native};
use crate::error::Result;
use crate::game::Library;
use crate::lua::{Options, Reply, Value, mismatch};
use crate::video::{Align, Color, Font, MAX_TEXT_SIZE, Paint, TextStyle};

pub const NATIVES: &[Native] = natives!("gfx.": font, text, measure, wrap);

const WORK_PER_BYTE: usize = 24;
const WORK_PER_LINE: usize = 24;

fn font(lua: &mut Lua) -> Result<Reply> {
    assets::open::<Arc<Font>>(lua)
}

pub fn font_field(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let (name, font) = assets::named::<Arc<Font>>(&machine.state.library, lua.argument(1))?;
    match lua.arg(2)? {
        "name" => lua.reply(name.as_str()),
        "size" => lua.reply(i32::from(font.default_size)),
        other => no_such_field::<Arc<Font>>(other, &["name", "size"]),
    }
}

fn style(options: &mut Options, library: &Library) -> Result<(TextStyle, Paint)> {
    let font = match options.get("font")? {
        Some(font) => &assets::named::<Arc<Font>>(library, font)?.1,
        None => Font::builtin(),
    };
    let mut style = TextStyle::new(font.clone());
    style.follows_unicode = library.edition().text_follows_unicode();
    style.size = options.get::<Within<1, { MAX_TEXT_SIZE as i64 }>>("size")?.map_or(style.size, |size| size.0 as u16);
    style.align = options.choice("align", &Align::NAMES)?.unwrap_or_default();
    style.width = options.get::<Pixels>("width")?.map(|width| width.0);
    style.line_height = options.get::<Pixels>("line_height")?.map(|height| height.0);
    let (thickness, color) = (options.get::<Within<0, 4>>("outline")?, options.get("outline_color")?);
    let thickness = thickness.map_or(u8::from(color.is_some()), |thickness| thickness.0 as u8);
    style.outline = (thickness > 0).then_some((thickness, color.unwrap_or(Color::BLACK)));
    Ok((style, paint(options)?))
}

/// Argument 1, which may be a number too. Bytes that are not UTF-8 show as a box.
fn words<'f>(lua: &mut Lua<'f>) -> Result<Cow<'f, str>> {
    let value = lua.argument(1);
    if !matches!(value, Value::Text(_) | Value::Integer(_) | Value::Float(_)) {
        return Err(format!("argument 1 {}", mismatch("a string or a number", value)).into());
    }
    let bytes = lua.stringify(value)?;
    lua.fuel().spend(1 + bytes.len(), WORK_PER_BYTE)?;
    Ok(String::from_utf8_lossy(bytes))
}

fn text(lua: &mut Lua) -> Result<Reply> {
    let words = words(lua)?;
    let (lua, machine) = lua.split();
    let (at, color) = (lua.point(2)?, lua.arg::<Option<Color>>(4)?.unwrap_or(Color::WHITE));
    let (style, paint) = lua.options(5, |options| style(options, &machine.state.library))?;
    if style.outline.is_some() {
        // It is laid out twice.
        lua.fuel().spend(words.len(), WORK_PER_BYTE)?;
    }
    let size = machine.output.list.text(&words, at, color, &style, paint);
    drawn(&machine.output.list).and_then(|_| lua.reply_all(size.to_array()))
}

fn measure(lua: &mut Lua) -> Result<Reply> {
    let words = words(lua)?;
    let (lua, machine) = lua.split();
    let (style, _) = lua.options(2, |options| style(options, &machine.state.library))?;
    lua.reply_all(style.lay_out(&words, drop).to_array())
}

fn wrap(lua: &mut Lua) -> Result<Reply> {
    let words = words(lua)?;
    let (lua, machine) = lua.split();
    let (style, _) = lua.options(2, |options| style(options, &machine.state.library))?;
    let mut lines = Vec::new();
    style.wrap(&words, |line| lines.push(line.to_owned()));
    lua.fuel().spend(lines.len(), WORK_PER_LINE)?;
    let list = lua.new_table();
    (1_i64..).zip(&lines).for_each(|(index, line)| lua.set(list, index, line.as_str()));
    lua.reply(list)
}
