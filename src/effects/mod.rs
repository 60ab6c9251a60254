//! Particles and weather. They are machine state, but no game can read them, and they draw on a random stream of
//! their own, so changing one never changes the play.

mod in_space;
mod particles;
mod weather;

pub use self::particles::{Emission, Form, Heading, Look, MAX_PARTICLES, Particles};
pub use self::weather::{Sky, Weather, WeatherKind};
use crate::random::Random;

#[derive(Clone)]
pub struct Effects {
    pub particles: Particles,
    pub sky: Sky,
}

impl Effects {
    pub fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        Self { sky: Sky::new(random.bits()), particles: Particles::new(random) }
    }

    pub fn advance(&mut self) {
        self.particles.advance();
        self.sky.advance();
    }
}
