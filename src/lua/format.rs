//! C's `snprintf` and `strtod` for Lua, one value at a time. C libraries differ in their digits and follow the locale.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::fmt::Write;

use arrayvec::ArrayString;

/// Holds the longest number that Lua allows, which is `%.99f` of 1e308.
type Digits = ArrayString<512>;

const FRACTION_BITS: u32 = 52;
const FRACTION_NIBBLES: usize = 13;

/// `%[flags][width][.precision]conversion`. Lua has checked it, and keeps both numbers below 100.
#[derive(Default)]
struct Spec<'a> {
    /// Text before the `%`.
    literal: &'a [u8],
    flags: &'a [u8],
    width: usize,
    precision: Option<usize>,
    conversion: u8,
}

impl<'a> Spec<'a> {
    fn parse(format: &'a [u8]) -> Self {
        let mut rest = format;
        let mut take = |wanted: fn(&u8) -> bool| {
            let length = rest.iter().take_while(|byte| wanted(byte)).count();
            rest.split_off(..length).unwrap_or_default()
        };
        let number = |digits: &[u8]| digits.iter().fold(0, |number, digit| number * 10 + usize::from(digit - b'0'));
        let literal = take(|&byte| byte != b'%');
        take(|&byte| byte == b'%');
        let flags = take(|byte| b"-+ #0".contains(byte));
        let width = number(take(u8::is_ascii_digit));
        let has_precision = !take(|&byte| byte == b'.').is_empty();
        let precision = number(take(u8::is_ascii_digit));
        let conversion = format.last().copied().unwrap_or_default();
        Self { literal, flags, width, precision: has_precision.then_some(precision), conversion }
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> &'static [u8] {
        match () {
            () if is_negative => b"-",
            () if self.has(b'+') => b"+",
            () if self.has(b' ') => b" ",
            () => b"",
        }
    }

    /// Writes the parts, padded to the width. Zeros go between the prefixes and the body. Returns the length.
    fn pad(&self, out: &mut [u8], prefixes: [&[u8]; 2], body: &[u8], may_pad_with_zeros: bool) -> c_int {
        let spare = self.width.saturating_sub(prefixes[0].len() + prefixes[1].len() + body.len());
        let (before, zeros, after) = match () {
            () if self.has(b'-') => (0, 0, spare),
            () if self.has(b'0') && may_pad_with_zeros => (0, spare, 0),
            () => (spare, 0, 0),
        };
        const SPACES: [u8; 99] = [b' '; 99];
        const ZEROS: [u8; 99] = [b'0'; 99];
        let parts =
            [self.literal, &SPACES[..before], prefixes[0], prefixes[1], &ZEROS[..zeros], body, &SPACES[..after]];
        let mut length = 0;
        for part in parts {
            // The last byte is for the NUL. Lua's buffers are long enough for all that it allows.
            let fitting = part.len().min(out.len() - 1 - length);
            out[length..][..fitting].copy_from_slice(&part[..fitting]);
            length += fitting;
        }
        out[length] = 0;
        length as c_int
    }

    fn integer(&self, out: &mut [u8], value: i64) -> c_int {
        if self.conversion == b'c' {
            return self.pad(out, [b"", b""], &[value as u8], false);
        }
        let is_signed = matches!(self.conversion, b'd' | b'i');
        let magnitude = if is_signed { value.unsigned_abs() } else { value.cast_unsigned() };
        let least = self.precision.unwrap_or(1);
        let mut digits = Digits::new();
        _ = match self.conversion {
            _ if magnitude == 0 && least == 0 => Ok(()),
            b'o' => write!(digits, "{magnitude:0least$o}"),
            b'x' => write!(digits, "{magnitude:0least$x}"),
            b'X' => write!(digits, "{magnitude:0least$X}"),
            _ => write!(digits, "{magnitude:0least$}"),
        };
        let base: &[u8] = match self.conversion {
            _ if !self.has(b'#') => b"",
            b'o' if !digits.starts_with('0') => b"0",
            b'x' if magnitude != 0 => b"0x",
            b'X' if magnitude != 0 => b"0X",
            _ => b"",
        };
        let sign = if is_signed { self.sign(value < 0) } else { b"" };
        self.pad(out, [sign, base], digits.as_bytes(), self.precision.is_none())
    }

    fn float(&self, out: &mut [u8], value: f64) -> c_int {
        let magnitude = value.abs();
        let precision = self.precision.unwrap_or(6);
        let mut digits = Digits::new();
        match self.conversion.to_ascii_lowercase() {
            _ if value.is_nan() => digits.push_str("nan"),
            _ if value.is_infinite() => digits.push_str("inf"),
            b'a' => self.hexadecimal(&mut digits, magnitude),
            b'e' => self.scientific(&mut digits, Scientific::of(magnitude, precision), false),
            b'f' => self.fixed(&mut digits, magnitude, precision, false),
            _ => self.general(&mut digits, magnitude, precision.max(1)),
        }
        if self.conversion.is_ascii_uppercase() {
            digits.make_ascii_uppercase();
        }
        let base: &[u8] = match self.conversion {
            b'a' if value.is_finite() => b"0x",
            b'A' if value.is_finite() => b"0X",
            _ => b"",
        };
        // The sign of a NaN depends on the processor, so it never shows.
        let sign = self.sign(value.is_sign_negative() && !value.is_nan());
        self.pad(out, [sign, base], digits.as_bytes(), value.is_finite())
    }

    /// `%g`: so many significant digits, in whichever form is shorter.
    fn general(&self, digits: &mut Digits, magnitude: f64, significant: usize) {
        let scientific = Scientific::of(magnitude, significant - 1);
        let is_trimmed = !self.has(b'#');
        if (-4..significant as i32).contains(&scientific.exponent) {
            self.fixed(digits, magnitude, (significant as i32 - 1 - scientific.exponent) as usize, is_trimmed);
        } else {
            self.scientific(digits, scientific, is_trimmed);
        }
    }

    fn fixed(&self, digits: &mut Digits, magnitude: f64, decimals: usize, is_trimmed: bool) {
        _ = write!(digits, "{magnitude:.decimals$}");
        self.end_fraction(digits, is_trimmed);
    }

    fn scientific(&self, digits: &mut Digits, Scientific { mantissa, exponent }: Scientific, is_trimmed: bool) {
        digits.push_str(&mantissa);
        self.end_fraction(digits, is_trimmed);
        _ = write!(digits, "e{exponent:+03}");
    }

    /// The first digit is 1 even for a subnormal number, or 2 if rounding has carried into it.
    fn hexadecimal(&self, digits: &mut Digits, magnitude: f64) {
        let (half, exponent) = libm::frexp(magnitude);
        let exponent = if magnitude == 0.0 { 0 } else { exponent - 1 };
        let nibbles = self.precision.unwrap_or(FRACTION_NIBBLES).min(FRACTION_NIBBLES);
        let bits = 4 * nibbles as u32;
        let mantissa = libm::ldexp(half, bits.min(FRACTION_BITS) as i32 + 1).round_ties_even() as u64;
        _ = write!(digits, "{:x}", mantissa >> bits);
        if nibbles > 0 {
            let zeros = self.precision.unwrap_or(0).saturating_sub(nibbles);
            _ = write!(digits, ".{:0nibbles$x}{:0<zeros$}", mantissa & ((1 << bits) - 1), "");
        }
        self.end_fraction(digits, self.precision.is_none());
        _ = write!(digits, "p{exponent:+}");
    }

    /// Drops the zeros that end a fraction, if asked. The point stays only before digits, or for the `#` flag.
    fn end_fraction(&self, digits: &mut Digits, is_trimmed: bool) {
        if is_trimmed && digits.contains('.') {
            digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
        }
        if self.has(b'#') && !digits.contains('.') {
            digits.push('.');
        }
    }
}

struct Scientific {
    mantissa: Digits,
    exponent: i32,
}

impl Scientific {
    fn of(magnitude: f64, decimals: usize) -> Self {
        let mut mantissa = Digits::new();
        _ = write!(mantissa, "{magnitude:.decimals$e}");
        let end = mantissa.find('e').unwrap_or(mantissa.len());
        let exponent = mantissa[end..].trim_start_matches('e').parse().unwrap_or(0);
        mantissa.truncate(end);
        Self { mantissa, exponent }
    }
}

/// The decimal number that `text` starts with, and how many bytes it takes. That is 0 if there is none.
fn parse_float(text: &[u8]) -> (f64, usize) {
    let skip =
        |from: usize, wanted: fn(&u8) -> bool| from + text[from..].iter().take_while(|byte| wanted(byte)).count();
    let skip_one =
        |from: usize, wanted: &[u8]| from + usize::from(text.get(from).is_some_and(|at| wanted.contains(at)));
    let start = skip(0, |byte| b" \t\n\x0b\x0c\r".contains(byte));
    let whole = skip(skip_one(start, b"+-"), u8::is_ascii_digit);
    let mut end = skip(skip_one(whole, b"."), u8::is_ascii_digit);
    if skip_one(end, b"eE") > end {
        let digits = skip_one(end + 1, b"+-");
        end = if skip(digits, u8::is_ascii_digit) > digits { skip(digits, u8::is_ascii_digit) } else { end };
    }
    str::from_utf8(&text[start..end])
        .ok()
        .and_then(|number| number.parse().ok())
        .map_or((0.0, 0), |number| (number, end))
}

/// # Safety
/// `out` has room for `size` bytes, 1 or more, and `format` ends in NUL. So it is for the three functions below.
unsafe fn arguments<'a>(out: *mut c_char, size: usize, format: *const c_char) -> (&'a mut [u8], Spec<'a>) {
    // SAFETY: the caller's promise. Lua's buffers are not initialized, so this one is cleared first.
    unsafe {
        out.write_bytes(0, size);
        (std::slice::from_raw_parts_mut(out.cast(), size), Spec::parse(CStr::from_ptr(format).to_bytes()))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dreamtick_format_integer(
    out: *mut c_char,
    size: usize,
    format: *const c_char,
    value: i64,
) -> c_int {
    // SAFETY: C's promise.
    let (out, spec) = unsafe { arguments(out, size, format) };
    spec.integer(out, value)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dreamtick_format_float(out: *mut c_char, size: usize, format: *const c_char, value: f64) -> c_int {
    // SAFETY: C's promise.
    let (out, spec) = unsafe { arguments(out, size, format) };
    spec.float(out, value)
}

/// For `%s` the pointer is to a string, and for `%p` it is an object's number from `dt_shown_as`.
#[unsafe(no_mangle)]
unsafe extern "C" fn dreamtick_format_pointer(
    out: *mut c_char,
    size: usize,
    format: *const c_char,
    value: *const c_void,
) -> c_int {
    // SAFETY: C's promise.
    let (out, spec) = unsafe { arguments(out, size, format) };
    if spec.conversion == b'p' {
        let mut digits = Digits::new();
        _ = write!(digits, "{:#010x}", value.addr());
        return spec.pad(out, [b"", b""], digits.as_bytes(), false);
    }
    // SAFETY: Lua's strings end in NUL.
    let text = unsafe { CStr::from_ptr(value.cast()) }.to_bytes();
    spec.pad(out, [b"", b""], &text[..text.len().min(spec.precision.unwrap_or(usize::MAX))], false)
}

/// # Safety
/// `text` ends in NUL.
#[unsafe(no_mangle)]
unsafe extern "C" fn dreamtick_parse_float(text: *const c_char, end: Option<&mut *const c_char>) -> f64 {
    // SAFETY: the caller's promise.
    let (number, length) = parse_float(unsafe { CStr::from_ptr(text) }.to_bytes());
    if let Some(end) = end {
        *end = text.wrapping_add(length);
    }
    number
}
