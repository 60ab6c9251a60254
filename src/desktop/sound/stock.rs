//! The system's sound device, through rodio's own playback.

use rodio::cpal::BufferSize;
use rodio::{DeviceSinkBuilder, MixerDeviceSink};

use super::{CHANNELS, DEVICE_FRAMES, RATE, Stream};

pub struct Device {
    _sink: MixerDeviceSink,
}

impl Device {
    pub(super) fn open(stream: Stream) -> Result<Self, String> {
        let builder = DeviceSinkBuilder::from_default_device().map_err(|error| error.to_string())?;
        let builder = builder
            .with_channels(CHANNELS)
            .with_sample_rate(RATE)
            .with_buffer_size(BufferSize::Fixed(DEVICE_FRAMES / 2));
        let mut sink =
            builder.with_error_callback(|_| ()).open_sink_or_fallback().map_err(|error| error.to_string())?;
        sink.log_on_drop(false);
        sink.mixer().add(stream);
        Ok(Self { _sink: sink })
    }
}
