//! Arguments into Rust's types, and results out of them.
#![deny(unsafe_code)]

use super::{Function, Stack, Table, Value};
use crate::error::{Error, Result};
use crate::wording::shortened;

/// In bytes.
pub const LONGEST_NAME: usize = 1024;

pub trait FromLua<'f>: Sized {
    /// The error finishes a sentence such as "argument 2 ...".
    fn from_lua(value: Value<'f>) -> std::result::Result<Self, String>;
}

/// "must be a number, not nil".
#[cold]
pub fn mismatch(wanted: &str, value: Value) -> String {
    let got = match value {
        Value::Nil => "nil".into(),
        Value::Bool(truth) => truth.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => format!("{number:?}"),
        Value::Text(text) => format!("\"{}\"", shortened(&String::from_utf8_lossy(&text[..text.len().min(256)]))),
        Value::Table(_) => "a table".into(),
        Value::Function(_) => "a function".into(),
        Value::Handle(..) => "an asset of another kind".into(),
        Value::Coroutine(_) => "a coroutine".into(),
    };
    format!("must be {wanted}, not {got}")
}

macro_rules! from_lua {
    ($($type:ty, $wanted:literal, { $($pattern:pat $(if $guard:expr)? => $result:expr),+ };)+) => {$(
        impl<'f> FromLua<'f> for $type {
            #[inline]
            fn from_lua(value: Value<'f>) -> std::result::Result<Self, String> {
                match value {
                    $($pattern $(if $guard)? => Ok($result),)+
                    _ => Err(mismatch($wanted, value)),
                }
            }
        }
    )+};
}

from_lua! {
    f64, "a number", { Value::Float(number) => number, Value::Integer(number) => number as f64 };
    i64, "a whole number", { Value::Integer(number) => number, Value::Float(number) if number as i64 as f64 == number => number as i64 };
    bool, "true or false", { Value::Bool(truth) => truth };
    &'f [u8], "a string", { Value::Text(bytes) => bytes };
    Table<'f>, "a table", { Value::Table(table) => table };
    Function<'f>, "a function", { Value::Function(function) => function };
}

impl<'f> FromLua<'f> for &'f str {
    fn from_lua(value: Value<'f>) -> std::result::Result<Self, String> {
        let bytes = <&[u8]>::from_lua(value)?;
        let name = if bytes.len() <= LONGEST_NAME { str::from_utf8(bytes).ok() } else { None };
        name.ok_or_else(|| mismatch("a name in UTF-8 of at most 1,024 bytes", value))
    }
}

impl<'f> FromLua<'f> for Value<'f> {
    fn from_lua(value: Value<'f>) -> std::result::Result<Self, String> {
        Ok(value)
    }
}

impl<'f, T: FromLua<'f>> FromLua<'f> for Option<T> {
    #[inline]
    fn from_lua(value: Value<'f>) -> std::result::Result<Self, String> {
        if value.is_nil() { Ok(None) } else { T::from_lua(value).map(Some) }
    }
}

impl<'f> Stack<'f> {
    /// An argument, counted from 1. Ask for an `Option` if it may be left out.
    #[inline(always)]
    pub fn arg<T: FromLua<'f>>(&self, number: usize) -> Result<T> {
        T::from_lua(self.argument(number)).map_err(|problem| bad_argument(number, &problem))
    }
}

#[cold]
fn bad_argument(number: usize, problem: &str) -> Error {
    format!("argument {number} {problem}").into()
}

pub trait ToLua {
    fn to_lua(&self) -> Value<'_>;
}

macro_rules! to_lua {
    ($($type:ty, |$this:ident| $value:expr;)+) => {$(
        impl ToLua for $type {
            #[inline]
            fn to_lua(&self) -> Value<'_> {
                let $this = self;
                $value
            }
        }
    )+};
}

to_lua! {
    Value<'_>, |value| *value;
    bool, |truth| Value::Bool(*truth);
    i64, |number| Value::Integer(*number);
    i32, |number| Value::Integer((*number).into());
    u32, |number| Value::Integer((*number).into());
    f64, |number| Value::Float(*number);
    &str, |text| Value::Text(text.as_bytes());
    String, |text| Value::Text(text.as_bytes());
    &[u8], |bytes| Value::Text(bytes);
    Table<'_>, |table| Value::Table(*table);
    Function<'_>, |function| Value::Function(*function);
}

impl<T: ToLua> ToLua for Option<T> {
    fn to_lua(&self) -> Value<'_> {
        self.as_ref().map_or(Value::Nil, T::to_lua)
    }
}
