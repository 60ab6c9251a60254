//! Draws particles in space, each as a billboard.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec2;

use super::particles::{Moment, Particle};
use super::{Form, Look, Particles};
use crate::error::Result;
use crate::fuel::Fuel;
use crate::video::{Billboard, Corner, DisplayList, Filter, Finish, Style, Surface, View, Wrap, shares};

/// A triangle may have to be clipped, too.
const WORK_PER_TRIANGLE: usize = 24;

/// A streak is as long as this many ticks of its travel.
const STREAK_TICKS: f64 = 4.0;

/// Eight points round a circle of radius 1.
const RIM: [DVec2; 8] = {
    let slant = FRAC_1_SQRT_2;
    [
        DVec2::X,
        DVec2::new(slant, slant),
        DVec2::Y,
        DVec2::new(-slant, slant),
        DVec2::NEG_X,
        DVec2::new(-slant, -slant),
        DVec2::NEG_Y,
        DVec2::new(slant, -slant),
    ]
};

impl Particles {
    /// `finish` is that of any triangle that `view` sees.
    pub fn draw_in_space(
        &self,
        list: &mut DisplayList,
        view: &View,
        finish: Finish,
        layer: i64,
        fuel: &Fuel,
    ) -> Result<()> {
        fuel.spend(self.count(), 1)?;
        for (look, particles) in self.of_layer(layer, true) {
            let paint = Style { blend: look.blend, ..Style::default() }.into();
            let finish = Finish { paint, filter: Filter::Mipmap, wrap: [Wrap::Clamp; 2], is_faded: true, ..finish };
            for particle in particles {
                fuel.spend(1 + if matches!(look.form, Form::Circle) { RIM.len() } else { 2 }, WORK_PER_TRIANGLE)?;
                draw(list, view, finish, look, particle);
                fuel.spend(std::mem::take(&mut list.corners_clipped), 5)?;
            }
        }
        Ok(())
    }
}

fn draw(list: &mut DisplayList, view: &View, finish: Finish, look: &Look, particle: &Particle) {
    let Moment { time, size, alpha, rgb } = look.moment(particle);
    let image = if let Form::Image(image) = &look.form {
        Some((image, (time * image.frames.len() as f64) as u32))
    } else {
        None
    };
    let surface = Surface { image, finish };
    let texels = surface.texture_size().unwrap_or(DVec2::ONE);
    let mut board = Billboard {
        at: particle.position.as_dvec3(),
        size: texels * (size / texels.y),
        pivot: DVec2::splat(0.5),
        angle: f64::from(particle.spin) * f64::from(particle.age),
        is_upright: false,
        color: shares(rgb).extend(alpha),
    };
    if let Form::Streak = look.form {
        let travel = view.flattened(particle.velocity.as_dvec3()) * STREAK_TICKS;
        (board.size.x, board.pivot.x, board.angle) = (travel.length().max(size), 1.0, travel.to_angle());
    }

    let mut run = list.triangles(surface);
    if let Form::Circle = look.form {
        // It fades towards its edge, as smoke and glows do.
        let corner = board.corner(view, texels);
        let (middle, rim) = (corner(board.pivot), RIM.map(|point| corner(board.pivot + point / 2.0)));
        let rim = rim.map(|corner| Corner { color: corner.color.with_w(0.0), ..corner });
        (0..RIM.len()).for_each(|index| run.add([middle, rim[index], rim[(index + 1) % RIM.len()]]));
    } else {
        board.draw(&mut run, view, texels);
    }
}
