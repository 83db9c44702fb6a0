//! The sounds are playable and clean.

use std::fs;
use std::path::Path;

use crate::model::read;

const LOOPS: [&str; 7] = ["crickets", "engine", "lapping", "lava", "thruster", "vaults", "wind"];

/// Each file's name, its rate and its samples.
fn sounds() -> Vec<(String, usize, Vec<f64>)> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../sounds")).unwrap();
    let sounds = folder.map(|entry| {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let file = read(&format!("sounds/{name}"));
        let word = |at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap()) as usize;
        assert_eq!([&file[..4], &file[8..12], &file[36..40]], [b"RIFF", b"WAVE", b"data"]);
        assert_eq!([&file[20..24], &file[32..36]], [[1, 0, 1, 0], [2, 0, 16, 0]], "16-bit mono");
        assert_eq!([word(4), word(40)], [file.len() - 8, file.len() - 44]);
        let pairs = file[44..].as_chunks().0.iter();
        (name, word(24), pairs.map(|it| f64::from(i16::from_le_bytes(*it)) / 32768.0).collect())
    });
    sounds.collect()
}

fn is_loop(name: &str) -> bool {
    LOOPS.contains(&name.trim_end_matches("_1.wav"))
}

fn level(samples: &[f64]) -> f64 {
    (samples.iter().map(|it| it * it).sum::<f64>() / samples.len() as f64).sqrt()
}

#[test]
fn none_clips_or_is_faint_or_off_centre() {
    for (name, rate, samples) in sounds() {
        let loudest = samples.chunks(rate / 20).map(level).fold(0.0, f64::max);
        let mean = samples.iter().sum::<f64>() / samples.len() as f64;

        assert!(samples.iter().all(|it| it.abs() < 0.9), "{name} clips");
        assert!((0.09..0.37).contains(&loudest), "{name} is as loud as {loudest}");
        assert!(mean.abs() < 0.003, "{name} is off by {mean}");
    }
}

#[test]
fn a_sound_starts_and_ends_in_silence() {
    for (name, _, samples) in sounds().into_iter().filter(|it| !is_loop(&it.0)) {
        assert_eq!([samples[0], samples[samples.len() - 1]], [0.0; 2], "{name}");
    }
}

#[test]
fn the_seam_of_a_loop_is_like_the_rest_of_it() {
    let loops: Vec<_> = sounds().into_iter().filter(|it| is_loop(&it.0)).collect();

    assert_eq!(loops.len(), LOOPS.len());
    for (name, _, samples) in loops {
        let steps: Vec<_> = samples.windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert!((samples[0] - samples[samples.len() - 1]).abs() < 3.0 * level(&steps), "{name}");
    }
}

#[test]
fn no_two_are_alike_and_all_fit_in_four_megabytes() {
    let sounds = sounds();

    for (index, (name, _, samples)) in sounds.iter().enumerate() {
        assert!(sounds[..index].iter().all(|other| other.2 != *samples), "{name}");
    }
    assert!(sounds.iter().map(|it| 44 + 2 * it.2.len()).sum::<usize>() < 4_000_000);
}
