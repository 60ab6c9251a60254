//! Sparks, smoke and dust.

use std::sync::Arc;

use glam::{DAffine2, DVec2, Vec2};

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
    pub gravity: Vec2,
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
    pub center: DVec2,
    pub area: DVec2,
    /// Added to each particle's own.
    pub velocity: DVec2,
    pub angle: [f64; 2],
    pub speed: [f64; 2],
    pub life: [f64; 2],
    pub spin: [f64; 2],
}

#[derive(Clone, Copy)]
struct Particle {
    position: Vec2,
    velocity: Vec2,
    spin: f32,
    age: u16,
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
            let offset = (DVec2::new(random.share(), random.share()) - 0.5) * emission.area;
            let velocity = DVec2::from_angle(random.between(emission.angle)) * random.between(emission.speed);
            Particle {
                position: (emission.center + offset).as_vec2(),
                velocity: (emission.velocity + velocity).as_vec2(),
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

    pub fn draw(&self, list: &mut DisplayList, layer: i64) {
        let mut rest = self.particles.as_slice();
        for (look, count) in &self.bursts {
            let own = rest.split_off(..*count).expect("the counts add up");
            own.iter().filter(|_| look.layer == layer).for_each(|particle| look.draw(list, particle));
        }
    }
}

impl Look {
    fn draw(&self, list: &mut DisplayList, particle: &Particle) {
        let time = f64::from(particle.age.saturating_sub(1)) / f64::from(particle.life);
        let [size, alpha] = [self.size, self.alpha].map(|[first, last]| first + (last - first) * time);
        let color = shares(self.color[0]).lerp(shares(self.color[1]), time) * 255.0 + 0.5;
        let rgb = u32::from_be_bytes([0, color.x as u8, color.y as u8, color.z as u8]);
        let (center, color) = (particle.position.as_dvec2(), Color::from_hex(rgb));
        let tint = if matches!(self.form, Form::Image(_)) { rgb } else { 0xffffff };
        let paint = Paint::from(Style { blend: self.blend, alpha, tint, ..Style::default() });
        match &self.form {
            Form::Square => {
                let (corner, side) = (pixel_at(center - size / 2.0 + 0.5), to_pixel(size + 0.5));
                list.rect(Rect::new(corner.x, corner.y, side, side), color, paint);
            }
            Form::Circle => list.circle(pixel_at(center), to_pixel(size / 2.0), None, color, paint),
            Form::Streak if center.is_finite() => {
                list.line(pixel_at(center), pixel_at(center - particle.velocity.as_dvec2() * size), color, paint);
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
