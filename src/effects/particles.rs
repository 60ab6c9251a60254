//! Sparks, smoke and dust.

use std::sync::Arc;

use glam::{DAffine2, DVec2, DVec3, Vec3};

use crate::random::Random;
use crate::video::{Blend, Color, DisplayList, Image, Orientation, Paint, Rect, Style, pixel_at, shares, to_pixel};

pub const MAX_PARTICLES: usize = 32_768;

#[derive(Clone)]
pub enum Form {
    Square,
    Circle,
    /// A line along its way, `size` ticks of travel long.
    Streak,
    /// Goes through all the frames in its life, and is scaled by `size`.
    Image(Arc<Image>),
}

/// What the particles of one burst share. Each pair is the value at birth, and at death.
#[derive(Clone)]
pub struct Look {
    pub form: Form,
    pub layer: i64,
    /// Otherwise it is in the world of the level, and its z is 0.
    pub is_in_space: bool,
    pub gravity: Vec3,
    /// The share of its speed that a particle loses in a tick.
    pub drag: f32,
    pub size: [f64; 2],
    pub color: [u32; 2],
    pub alpha: [f64; 2],
    pub blend: Blend,
}

/// How a burst starts. Each particle picks its own value from each pair.
pub struct Emission {
    pub count: usize,
    pub center: DVec3,
    pub area: DVec3,
    /// Added to each particle's own.
    pub velocity: DVec3,
    pub heading: Heading,
    pub speed: [f64; 2],
    pub life: [f64; 2],
    pub spin: [f64; 2],
}

/// Which ways a burst's particles go.
pub enum Heading {
    /// Between two angles.
    Flat([f64; 2]),
    /// Within an angle of a direction in space, which is of length 1.
    Cone(DVec3, f64),
}

impl Emission {
    /// A particle's place from the centre, and its own direction.
    fn pick(&self, random: &mut Random) -> (DVec3, DVec3) {
        let flat = DVec2::new(random.share(), random.share()) - 0.5;
        match self.heading {
            Heading::Flat(angles) => {
                (flat.extend(0.0) * self.area, DVec2::from_angle(random.between(angles)).extend(0.0))
            }
            Heading::Cone(axis, spread) => {
                // Even steps along the axis cut even areas from a sphere.
                let along = random.between([libm::cos(spread), 1.0]);
                let round =
                    DVec2::from_angle(random.share() * std::f64::consts::TAU) * (1.0 - along * along).max(0.0).sqrt();
                let (first, second) = axis.any_orthonormal_pair();
                (flat.extend(random.share() - 0.5) * self.area, axis * along + first * round.x + second * round.y)
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Particle {
    pub position: Vec3,
    pub velocity: Vec3,
    pub spin: f32,
    pub age: u16,
    life: u16,
}

#[derive(Clone)]
pub struct Particles {
    random: Random,
    /// Each with how many of `particles` are its own. Both are oldest first.
    bursts: Vec<(Look, usize)>,
    particles: Vec<Particle>,
}

impl Particles {
    pub fn new(random: Random) -> Self {
        Self { random, bursts: Vec::new(), particles: Vec::new() }
    }

    pub fn count(&self) -> usize {
        self.particles.len()
    }

    pub fn clear(&mut self) {
        self.bursts.clear();
        self.particles.clear();
    }

    /// Makes as many as there is room for, and returns how many that is.
    pub fn emit(&mut self, emission: &Emission, look: Look) -> usize {
        let (count, random) = (emission.count.min(MAX_PARTICLES - self.particles.len()), &mut self.random);
        self.particles.extend((0..count).map(|_| {
            let (offset, direction) = emission.pick(random);
            let velocity = direction * random.between(emission.speed);
            Particle {
                position: (emission.center + offset).as_vec3(),
                velocity: (emission.velocity + velocity).as_vec3(),
                spin: random.between(emission.spin) as f32,
                age: 0,
                life: ((random.between(emission.life) + 0.5) as u16).clamp(1, u16::MAX - 1),
            }
        }));
        self.bursts.extend((count > 0).then_some((look, count)));
        count
    }

    pub fn advance(&mut self) {
        let (mut read, mut written) = (0, 0);
        self.bursts.retain_mut(|(look, count)| {
            let first_written = written;
            for index in read..read + *count {
                let mut particle = self.particles[index];
                particle.velocity = particle.velocity * (1.0 - look.drag) + look.gravity;
                particle.position += particle.velocity;
                particle.age += 1;
                self.particles[written] = particle;
                written += usize::from(particle.age < particle.life);
            }
            read += std::mem::replace(count, written - first_written);
            *count > 0
        });
        self.particles.truncate(written);
    }

    /// Those of one layer, in space or not, from the oldest.
    pub(super) fn of_layer(&self, layer: i64, is_in_space: bool) -> impl Iterator<Item = (&Look, &[Particle])> {
        let mut rest = self.particles.as_slice();
        let bursts =
            self.bursts.iter().map(move |(look, count)| (look, rest.split_off(..*count).expect("the counts add up")));
        bursts.filter(move |(look, _)| look.layer == layer && look.is_in_space == is_in_space)
    }

    pub fn draw(&self, list: &mut DisplayList, layer: i64) {
        for (look, particles) in self.of_layer(layer, false) {
            particles.iter().for_each(|particle| look.draw(list, particle));
        }
    }
}

/// How a particle looks now.
pub(super) struct Moment {
    /// From 0 at its birth to 1.
    pub time: f64,
    pub size: f64,
    pub alpha: f64,
    pub rgb: u32,
}

impl Look {
    pub(super) fn moment(&self, particle: &Particle) -> Moment {
        let time = f64::from(particle.age.saturating_sub(1)) / f64::from(particle.life);
        let [size, alpha] = [self.size, self.alpha].map(|[first, last]| first + (last - first) * time);
        let color = shares(self.color[0]).lerp(shares(self.color[1]), time) * 255.0 + 0.5;
        Moment { time, size, alpha, rgb: u32::from_be_bytes([0, color.x as u8, color.y as u8, color.z as u8]) }
    }

    fn draw(&self, list: &mut DisplayList, particle: &Particle) {
        let Moment { time, size, alpha, rgb } = self.moment(particle);
        let (center, color) = (particle.position.truncate().as_dvec2(), Color::from_hex(rgb));
        let tint = if matches!(self.form, Form::Image(_)) { rgb } else { 0xffffff };
        let paint = Paint::from(Style { blend: self.blend, alpha, tint, ..Style::default() });
        match &self.form {
            Form::Square => {
                let (corner, side) = (pixel_at(center - size / 2.0 + 0.5), to_pixel(size + 0.5));
                list.rect(Rect::new(corner.x, corner.y, side, side), color, paint);
            }
            Form::Circle => list.circle(pixel_at(center), to_pixel(size / 2.0), None, color, paint),
            Form::Streak if center.is_finite() => {
                list.line(
                    pixel_at(center),
                    pixel_at(center - particle.velocity.truncate().as_dvec2() * size),
                    color,
                    paint,
                );
            }
            Form::Streak => {}
            Form::Image(image) => {
                let frame = (time * image.frames.len() as f64) as u32;
                let whole = image.frames[frame as usize].size();
                if size == 1.0 && particle.spin == 0.0 {
                    return list.sprite(image, frame, pixel_at(center) - whole / 2, Orientation::empty(), paint);
                }
                let angle = f64::from(particle.spin) * f64::from(particle.age);
                let to_world = DAffine2::from_scale_angle_translation(DVec2::splat(size), angle, center)
                    * DAffine2::from_translation(-whole.as_dvec2() / 2.0);
                list.affine(image, frame, Rect::new(0, 0, whole.x, whole.y), to_world, paint);
            }
        }
    }
}
