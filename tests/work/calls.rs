//! Reads `calls.txt`.

pub struct Call {
    pub line: usize,
    /// Names from `setups.lua`, with spaces between them.
    setups: &'static str,
    pub code: &'static str,
    must_fail: bool,
}

pub fn all() -> Vec<Call> {
    let mut calls = Vec::new();
    let mut setups = "";
    for (line, text) in (1..).zip(include_str!("calls.txt").lines()) {
        match text.chars().next() {
            None | Some('#') => {}
            Some('@') => setups = &text[1..],
            Some('!') => calls.push(Call { line, setups, code: &text[2..], must_fail: true }),
            Some(_) => calls.push(Call { line, setups, code: text, must_fail: false }),
        }
    }
    calls
}

impl Call {
    /// A module that sets things up, and returns a function that makes the call so many times.
    pub fn script(&self) -> String {
        let Self { code, .. } = self;
        let setups: String = self.setups.split_whitespace().map(|name| format!("setups.{name}() ")).collect();
        let body = if self.must_fail { format!("assert(not pcall(function() {code} end))") } else { code.to_string() };
        format!(
            "local setups = require('setups') {setups}
            return function(rounds) for _ = 1, rounds do {body} end end"
        )
    }
}

impl std::fmt::Display for Call {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "calls.txt:{}: {}", self.line, self.code)
    }
}
