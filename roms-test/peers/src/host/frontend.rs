//! What the host knows on behalf of one core.

use std::collections::HashMap;
use std::ffi::{CStr, CString};

use super::Output;
use crate::screen::rgb;
use crate::{Screen, abi};

#[derive(Clone, Copy)]
pub(super) enum PixelFormat {
    Rgb565,
    Xrgb8888,
}

impl PixelFormat {
    pub(super) fn bytes_per_pixel(self) -> usize {
        match self {
            PixelFormat::Rgb565 => 2,
            PixelFormat::Xrgb8888 => 4,
        }
    }

    fn decode(self, bytes: &[u8]) -> [u8; 3] {
        match self {
            PixelFormat::Rgb565 => {
                let pixel = u16::from_ne_bytes([bytes[0], bytes[1]]);
                let channel = |shift: u32, max: u16| ((pixel >> shift & max) * 255 / max) as u8;
                [channel(11, 31), channel(5, 63), channel(0, 31)]
            }
            PixelFormat::Xrgb8888 => {
                rgb(u32::from_ne_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]))
            }
        }
    }
}

struct CoreOption {
    choices: Vec<CString>,
    chosen: usize,
}

pub(super) struct Frontend {
    pub(super) output: Output,
    pub(super) joypads: [u16; 2],
    pub(super) pixel_format: PixelFormat,
    pub(super) screen: Screen,
    pub(super) sound: Vec<[i16; 2]>,
    pub(super) messages: Vec<String>,
    pub(super) save_folder: CString,
    pub(super) audio_buffer_status: Option<abi::AudioBufferStatus>,
    pub(super) options_changed: bool,
    options: HashMap<String, CoreOption>,
}

impl Frontend {
    pub(super) fn new(save_folder: CString) -> Frontend {
        Frontend {
            output: Output::default(),
            joypads: [0; 2],
            pixel_format: PixelFormat::Rgb565,
            screen: Screen::default(),
            sound: Vec::new(),
            messages: Vec::new(),
            save_folder,
            audio_buffer_status: None,
            options_changed: false,
            options: HashMap::new(),
        }
    }

    /// Takes note of an option that is declared as `Label; default|other|...`.
    pub(super) fn declare_option(&mut self, key: &str, declaration: &str) {
        let (_label, choices) = declaration.split_once("; ").unwrap_or_default();
        let choices = choices.split('|').flat_map(CString::new).collect();
        self.options.entry(key.into()).or_insert(CoreOption { choices, chosen: 0 });
    }

    pub(super) fn option(&self, key: &str) -> Option<&CStr> {
        self.options.get(key).map(|option| option.choices[option.chosen].as_c_str())
    }

    /// Tells whether the core has such an option and value.
    pub(super) fn set_option(&mut self, key: &str, value: &str) -> bool {
        let Some(option) = self.options.get_mut(key) else { return false };
        let Some(index) =
            option.choices.iter().position(|choice| choice.as_bytes() == value.as_bytes())
        else {
            return false;
        };
        option.chosen = index;
        self.options_changed = true;
        true
    }

    pub(super) fn keep_picture<'a>(&mut self, width: usize, rows: impl Iterator<Item = &'a [u8]>) {
        let format = self.pixel_format;
        let pixels = rows.flat_map(|row| row.chunks_exact(format.bytes_per_pixel()));
        self.screen = Screen { width, pixels: pixels.map(|bytes| format.decode(bytes)).collect() };
    }
}
