//! `gfx`: text.

use std::borrow::Cow;
use std::sync::Arc;

use super::arguments::{Pixels, Within};
use super::assets::{self, no_such_field};
use super::gfx::{drawn, paint};
use super::sprite::frame_index;
use super::{Lua, Native};
use crate::error::Result;
use crate::game::Library;
use crate::lua::{Options, Reply, Stack, Value, mismatch};
use crate::video::{Align, Color, Font, Image, MAX_TEXT_SIZE, Mark, Markup, Paint, TextStyle};

pub const NATIVES: &[Native] = natives!("gfx.": font, text, measure, wrap, escape);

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

/// A text, and how it is to look.
struct Setting<'a> {
    text: Cow<'a, str>,
    style: TextStyle,
    paint: Paint,
    is_rich: bool,
}

impl<'a> Setting<'a> {
    fn read(lua: &Stack, options_argument: usize, text: Cow<'a, str>, library: &Library) -> Result<Self> {
        let (mut style, paint, is_rich) = lua.options(options_argument, |options| {
            Ok((style(options, library)?, paint(options)?, options.get("rich")? == Some(true)))
        })?;
        if !is_rich {
            return Ok(Self { text, style, paint, is_rich });
        }
        let picture = |name: &str, frame| {
            let image = library.resolve::<Arc<Image>>(library.find::<Arc<Image>>(name)?)?;
            Ok((image.1.clone(), frame_index(image, frame)?))
        };
        let marked;
        (marked, style.markup) = Markup::parse(&text, picture)?;
        Ok(Self { text: marked.into(), style, paint, is_rich })
    }
}

fn style(options: &mut Options, library: &Library) -> Result<TextStyle> {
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
    style.letters = options.get::<Pixels>("letters")?.map_or(usize::MAX, |count| count.0.max(0) as usize);
    Ok(style)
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
    let Setting { text, style, paint, .. } = Setting::read(lua, 5, words, &machine.state.library)?;
    if style.outline.is_some() {
        // It is laid out twice.
        lua.fuel().spend(text.len(), WORK_PER_BYTE)?;
    }
    let size = machine.output.list.text(&text, at, color, &style, paint);
    drawn(&machine.output.list).and_then(|_| lua.reply_all(size.to_array()))
}

fn measure(lua: &mut Lua) -> Result<Reply> {
    let words = words(lua)?;
    let (lua, machine) = lua.split();
    let Setting { text, style, is_rich, .. } = Setting::read(lua, 2, words, &machine.state.library)?;
    let mut letters = 0;
    let size = style.lay_out(&text, |placed| letters += i32::from(placed.mark.and_then(Mark::color).is_none()));
    if is_rich { lua.reply_all([size.x, size.y, letters]) } else { lua.reply_all(size.to_array()) }
}

fn wrap(lua: &mut Lua) -> Result<Reply> {
    let words = words(lua)?;
    let (lua, machine) = lua.split();
    let Setting { text, style, is_rich, .. } = Setting::read(lua, 2, words, &machine.state.library)?;
    let mut lines = Vec::new();
    let mut color = None;
    style.wrap(&text, |line| lines.push(if is_rich { style.markup.write_line(line, &mut color) } else { line.into() }));
    lua.fuel().spend(lines.len(), WORK_PER_LINE)?;
    let list = lua.new_table();
    (1_i64..).zip(&lines).for_each(|(index, line)| lua.set(list, index, line.as_str()));
    lua.reply(list)
}

fn escape(lua: &mut Lua) -> Result<Reply> {
    let escaped = words(lua)?.replace('[', "[[");
    lua.reply(escaped.as_str())
}
