//! Lua's transcendental functions. C libraries disagree in the last bit, and the `libm` crate agrees with itself.

macro_rules! export {
    ($($exported:ident = $function:ident($($argument:ident),+);)+) => {$(
        // SAFETY: the `dreamtick_` prefix keeps the symbol from clashing with another.
        #[unsafe(no_mangle)]
        extern "C" fn $exported($($argument: f64),+) -> f64 {
            libm::$function($($argument),+)
        }
    )+};
}

export! {
    dreamtick_sin = sin(x);
    dreamtick_cos = cos(x);
    dreamtick_tan = tan(x);
    dreamtick_asin = asin(x);
    dreamtick_acos = acos(x);
    dreamtick_exp = exp(x);
    dreamtick_log = log(x);
    dreamtick_log2 = log2(x);
    dreamtick_log10 = log10(x);
    dreamtick_atan2 = atan2(y, x);
    dreamtick_pow = pow(x, y);
    dreamtick_fmod = fmod(x, y);
}

/// These two are exact, so any C library's will do. WebAssembly has none.
#[cfg(target_family = "wasm")]
mod exact {
    // SAFETY: the `dreamtick_` prefix keeps this symbol, and the next, from clashing with another.
    #[unsafe(no_mangle)]
    extern "C" fn dreamtick_frexp(x: f64, exponent: &mut std::mem::MaybeUninit<i32>) -> f64 {
        let (fraction, power) = libm::frexp(x);
        exponent.write(power);
        fraction
    }

    #[unsafe(no_mangle)]
    extern "C" fn dreamtick_ldexp(x: f64, exponent: i32) -> f64 {
        libm::ldexp(x, exponent)
    }
}
