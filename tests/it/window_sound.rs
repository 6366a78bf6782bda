//! Sound from a level to the device.

use std::fs;

use crate::desktop::Desktop;

const LEVEL: &str = r#"Level(size: (8, 8), rules: [
    (on: Start, do: [Music(file: "hum.wav", volume: 0.5)]),
    (on: Every(0.1), do: [Sound(file: "hum.wav", volume: 0)]),
    (on: After(1), do: [Log("a second passed")]),
])"#;

/// A tenth of a second in which every sample is half of full scale.
fn desktop() -> Desktop {
    let samples = 0x4000_i16.to_le_bytes().repeat(4800);
    let length = |more: usize| u32::try_from(samples.len() + more).unwrap().to_le_bytes();
    // Mono, 48,000 samples a second, 16 bits each.
    let format = b"WAVEfmt \x10\0\0\0\x01\0\x01\0\x80\xbb\0\0\0\x77\x01\0\x02\0\x10\0data";
    let desktop = Desktop::new();
    desktop.write("hum.wav", [b"RIFF".as_slice(), &length(36), format, &length(0), &samples].concat());
    desktop.write("level.ron", LEVEL);
    desktop
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn with_no_device_it_says_so_once_and_plays_on() {
    let mut desktop = desktop();
    desktop.play("level.ron");
    desktop.until_said("playing without sound");
    desktop.until_said("a second passed");
    desktop.quit();
    assert_eq!(desktop.terminal().matches("playing without sound").count(), 1);
}

#[test]
#[ignore = "needs Xvfb, xdotool, ALSA's library and a graphics adapter"]
fn music_reaches_the_device() {
    let mut desktop = desktop();
    // A device that takes samples as fast as they come, and keeps one second of them in a file.
    let device = r#"pcm.default { type file slave.pcm { type null } file "|head -c 384000 >heard; cat >/dev/null" }"#;
    desktop.write("alsa.conf", device);
    desktop.play("level.ron");
    desktop.until("a quarter of full scale", || {
        let heard = fs::read(desktop.path("heard")).unwrap_or_default();
        heard.as_chunks().0.iter().any(|&sample| (f32::from_le_bytes(sample) - 0.25).abs() < 1e-3)
    });
    desktop.quit();
}
