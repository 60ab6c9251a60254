//! The system's sound device, through rodio's own playback.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use rodio::cpal::{self, BufferSize, ErrorKind};
use rodio::{DeviceSinkBuilder, MixerDeviceSink};

use super::{CHANNELS, DEVICE_FRAMES, Output, RATE, Stream};

pub struct Device {
    _sink: MixerDeviceSink,
    errors: Receiver<ErrorKind>,
}

impl Output for Device {
    fn open(stream: Stream) -> Result<Self, String> {
        let (sender, errors) = mpsc::channel();
        let builder = DeviceSinkBuilder::from_default_device().map_err(|error| error.to_string())?;
        let builder = builder
            .with_channels(CHANNELS)
            .with_sample_rate(RATE)
            .with_buffer_size(BufferSize::Fixed(DEVICE_FRAMES / 2))
            .with_error_callback(move |error: cpal::Error| _ = sender.send(error.kind()));
        let mut sink = builder.open_sink_or_fallback().map_err(|error| error.to_string())?;
        sink.log_on_drop(false);
        sink.mixer().add(stream);
        Ok(Self { _sink: sink, errors })
    }

    /// rodio plays on a thread of its own, so this only listens for errors. A stream outlives three kinds.
    fn play(&mut self) -> bool {
        let error = self.errors.recv_timeout(Duration::from_millis(20)).ok();
        matches!(error, None | Some(ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied))
    }
}
