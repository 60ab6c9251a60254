//! The files of `sprites/`, with what `cart.toml` says about them.

use std::path::Path;

use glam::IVec2;

use super::config::{AnimationSettings, Entry, Mode, Size, SliceSettings, SpriteSettings};
use super::files::{Files, error_in, extension};
use super::{Picture, Result, aseprite};
use crate::cart::VIDEO_RAM;
use crate::video::{Animation, Image, Playback, Rect, Slice};
use crate::wording::{counted, unknown};

pub const MAX_FRAMES: usize = 1 << 18;

/// For frames that have no duration of their own.
const DEFAULT_MILLISECONDS: u32 = 100;

pub fn read(files: &Files, path: &Path, entry: Option<Entry<SpriteSettings>>) -> Result<Image> {
    let plain = SpriteSettings::default();
    let settings = entry.as_ref().map_or(&plain, |entry| entry.settings);
    let bad_setting =
        |message: String| entry.as_ref().map_or_else(|| error_in(path, &message), |entry| entry.error(&message));
    let (mut image, mut frames) = (Image::default(), Vec::new());
    let mut add = |mut picture: Picture| {
        settings.transparent.into_iter().for_each(|rgb| picture.key_out(rgb));
        let Some(Size(width, height)) = settings.frame else {
            frames.push(picture.to_texture());
            return Ok(frames.last().map_or(0, |frame| frame.video_bytes()));
        };
        let (cells, _) = picture.cells((width, height), settings.margin.into(), settings.spacing.into());
        let (count, sheet) = (cells.len(), format!("{} is {}x{}", path.display(), picture.width, picture.height));
        if count == 0 || count > MAX_FRAMES {
            return Err(bad_setting(format!(
                "{sheet}, which makes {count} frames of {width}x{height}; 1 to {MAX_FRAMES} can be used"
            )));
        }
        let used = cells.inspect(|&cell| frames.push(picture.crop(cell).to_texture())).last().unwrap_or_default();
        let is_left_over = |(at, pixel): (IVec2, &[u8; 4])| pixel[3] > 0 && (at.x >= used.right || at.y >= used.bottom);
        if settings.margin == 0
            && settings.spacing == 0
            && picture.bounds().points().zip(&picture.pixels).any(is_left_over)
        {
            files.warn(
                path.display(),
                format_args!("frames of {width}x{height} leave art unused at the right or bottom"),
            );
        }
        Ok(0)
    };
    if !matches!(extension(path).as_str(), "ase" | "aseprite") {
        if settings.layers.is_some() {
            return Err(bad_setting("only Aseprite files have layers".into()));
        }
        add(Picture::read(files, path)?)?;
    } else {
        let sprite = aseprite::read(files, path, settings.layers.as_deref())?;
        if settings.frame.is_some() && sprite.frame_count() > 1 {
            return Err(bad_setting(format!(
                "{} has frames of its own, so it cannot be cut into more",
                path.display()
            )));
        }
        let mut bytes = 0;
        for frame in 0..sprite.frame_count() {
            bytes += add(sprite.frame(frame).map_err(|problem| error_in(path, problem))?)?;
            if bytes > 2 * VIDEO_RAM {
                return Err(error_in(
                    path,
                    "its frames take more than all of video RAM. Use fewer, or a smaller canvas",
                ));
            }
        }
        sprite.describe(&mut image);
    }
    image.frames = frames.into();
    for (name, animation) in &settings.animations {
        let animation = animate(&image, name, animation)
            .map_err(|problem| bad_setting(format!("animation \"{name}\": {problem}")))?;
        image.animations.insert(name.clone(), animation);
    }
    for (name, slice) in &settings.slices {
        image.slices.insert(name.clone(), vec![cut(&image, slice)]);
    }
    Ok(image)
}

fn animate(image: &Image, name: &str, settings: &AnimationSettings) -> std::result::Result<Animation, String> {
    let own_duration = |frame: u32| image.durations.get(frame as usize).copied().unwrap_or(DEFAULT_MILLISECONDS);
    let mut steps: Vec<(u32, u32)> = match (&settings.frames, image.animations.get(name)) {
        (Some(frames), _) => frames
            .iter()
            .map(|frame| frame.wrapping_sub(1))
            .map(|frame| (frame, Animation::milliseconds(own_duration(frame))))
            .collect(),
        (None, Some(tag)) => tag.steps().to_vec(),
        (None, None) => return Err(format!("it needs `frames`, as {}", unknown("tag", name, image.animations.keys()))),
    };
    if let Some(ticks) = settings.ticks {
        steps.iter_mut().for_each(|step| step.1 = Animation::ticks(ticks.max(1).into()));
    }
    let animation = match settings.mode {
        Mode::Loop => Animation::new(steps, Playback::Loop),
        Mode::Once => Animation::new(steps, Playback::Once),
        Mode::PingPong => Animation::new(Animation::ping_pong(steps), Playback::Loop),
    };
    if !animation.fits(image.frames.len()) {
        return Err(format!("frames count from 1, and the sprite has {}", counted(image.frames.len(), "frame")));
    }
    Ok(animation)
}

fn cut(image: &Image, settings: &SliceSettings) -> Slice {
    let rect = |[x, y, width, height]: [u16; 4]| Rect::new(x.into(), y.into(), width.into(), height.into());
    let size = image.frames[0].size();
    Slice {
        from_frame: 0,
        bounds: settings.rect.map_or(Rect::new(0, 0, size.x, size.y), rect),
        center: settings.center.map(rect),
        pivot: settings.pivot.map(|pivot| IVec2::from(pivot.map(i32::from))),
    }
}
