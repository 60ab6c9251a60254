//! Tests the machine and not the game: a replay must run alike however the console is strained.

use super::state::{self, State};
use crate::cart::Cartridge;
use crate::console::{Console, Strain};
use crate::input::Input;
use crate::replay::Replay;

const STRAINS: [(Strain, &str); 4] = [
    (Strain::EagerCollector, "with garbage collected all the time"),
    (Strain::LazyCollector, "with garbage seldom collected"),
    (Strain::LitteredHeap, "in a heap that starts full of junk"),
    (Strain::PlainRasterizer, "with the plain rasterizer"),
];

/// All that comes out of a tick.
struct Output {
    fault: Option<String>,
    state: State,
    printed: String,
    samples: Vec<[i16; 2]>,
    frame: u64,
    card: Vec<u8>,
    cpu: u64,
}

impl Output {
    fn of_tick(console: &mut Console, input: Input) -> Self {
        Self {
            fault: console.tick(input).err().map(|fault| fault.to_string()),
            state: state::observe(console.view()),
            printed: console.printed().into(),
            samples: console.samples().into(),
            frame: console.frame().hash(),
            card: console.card().to_bytes(),
            cpu: console.meters().cpu.used,
        }
    }

    fn first_difference(&self, other: &Self, strain: Option<Strain>) -> Option<String> {
        let mut keys = self.state.keys().chain(other.state.keys());
        let value = keys.find(|&key| self.state.get(key) != other.state.get(key)).map(|(_, name)| format!("`{name}`"));
        // The collector decides when a table is rebuilt and a string made again, and those are counted.
        let spends_alike = !matches!(strain, Some(Strain::EagerCollector | Strain::LazyCollector));
        let others = [
            (self.fault != other.fault, "the fault"),
            (self.printed != other.printed, "what is printed"),
            (self.samples != other.samples, "the sound"),
            (self.frame != other.frame, "the frame"),
            (self.card != other.card, "the memory card"),
            (self.cpu != other.cpu && spends_alike, "the CPU that is spent"),
        ];
        value.or_else(|| others.into_iter().find(|&(differs, _)| differs).map(|(_, what)| what.into()))
    }
}

/// The first tick on which a strained console strays, and how.
pub fn check(cartridge: &Cartridge, replay: &Replay) -> Option<(u64, String)> {
    let (mut usual, mut restored) = (replay.console(cartridge), replay.console(cartridge));
    let mut strained = STRAINS.map(|(strain, how)| {
        let mut console = replay.console(cartridge);
        console.strain(strain);
        (console, Some(strain), how)
    });
    for tick in 1..=replay.end {
        let (input, before) = (replay.input_at(tick), restored.snapshot());
        let wanted = Output::of_tick(&mut usual, input);
        // A tick with other input comes first, so that anything that a restore forgets is left wrong.
        _ = restored.tick(replay.input_at(replay.end + 1 - tick));
        restored.restore(&before);
        let consoles = strained.iter_mut().map(|(console, strain, how)| (console, *strain, *how));
        for (console, strain, how) in
            [(&mut restored, None, "when the tick is restored and run again")].into_iter().chain(consoles)
        {
            if let Some(what) = wanted.first_difference(&Output::of_tick(console, input), strain) {
                return Some((tick, format!("{what} differs {how}. This is a fault of the console, not of the game")));
            }
        }
        if wanted.fault.is_some() {
            break;
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(code: &str) -> Option<String> {
        let folder = tempfile::tempdir().unwrap();
        let main = format!("function update() for i = 1, 500 do junk = {{ i }} end test.watch('v', {code}) end");
        std::fs::write(folder.path().join("main.lua"), main).unwrap();
        let replay = Replay::parse("dreamtick replay 1\n2 a\n5 end").unwrap();
        check(&Cartridge::open(folder.path()).unwrap(), &replay).map(|(_, how)| how)
    }

    #[test]
    fn each_planted_fault_is_found_and_a_sound_machine_passes() {
        assert_eq!(verdict("tostring({}) .. math.random(99)"), None);
        for (code, how) in [
            ("planted.collector()", "`v` differs with garbage collected all the time"),
            ("sys.tick() == 3 and planted.forgotten_state()", "`v` differs when the tick is restored"),
            ("planted.address('x')", "`v` differs in a heap"),
        ] {
            assert!(verdict(code).is_some_and(|said| said.starts_with(how)), "{code}: {:?}", verdict(code));
        }
    }

    #[test]
    fn a_panic_in_a_lua_function_is_a_fault_that_a_restore_clears() {
        let folder = tempfile::tempdir().unwrap();
        let main = "function update()\nif input.down('a') then pcall(planted.panic) end end";
        std::fs::write(folder.path().join("main.lua"), main).unwrap();
        let mut console = Console::new(&Cartridge::open(folder.path()).unwrap(), 0);
        let before = console.snapshot();
        let fault = console.tick("a".parse().unwrap()).unwrap_err();
        assert_eq!(fault.kind(), crate::error::Kind::Panic);
        assert!(fault.message().starts_with("main.lua:2: the console has failed: it was planted"), "{fault}");
        console.restore(&before);
        assert_eq!(console.tick(Input::NONE), Ok(()));
    }
}
