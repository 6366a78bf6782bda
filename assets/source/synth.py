"""A small synthesiser: sound effects from sweeps and noise, tunes from note lists."""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float64]
Wave = Literal["sine", "triangle", "square", "pulse", "saw", "bell", "noise"]

RATE = 32_000
ASSETS = Path(__file__).resolve().parent.parent
# A sound that starts or stops faster than this clicks.
FADE_SECONDS = 0.003
# Overtones above this would be shrill, and would alias during a sweep.
HIGHEST_HZ = 9_000


def hz(note: str) -> float:
    """The pitch of a note such as `A4`, `C#5` or `Bb2`."""
    semitone = "C D EF G A B".index(note[0]) + note.count("#") - note[1:].count("b")
    return 440 * 2 ** (int(note[-1]) - 4 + (semitone - 9) / 12)


def overtones(wave: Wave) -> list[tuple[float, float]]:
    """A wave as sines: (multiple of the pitch, strength)."""
    match wave:
        case "triangle":
            return [(k, (-1) ** (k // 2) / k**2) for k in range(1, 16, 2)]
        case "square":
            return [(k, 0.8 / k) for k in range(1, 32, 2)]
        case "pulse":
            return [(k, 0.8 * np.sin(k * np.pi / 4) / k) for k in range(1, 32)]
        case "saw":
            return [(k, 0.55 / k) for k in range(1, 32)]
        case "bell":
            return [(1, 0.7), (2, 0.25), (3.01, 0.1), (4.2, 0.06)]
        case _:
            return [(1, 1)]


def tone(
    wave: Wave,
    pitch: float,
    seconds: float,
    to: float | None = None,
    *,
    volume: float = 1,
    attack: float = 0,
    decay: float = 4,
    vibrato: float = 0,
) -> Samples:
    """One sound, gliding from `pitch` to `to` hertz and fading by e ** -decay.

    The pitch of noise is how often it changes: 200 rumbles and 16,000 hisses.
    `vibrato` is in semitones.
    """
    time = np.arange(round(seconds * RATE)) / RATE
    pitches = np.geomspace(pitch, to or pitch, len(time))
    pitches *= 2 ** (vibrato / 12 * np.sin(2 * np.pi * 6 * time))
    turns = np.cumsum(pitches) / RATE
    if wave == "noise":
        steps = np.random.default_rng(0).uniform(-1, 1, int(turns[-1]) + 2)
        sound = np.interp(turns, np.arange(len(steps)), steps)
    else:
        sound = np.zeros(len(time))
        for multiple, strength in overtones(wave):
            audible = np.clip(1 - (pitches * multiple / HIGHEST_HZ) ** 2, 0, 1)
            sound += strength * audible * np.sin(2 * np.pi * multiple * turns)
    rise = np.minimum(time / max(attack, FADE_SECONDS), 1)
    fall = np.minimum((seconds - time) / max(seconds / 8, FADE_SECONDS), 1)
    return np.asarray(volume * sound * rise * fall * np.exp(-decay * time / seconds))


def mix(*sounds: Samples) -> Samples:
    """The sounds played together."""
    total = np.zeros(max(map(len, sounds)))
    for sound in sounds:
        total[: len(sound)] += sound
    return total


def after(seconds: float, sound: Samples) -> Samples:
    """The sound, starting late."""
    return np.concatenate([np.zeros(round(seconds * RATE)), sound])


def echo(sound: Samples, seconds: float, strength: float = 0.35) -> Samples:
    """The sound with three fading repeats."""
    return mix(*(after(n * seconds, sound * strength**n) for n in range(4)))


@dataclass(frozen=True)
class Voice:
    """An instrument. A note lasts `length` times its written time."""

    wave: Wave
    volume: float = 1
    decay: float = 2
    attack: float = 0
    length: float = 1
    vibrato: float = 0
    echo_steps: float = 0

    def play(self, note: str, seconds: float) -> Samples:
        """One note, or one of the `DRUMS`."""
        if note in DRUMS:
            return self.volume * DRUMS[note]
        return tone(
            self.wave,
            hz(note),
            seconds * self.length,
            volume=self.volume,
            attack=self.attack,
            decay=self.decay,
            vibrato=self.vibrato,
        )


DRUMS = {
    "k": tone("sine", 150, 0.18, 38, decay=3),
    "s": mix(tone("noise", 9000, 0.16, volume=0.7), tone("sine", 220, 0.08, 150) / 2),
    "h": np.diff(tone("noise", 24000, 0.04, volume=0.2)),
    "o": np.diff(tone("noise", 24000, 0.18, volume=0.17)),
    "t": tone("sine", 210, 0.2, 90, volume=0.7),
}


def notes(voice: Voice, score: str, step_seconds: float) -> Samples:
    """Plays a score, in which each word is a step.

    `C4` is a note, `C4+E4` a chord, `-` holds it and `.` rests; `|` is for the eye.
    `k s h o t` are kick, snare, closed hat, open hat and tom.
    """
    words = steps_of(score)
    played = []
    for start, word in enumerate(words):
        if word in "-.":
            continue
        steps = 1
        while words[start + steps : start + steps + 1] == ["-"]:
            steps += 1
        chord = (voice.play(note, steps * step_seconds) for note in word.split("+"))
        played.append((round(start * step_seconds * RATE), mix(*chord)))
    track = np.zeros(max(start + len(sound) for start, sound in played))
    for start, sound in played:
        track[start : start + len(sound)] += sound
    return echo(track, voice.echo_steps * step_seconds) if voice.echo_steps else track


def steps_of(score: str) -> list[str]:
    """A score's words."""
    return score.replace("|", " ").split()


def tune(step_seconds: float, parts: Sequence[tuple[Voice, str]]) -> Samples:
    """A seamless loop as long as the longest part; shorter parts repeat."""
    steps = max(len(steps_of(score)) for _, score in parts)
    tracks = []
    for voice, score in parts:
        repeats, left_over = divmod(steps, len(steps_of(score)))
        if left_over:
            raise ValueError(f"this part does not divide {steps} steps: {score}")
        tracks.append(notes(voice, f"{score} " * repeats, step_seconds))
    # Whatever rings on past the end is heard at the start.
    whole, length = mix(*tracks), round(steps * step_seconds * RATE)
    return mix(whole[:length], whole[length:], np.zeros(length))


def save(name: str, sound: Samples, peak: float = 0.6) -> None:
    """Writes assets/`name` as Ogg Vorbis, scaled so that its loudest is `peak`."""
    path = ASSETS / name
    path.parent.mkdir(parents=True, exist_ok=True)
    pcm = (sound * peak / np.abs(sound).max() * 32767).astype("<i2").tobytes()
    raw = ["--raw", "--raw-chan=1", f"--raw-rate={RATE}"]
    # A fixed serial number makes the file the same on every run.
    encode = ["oggenc", "--quiet", "--quality=1", "--serial=1", *raw]
    subprocess.run([*encode, "-o", str(path), "-"], input=pcm, check=True)
