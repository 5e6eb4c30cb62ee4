//! Herdr's two chimes, synthesised as WAV files.

use std::f32::consts::TAU;

const RATE: u32 = 22_050;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chime {
    /// Falls to rest.
    Done,
    /// Rises, like a question.
    Request,
}

impl Chime {
    pub fn wav(self) -> Vec<u8> {
        // Each note's start in seconds, and its pitch in hertz.
        let notes: &[(f32, f32)] = match self {
            Self::Done => &[(0.0, 783.99), (0.13, 523.25)],
            Self::Request => &[(0.0, 587.33), (0.11, 587.33), (0.22, 880.0)],
        };
        let samples = (0..RATE * 9 / 10).map(|sample| {
            let time = sample as f32 / RATE as f32;
            let level: f32 = notes.iter().map(|&(start, pitch)| struck(time - start, pitch)).sum();
            (level * 6000.0) as i16
        });
        let data: Vec<u8> = samples.flat_map(i16::to_le_bytes).collect();
        let length = data.len() as u32;
        // PCM in one channel; the sample and byte rates; two bytes and 16 bits a sample.
        let format = [0x1_0001, RATE, RATE * 2, 0x10_0002].map(u32::to_le_bytes).concat();
        let (total, format_length) = ((36 + length).to_le_bytes(), 16u32.to_le_bytes());
        [b"RIFF", &total[..], b"WAVEfmt ", &format_length, &format, b"data", &length.to_le_bytes(), &data]
            .concat()
    }
}

/// A soft mallet on a bar: a quick rise, a long decay, and an overtone that dies first.
fn struck(time: f32, pitch: f32) -> f32 {
    if time < 0.0 {
        return 0.0;
    }
    let partial = |multiple: f32, decay: f32| (TAU * pitch * multiple * time).sin() * (-decay * time).exp();
    (time / 0.004).min(1.0) * (partial(1.0, 8.0) + 0.25 * partial(4.0, 30.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chimes_are_audible_do_not_clip_and_end_in_silence() {
        for wav in [Chime::Done.wav(), Chime::Request.wav()] {
            assert_eq!(wav[40..44], (wav.len() as u32 - 44).to_le_bytes());
            let levels: Vec<_> =
                wav[44..].chunks(2).map(|s| i16::from_le_bytes([s[0], s[1]]).abs()).collect();
            assert!((4000..i16::MAX).contains(levels.iter().max().unwrap()));
            assert!(levels.iter().rev().take(100).all(|&level| level < 100));
        }
    }
}
