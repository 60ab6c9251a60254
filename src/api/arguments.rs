//! Kinds of argument that several modules take.

use glam::IVec2;

use crate::error::Result;
use crate::error::choose;
use crate::lua::{FromLua, Options, Stack, Table, Value, mismatch};
use crate::video::{Blend, Color, Orientation, Style, to_pixel};

type Conversion<T> = std::result::Result<T, String>;

/// `0xRRGGBB`.
#[derive(Clone, Copy)]
pub struct Rgb(pub u32);

impl FromLua<'_> for Rgb {
    #[inline]
    fn from_lua(value: Value) -> Conversion<Self> {
        match i64::from_lua(value) {
            Ok(rgb @ 0..=0xff_ffff) => Ok(Self(rgb as u32)),
            _ => Err(mismatch("a colour from 0x000000 to 0xffffff", value)),
        }
    }
}

impl From<Rgb> for u32 {
    fn from(rgb: Rgb) -> u32 {
        rgb.0
    }
}

impl FromLua<'_> for Color {
    #[inline]
    fn from_lua(value: Value) -> Conversion<Self> {
        Rgb::from_lua(value).map(|rgb| Self::from_hex(rgb.0))
    }
}

/// Any number, rounded down. NaN and huge values are far off the screen.
#[derive(Clone, Copy)]
pub struct Pixels(pub i32);

impl FromLua<'_> for Pixels {
    #[inline]
    fn from_lua(value: Value) -> Conversion<Self> {
        f64::from_lua(value).map(|number| Self(to_pixel(number)))
    }
}

/// Neither NaN nor infinite.
#[derive(Clone, Copy)]
pub struct Finite(pub f64);

impl FromLua<'_> for Finite {
    #[inline]
    fn from_lua(value: Value) -> Conversion<Self> {
        f64::from_lua(value)
            .ok()
            .filter(|number| number.is_finite())
            .map(Self)
            .ok_or_else(|| mismatch("a finite number", value))
    }
}

impl From<Finite> for f64 {
    fn from(number: Finite) -> f64 {
        number.0
    }
}

/// A whole number from `MIN` to `MAX`.
#[derive(Clone, Copy)]
pub struct Within<const MIN: i64, const MAX: i64>(pub i64);

impl<const MIN: i64, const MAX: i64> FromLua<'_> for Within<MIN, MAX> {
    fn from_lua(value: Value) -> Conversion<Self> {
        let number = i64::from_lua(value).ok().filter(|number| (MIN..=MAX).contains(number));
        number.map(Self).ok_or_else(|| mismatch(&format!("a whole number from {MIN} to {MAX}"), value))
    }
}

/// A length of time.
pub type Ticks = Within<0, { i32::MAX as i64 }>;

impl Stack<'_> {
    /// Two arguments, x and y.
    #[inline(always)]
    pub fn point(&self, first: usize) -> Result<IVec2> {
        Ok(IVec2::new(self.arg::<Pixels>(first)?.0, self.arg::<Pixels>(first + 1)?.0))
    }

    /// An option's value that is a list of `N` finite numbers.
    pub fn numbers<const N: usize>(&self, option: &str, list: Table) -> Result<[f64; N]> {
        let mut numbers = [0.0; N];
        for (index, number) in (1..).zip(&mut numbers) {
            let wrong = |problem| format!("option \"{option}\" is a list of {N} numbers, and number {index} {problem}");
            *number = Finite::from_lua(self.get(list, index)).map_err(wrong)?.0;
        }
        Ok(numbers)
    }
}

impl Options<'_> {
    pub fn finite(&mut self, name: &'static str) -> Result<Option<f64>> {
        Ok(self.get::<Finite>(name)?.map(f64::from))
    }

    pub fn choice<T: Copy>(&mut self, name: &'static str, choices: &[(&str, T)]) -> Result<Option<T>> {
        self.get(name)?.map(|wanted| choose(name, wanted, choices)).transpose()
    }

    /// `alpha` and `blend`, over `style`.
    #[inline]
    pub fn blending(&mut self, mut style: Style) -> Result<Style> {
        self.read::<f64, _>("alpha", &mut style.alpha)?;
        style.blend = self.choice("blend", &Blend::NAMES)?.unwrap_or(style.blend);
        Ok(style)
    }

    /// Those, and what changes the colours of art.
    #[inline]
    pub fn style(&mut self, style: Style) -> Result<Style> {
        let mut style = self.blending(style)?;
        self.read::<Rgb, _>("tint", &mut style.tint)?;
        self.read::<f64, _>("flash", &mut style.flash)?;
        self.read::<Rgb, _>("flash_color", &mut style.flash_color)?;
        Ok(style)
    }

    #[inline]
    pub fn orientation(&mut self) -> Result<Orientation> {
        let flips = Orientation::from_flips(self.get("flip_x")?.unwrap_or(false), self.get("flip_y")?.unwrap_or(false));
        let transpose =
            if self.get("transpose")?.unwrap_or(false) { Orientation::TRANSPOSE } else { Orientation::empty() };
        Ok((flips | transpose).turned(self.get("turns")?.unwrap_or(0)))
    }
}

impl<'f> Stack<'f> {
    pub fn new_list<const N: usize>(&self, numbers: [f64; N]) -> Table<'f> {
        let list = self.new_table();
        (1_i64..).zip(numbers).for_each(|(index, number)| self.set(list, index, number));
        list
    }
}
