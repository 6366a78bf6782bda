"""The platformer's effects, and a skipping tune in D minor."""

from synth import Voice, mix, notes, save, tone, tune

save("platformer/jump.ogg", tone("triangle", 300, 0.16, 720, decay=2), 0.3)
save(
    "platformer/coin.ogg",
    notes(Voice("bell", decay=4, length=1.6), "A5 D6 - -", 0.055),
    0.3,
)
save(
    "platformer/stomp.ogg",
    mix(tone("sine", 420, 0.16, 80), tone("noise", 2500, 0.1, volume=0.6)),
    0.55,
)
save(
    "platformer/spring.ogg",
    tone("triangle", 140, 0.45, 880, decay=2.5, vibrato=3),
    0.45,
)
save("platformer/hurt.ogg", tone("pulse", 740, 0.55, 130, decay=2, vibrato=1.5), 0.4)
save(
    "platformer/lantern.ogg",
    notes(Voice("bell", length=4, echo_steps=2), "D5 F#5 A5 D6", 0.07),
    0.4,
)

CHORDS = ["D F A", "D F A", "G Bb D", "A C# E", "D F A", "F A C", "A C# E", "D F A"]
BASS = " ".join("{0}2 . . {2}2 . .".format(*chord.split()) for chord in CHORDS)
SKIPS = " ".join(
    ". . {1}4+{2}4 . . {0}4+{1}4".format(*chord.split()) for chord in CHORDS
)
MELODY = """
D5 - F5 A5 - F5 | D5 - F5 A5 - - | Bb5 - A5 G5 - Bb5 | A5 - - E5 - -
D5 - F5 A5 - D6 | C6 - A5 F5 - A5 | G5 F5 E5 C#5 - E5 | D5 - - . . .
A5 G#5 A5 F5 - D5 | A5 G#5 A5 D6 - - | D6 - Bb5 G5 - Bb5 | C#6 - A5 E5 - -
F5 E5 F5 A5 - F5 | C6 Bb5 A5 F5 - C5 | E5 - A5 G5 F5 E5 | D5 - A4 D5 - .
"""
PARTS = [
    (Voice("bell", 0.5, length=1.3, vibrato=0.15, echo_steps=3), MELODY),
    (Voice("pulse", 0.12, decay=4), SKIPS),
    (Voice("triangle", 0.75, length=2), BASS),
    (Voice("noise", 0.35), "k . h s . h"),
]
save("platformer/music.ogg", tune(0.165, PARTS), 0.34)
