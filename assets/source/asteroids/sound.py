"""Asteroids' effects, and a driving tune in A minor."""

from synth import Voice, mix, notes, save, tone, tune

save("asteroids/shot.ogg", tone("pulse", 1300, 0.12, 280), 0.2)
save("asteroids/plasma.ogg", tone("square", 260, 0.25, 620, vibrato=3), 0.22)
save("asteroids/gem.ogg", notes(Voice("bell", decay=5, length=4), "E6 A6", 0.05), 0.3)
save(
    "asteroids/comet.ogg",
    mix(
        tone("noise", 900, 1.1, 7000, attack=0.7, decay=1),
        tone("sine", 1500, 1.1, 500, volume=0.3, attack=0.3),
    ),
    0.3,
)
save(
    "asteroids/warp.ogg",
    mix(
        tone("noise", 400, 1.6, 6000, attack=0.6, decay=2),
        tone("triangle", 110, 1.6, 880, volume=0.6, attack=0.4, decay=2),
    ),
    0.35,
)
save(
    "asteroids/roar.ogg",
    mix(
        tone("saw", 95, 1.1, 50, attack=0.12, decay=1.5, vibrato=2),
        tone("noise", 1100, 1.1, 250, attack=0.12, decay=2),
    ),
    0.55,
)

CHORDS = ["A C E", "F A C", "C E G", "G B D", "A C E", "F A C", "D F A", "E G# B"]
BASS = " ".join("{0}2 . {0}2 {0}2 {0}3 . {0}2 {0}3".format(*c.split()) for c in CHORDS)
RIPPLE = " ".join(
    "{0}4 {1}4 {2}4 {1}5 {2}4 {0}5 {1}4 {2}4".format(*c.split()) for c in CHORDS
)
MELODY = """
A4 - - E5 - - D5 E5 | C5 - - A4 - - C5 D5 | E5 - - G5 - - E5 C5 | D5 - - - - - . .
A4 - - E5 - - D5 E5 | F5 - - E5 - - C5 A4 | D5 - - F5 - - E5 D5 | B4 - - - G#4 - - -
A5 - - - G5 - E5 -  | F5 - - G5 - - A5 -  | G5 - - E5 - - C5 E5 | D5 - B4 - G4 - B4 D5
E5 - - A5 - - B5 -  | C6 - - A5 - - F5 -  | A5 - F5 - D5 - F5 A5 | G#5 - - - E5 - - -
"""
save(
    "asteroids/music.ogg",
    tune(
        0.2,
        [
            (
                Voice("square", 0.3, decay=1.2, vibrato=0.12, echo_steps=1.5),
                MELODY + ". " * 64,
            ),
            (Voice("bell", 0.2, decay=4, length=1.5, echo_steps=1.5), RIPPLE),
            (Voice("saw", 0.5, decay=2.5), BASS),
            (Voice("noise", 0.65), "k h s+k h k h s+k o k h s+k h k k s+k s"),
        ],
    ),
    0.4,
)
