//! The YM2612's sound. It is made in blocks during which no setting changes, one operator after another, so that
//! everything but the table look-ups is a short loop over arrays that vectorises.

mod channel;
mod envelope;
mod lfo;
mod operator;
mod patch;
mod wave;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::resampler::Steps;
use crate::sound::ym2612::registers::{
    CHANNELS, DAC_ENABLE, DAC_MIDDLE, DAC_SAMPLE, DAC_TEST, DETUNE_MULTIPLE, KEYS, LFO, PART_2,
    TIMER_CONTROL, channel_of,
};
use crate::sound::ym2612::{MCLK_PER_SAMPLE, Ym2612};
use channel::{Channel, Signals};
use envelope::EnvelopeClock;
use lfo::Lfo;
use patch::{Patch, SPECIAL_CHANNEL};

/// The most samples in a block.
const BLOCK: usize = 128;
const DAC_CHANNEL: usize = 5;
const DAC_ENABLED: u8 = 0x80;
/// The mode in which timer A strikes channel 3.
const CSM_MODE: u8 = 2;
const ALL_KEYS: u8 = 0x0F;
/// From a channel's nine bits to the resampler's scale.
const GAIN: i16 = 8;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::sound) enum FmEvent {
    Write { register: u16, value: u8 },
    Reset,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Fm {
    chip: Ym2612,
    channels: [Channel; CHANNELS],
    lfo: Lfo,
    /// The last sample of each speaker.
    levels: [i16; 2],
}

/// What is needed only while a frame is made.
struct Frame<'a> {
    start_sample: u64,
    /// The samples made so far.
    done: usize,
    /// The DAC's level in each sample. Its many writes need not end a block.
    dac: Vec<i16>,
    /// The channels' registers, decoded when first needed.
    patches: [Option<Patch>; CHANNELS],
    signals: [Signals; CHANNELS],
    steps: &'a mut Steps,
}

impl Fm {
    pub(super) fn new(chip: Ym2612) -> Self {
        Fm { chip, channels: Default::default(), lfo: Lfo::default(), levels: [0; 2] }
    }

    pub(super) fn render(
        &mut self,
        samples: Range<u64>,
        events: impl Iterator<Item = (u64, FmEvent)>,
        steps: &mut Steps,
    ) {
        let length = (samples.end - samples.start) as usize;
        let (dac, patches, signals) =
            (Vec::with_capacity(length), [None; CHANNELS], [Signals::SILENT; CHANNELS]);
        let mut frame =
            Frame { start_sample: samples.start, done: 0, dac, patches, signals, steps };
        for (mclk, event) in events {
            let sample = mclk / MCLK_PER_SAMPLE;
            frame.dac.resize((sample - samples.start) as usize, self.dac_level());
            if self.ends_block(event) {
                self.catch_up_with_dac(&mut frame);
            }
            match event {
                FmEvent::Write { register, value } => self.write(register, value, mclk, &mut frame),
                FmEvent::Reset => {
                    *self = Fm { levels: self.levels, ..Fm::new(Ym2612::default()) };
                    frame.patches = [None; CHANNELS];
                }
            }
        }
        frame.dac.resize(length, self.dac_level());
        self.catch_up_with_dac(&mut frame);
    }

    /// XGM paces its samples with timer A, and so writes the timer control as often as the DAC.
    fn ends_block(&self, event: FmEvent) -> bool {
        match event {
            FmEvent::Write { register: DAC_SAMPLE, .. } => false,
            FmEvent::Write { register: TIMER_CONTROL, value } => {
                self.mode() == CSM_MODE || self.mode() != value >> 6
            }
            _ => true,
        }
    }

    /// Channel 3's mode.
    fn mode(&self) -> u8 {
        self.chip.registers.get(TIMER_CONTROL) >> 6
    }

    fn write(&mut self, register: u16, value: u8, mclk: u64, frame: &mut Frame) {
        self.chip.write_register(register, value, mclk);
        match register {
            KEYS => self.update_keys(frame, false),
            LFO => {
                self.lfo.control(value);
                frame.patches = [None; CHANNELS];
            }
            TIMER_CONTROL => frame.patches[SPECIAL_CHANNEL] = None,
            _ if register % PART_2 >= DETUNE_MULTIPLE => {
                if let Some(channel) = channel_of(register, register & PART_2 != 0) {
                    frame.patches[channel] = None;
                }
                // Its operators' own frequencies sit among the other channels' registers.
                frame.patches[SPECIAL_CHANNEL].take_if(|patch| patch.has_operator_frequencies);
            }
            _ => {}
        }
    }

    fn dac_level(&self) -> i16 {
        let registers = &self.chip.registers;
        (i16::from(registers.get(DAC_SAMPLE)) - i16::from(DAC_MIDDLE)) << 1
            | i16::from(registers.get(DAC_TEST) >> 3 & 1)
    }

    /// Brings the channels' keys into line with the registers, and leaves every patch decoded.
    fn update_keys(&mut self, frame: &mut Frame, timer_strikes: bool) {
        let registers = &self.chip.registers;
        for (index, (channel, patch)) in
            self.channels.iter_mut().zip(&mut frame.patches).enumerate()
        {
            let keys = if timer_strikes && index == SPECIAL_CHANNEL {
                ALL_KEYS
            } else {
                registers.keys[index]
            };
            channel.set_keys(
                keys,
                patch.get_or_insert_with(|| Patch::decode(registers, index, self.lfo)),
            );
        }
    }

    fn catch_up_with_dac(&mut self, frame: &mut Frame) {
        while frame.done < frame.dac.len() {
            let sample = frame.start_sample + frame.done as u64;
            let (clock, to_strike) =
                (EnvelopeClock::at(sample), self.samples_to_timer_strike(sample));
            self.update_keys(frame, to_strike == 0);
            let mut length = BLOCK
                .min(frame.dac.len() - frame.done)
                .min(clock.samples_to_wrap())
                .min(to_strike.max(1));
            let lfo_control = self.chip.registers.get(LFO);
            if frame.patches.iter().flatten().any(|patch| patch.uses_lfo) {
                length = length.min(self.lfo.samples_to_step(lfo_control));
            }
            self.play_block(frame, clock, length);
            if self.lfo.advance(lfo_control, length) {
                frame
                    .patches
                    .iter_mut()
                    .for_each(|patch| *patch = patch.filter(|patch| !patch.uses_lfo));
            }
            frame.done += length;
        }
    }

    /// In CSM mode, each overflow of timer A holds channel 3's keys down for one sample.
    fn samples_to_timer_strike(&self, sample: u64) -> usize {
        if self.mode() != CSM_MODE {
            return BLOCK;
        }
        let overflow_mclk =
            self.chip.timers.overflow_of_a_after((sample * MCLK_PER_SAMPLE).saturating_sub(1));
        (overflow_mclk / MCLK_PER_SAMPLE - sample).min(BLOCK as u64) as usize
    }

    fn play_block(&mut self, frame: &mut Frame, clock: EnvelopeClock, length: usize) {
        let patches =
            frame.patches.each_ref().map(|patch| patch.as_ref().expect("decoded with the keys"));
        for ((channel, signals), patch) in
            self.channels.iter_mut().zip(&mut frame.signals).zip(patches)
        {
            channel.prepare(patch, clock, length, signals);
        }
        channel::play_feedback(&mut frame.signals, patches, length);
        let mut mix = [[0; BLOCK]; 2];
        for (index, (channel, signals)) in
            self.channels.iter_mut().zip(&mut frame.signals).enumerate()
        {
            let mut output = channel.play(patches[index], length, signals);
            if index == DAC_CHANNEL && self.chip.registers.get(DAC_ENABLE) & DAC_ENABLED != 0 {
                output = Some(&frame.dac[frame.done..][..length]);
            }
            for (mix, connected) in mix.iter_mut().zip(patches[index].speakers) {
                convert(output.unwrap_or_default(), connected, mix);
            }
        }
        let mut levels = self.levels;
        for (index, (left_target, right_target)) in mix[0][..length].iter().zip(&mix[1]).enumerate()
        {
            let mclk = (frame.done + index) as u64 * MCLK_PER_SAMPLE;
            let targets = [left_target, right_target].map(|target| target.wrapping_mul(GAIN));
            frame.steps.move_levels(mclk, &mut levels, targets);
        }
        self.levels = levels;
    }
}

/// Adds a channel to one speaker's mix through the chip's converter, which has a gap below zero: the "ladder
/// effect". The gap makes quiet notes louder, and is heard even on a speaker that the channel is not connected to.
fn convert(output: &[i16], connected: bool, mix: &mut [i16]) {
    let (mask, gap) = if connected { (-1, 7) } else { (0, 8) };
    for (mix, &value) in mix.iter_mut().zip(output) {
        *mix = mix.wrapping_add((value & mask).wrapping_sub(if value < 0 { gap } else { 0 }));
    }
}
