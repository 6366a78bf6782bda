"""Breakout's effects, and a cruising tune in A minor."""

from synth import Voice, echo, mix, save, tone, tune

save(
    "breakout/paddle.ogg",
    mix(tone("triangle", 220, 0.14, 330), tone("sine", 110, 0.1)),
    0.5,
)
save("breakout/wall.ogg", tone("triangle", 330, 0.06, 290), 0.25)
save(
    "breakout/brick.ogg",
    mix(tone("bell", 440, 0.25), tone("noise", 11000, 0.06, volume=0.35)),
    0.42,
)
save(
    "breakout/clang.ogg",
    mix(tone("bell", 1180, 0.16, decay=6), tone("bell", 1710, 0.1, decay=6)),
    0.3,
)
save("breakout/miss.ogg", echo(tone("square", 392, 0.45, 70, vibrato=1), 0.11), 0.4)

CHORDS = ["A C E", "F A C", "C E G", "G B D", "A C E", "F A C", "D F A", "E G# B"]
BASS = " ".join("{0}2 {0}2 {0}3 {0}2 ".format(*chord.split()) * 2 for chord in CHORDS)
PADS = " ".join("{}3+{}4+{}4 - - - - - - -".format(*chord.split()) for chord in CHORDS)
MELODY = """
E5 - - A4 - C5 E5 G5 | F5 - - E5 - C5 A4 - | G4 - C5 - E5 - G5 E5 | D5 - - - B4 - . .
E5 - - A4 - C5 E5 A5 | C6 - - A5 - F5 E5 - | F5 - E5 D5 - A4 D5 F5 | E5 - - - G#5 - . .
A5 - . A5 G5 E5 . C5 | A5 - . A5 G5 F5 . C5 | G5 - . G5 E5 C5 D5 E5 | D5 - G5 - B5 - - .
C6 - B5 A5 - E5 A5 B5 | C6 - A5 F5 - C5 F5 A5 | A5 - F5 D5 - F5 E5 D5 | B4 - E5 - - - . .
"""
PARTS = [
    (Voice("pulse", 0.3, vibrato=0.12, echo_steps=1.5), MELODY),
    (Voice("saw", 0.12, decay=0.6, attack=0.25), PADS),
    (Voice("saw", 0.5, decay=3), BASS),
    (Voice("noise", 0.55), "k h k+s h k h k+s o"),
]
save("breakout/music.ogg", tune(0.23, PARTS), 0.36)
