//! The sounds are playable and clean.

use crate::model::read;

#[test]
fn the_chime_is_16_bit_mono_at_22_050_hz() {
    let file = read("sounds/pickup.wav");
    let word = |at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap()) as usize;

    assert_eq!([&file[..4], &file[8..12], &file[36..40]], [b"RIFF", b"WAVE", b"data"]);
    assert_eq!(file[20..24], [1, 0, 1, 0]);
    assert_eq!([word(24), word(28)], [22_050, 44_100]);
    assert_eq!(file[32..36], [2, 0, 16, 0]);
    assert_eq!([word(4), word(40)], [file.len() - 8, file.len() - 44]);
}

#[test]
fn the_chime_rises_and_neither_clips_nor_clicks() {
    let file = read("sounds/pickup.wav");
    let samples: Vec<_> = file[44..].as_chunks().0.iter().map(|&b| i16::from_le_bytes(b)).collect();
    let cycles = |from: usize| {
        samples[from..from + 1500].windows(2).filter(|pair| pair[0] < 0 && pair[1] >= 0).count()
    };
    let peak = samples.iter().map(|sample| sample.unsigned_abs()).max().unwrap();

    assert!(cycles(4000) > cycles(0) * 5 / 4);
    assert!((12_000..32_000).contains(&peak));
    assert_eq!([samples[0], samples[samples.len() - 1]], [0, 0]);
}
