//! Our sound against that of Genesis Plus GX. With `--nocapture`, each test prints its worst case.

#[path = "../../../../emu/tests/it/sound/recording.rs"]
mod recording;
#[path = "../../../../emu/tests/it/sound/score.rs"]
mod score;

use std::f64::consts::PI;
use std::sync::LazyLock;

use mdspiral_emu::{Machine, Options, SAMPLE_RATE_HZ};
use mdspiral_formats::Rom;
use mdspiral_peers::{Output, Peer};

use crate::support::start;
use recording::{Recording, cents, decibels, listen};
use score::Score;

const FFT_SAMPLES: usize = 4096;
/// Half octaves, up to 16 kHz.
const BANDS: usize = 14;
const LOWEST_BAND_HZ: f64 = 125.0;

/// The left speaker on our console and on the peer.
fn record(rom: &Rom, frames: u32) -> Option<[Recording; 2]> {
    let mut core = start(Peer::GenesisPlusGx, rom)?;
    assert_eq!(core.av_info().sample_rate, f64::from(SAMPLE_RATE_HZ));
    core.set_output(Output::Kept);
    (0..frames).for_each(|_| core.run_frame());
    let ours = listen(&mut Machine::new(rom.bytes(), &Options::default()).unwrap(), frames);
    let theirs = core.take_sound();
    // The beam starts in a different place on each, but frames end at the same one.
    let length = ours.len().min(theirs.len());
    Some([ours, theirs].map(|samples| {
        let [left, _] = Recording::of(&samples[samples.len() - length..]);
        left
    }))
}

fn record_score(score: Score, frames: u32) -> Option<[Recording; 2]> {
    record(&Rom::from_image(score.rom()).unwrap(), frames)
}

/// Checks the largest `difference` between the two recordings of each score.
fn assert_agree(
    unit: &str,
    limit: f64,
    scores: Vec<(String, Score)>,
    difference: impl Fn([Recording; 2]) -> f64,
) {
    let (count, mut worst) = (scores.len(), (0.0, String::new()));
    for (name, score) in scores {
        let Some(recordings) = record_score(score, 62) else { return };
        let difference = difference(recordings).abs();
        if difference.total_cmp(&worst.0).is_gt() {
            worst = (difference, name);
        }
    }
    println!("{count} tones agree within {:.3} {unit} ({})", worst.0, worst.1);
    assert!(worst.0 <= limit);
}

fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().map(f64::abs).max_by(f64::total_cmp).unwrap()
}

#[test]
fn pitches_agree() {
    let mut scores = Vec::new();
    for octave in 1..8 {
        for (number, detune_multiple) in [(644, 0x31), (1000, 0x52), (1214, 0x20), (2000, 0x71)] {
            let score = Score::sine(octave, number).fm(&[(0x30, detune_multiple)]).press();
            scores.push((format!("FM {octave}:{number}"), score));
        }
    }
    for ticks in [20, 254, 1023] {
        scores.push((format!("PSG {ticks}"), Score::new().psg_tone(1, ticks).psg(&[0xB0])));
    }
    for delay in [30, 111, 255] {
        scores.push((format!("DAC {delay}"), Score::new().dac_square(delay)));
    }
    assert_agree("cents", 0.2, scores, |both| {
        let [ours, theirs] = both.map(|recording| recording.during(0.2..1.0).pitch_hz());
        cents(ours / theirs)
    });
}

#[test]
fn envelopes_agree() {
    let note =
        |voice: &[(u16, u8)]| Score::sine(4, 1500).wait(3).fm(voice).press().wait(35).release();
    let mut scores = Vec::new();
    for rate in (4..16).step_by(2) {
        for scaling in [0x00, 0x40, 0xC0] {
            let voice = [
                (0x50, scaling | (rate / 2 + 6)),
                (0x60, rate),
                (0x70, rate / 2),
                (0x80, 0x30 | (rate / 2)),
            ];
            scores.push((format!("FM rate {rate}, scaling {scaling}"), note(&voice)));
        }
    }
    for shape in 8..16 {
        scores.push((
            format!("SSG-EG {shape}"),
            note(&[(0x60, 11), (0x70, 11), (0x80, 0xF6), (0x90, shape)]),
        ));
    }
    for depth in 1..4 {
        scores.push((
            format!("tremolo {depth}"),
            note(&[(0x22, 8 + depth), (0x60, 0x80), (0xB4, 0xC0 | depth << 4)]),
        ));
    }
    for (name, start, attenuation) in [("tone", [0x80, 0x08], 0x90), ("noise", [0xE5, 0xE5], 0xF0)]
    {
        let fade = (0..16).fold(Score::new().wait(3).psg(&start), |score, step| {
            score.psg(&[attenuation | step]).wait(3)
        });
        scores.push((format!("PSG {name}"), fade));
    }
    scores.push(("DAC".into(), Score::new().wait(3).dac_square(111)));
    assert_agree("% of the peak", 7.0, scores, |both| {
        let [ours, theirs] = both.map(|recording| recording.during(0.0..1.0).envelope(2205).0);
        100.0 * largest(ours.iter().zip(&theirs).map(|(ours, theirs)| ours - theirs))
            / largest(theirs)
    });
}

fn band_start_hz(band: f64) -> f64 {
    LOWEST_BAND_HZ * (band / 2.0).exp2()
}

/// The level of each band, in decibels.
fn spectrum(recording: &Recording) -> [f64; BANDS] {
    let mut powers = [0.0; FFT_SAMPLES / 2];
    let hann: [f64; FFT_SAMPLES] =
        std::array::from_fn(|index| (PI * index as f64 / FFT_SAMPLES as f64).sin().powi(2));
    for window in recording.0.windows(FFT_SAMPLES).step_by(FFT_SAMPLES / 2) {
        let mut samples = std::array::from_fn(|index| (window[index] * hann[index]) as f32);
        for (power, bin) in powers.iter_mut().zip(microfft::real::rfft_4096(&mut samples)) {
            *power += f64::from(bin.norm_sqr());
        }
    }
    let bin = |band: usize| {
        (band_start_hz(band as f64) * FFT_SAMPLES as f64 / f64::from(SAMPLE_RATE_HZ)) as usize
    };
    std::array::from_fn(|band| {
        decibels(powers[bin(band)..bin(band + 1)].iter().sum::<f64>().sqrt())
    })
}

/// How much louder a plain sine in the middle of each band is on our console: the two resamplers differ.
static FILTER_DIFFERENCE: LazyLock<Option<Vec<f64>>> = LazyLock::new(|| {
    let difference = |band| {
        // At this octave and multiple, the frequency number counts in steps of 13 Hz.
        let number = band_start_hz(band as f64 + 0.5) / 13.0;
        let [ours, theirs] =
            record_score(Score::sine(7, number as u16).fm(&[(0x30, 4)]).press(), 30)?;
        Some(decibels(ours.during(0.1..0.45).loudness() / theirs.during(0.1..0.45).loudness()))
    };
    (0..BANDS).map(difference).collect()
});

/// The largest difference in any band that is within 20 dB of the loudest.
fn spectrum_difference(both: [Recording; 2], filter_difference: &[f64]) -> f64 {
    let [ours, theirs] = both.each_ref().map(spectrum);
    let audible = (0..BANDS).filter(|&band| theirs[band] > largest(theirs) - 20.0);
    largest(audible.map(|band| ours[band] - theirs[band] - filter_difference[band]))
}

#[test]
fn timbres_agree() {
    let Some(filter_difference) = &*FILTER_DIFFERENCE else { return };
    println!("a sine is louder here by {filter_difference:.1?} dB");
    let mut scores = Vec::new();
    for algorithm in 0..8 {
        for feedback in [0, 3, 5] {
            let mut score =
                Score::new().frequency(0xA0, 4, 1111).fm(&[(0xB0, feedback << 3 | algorithm)]);
            for (offset, multiple, level) in [(0, 1, 14), (4, 3, 20), (8, 2, 17), (12, 1, 4)] {
                score = score.fm(&[
                    (0x30 + offset, multiple),
                    (0x40 + offset, level),
                    (0x50 + offset, 0x1F),
                ]);
            }
            scores.push((
                format!("algorithm {algorithm}, feedback {feedback}"),
                score.fm(&[(0x28, 0xF0)]),
            ));
        }
    }
    for control in 0xE0..0xE8 {
        scores.push((
            format!("noise {control:X}"),
            Score::new().psg_tone(2, 3).psg(&[control, 0xF0]),
        ));
    }
    assert_agree("dB", 1.0, scores, |both| {
        spectrum_difference(both.map(|recording| recording.during(0.2..1.0)), filter_difference)
    });
}

#[test]
fn the_spectra_of_sonic_tunes_agree() {
    for (name, crc32) in
        [("Sonic 1", 0xAFE0_5EEE), ("Sonic 2", 0x7B90_5383), ("Sonic 3", 0x9BC1_92CE)]
    {
        let Some(path) = mdspiral_needs::rom(crc32) else { continue };
        let Some(filter_difference) = &*FILTER_DIFFERENCE else { return };
        let Some(both) = record(&Rom::read(&path).unwrap(), 1800) else { return };
        let difference = spectrum_difference(
            both.map(|recording| recording.during(0.0..29.0)),
            filter_difference,
        );
        println!("{name} agrees within {difference:.2} dB");
        assert!(difference < 1.0, "{name}");
    }
}
