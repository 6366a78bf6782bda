"""Swarm's effects, and a restless tune in E minor."""

from synth import Voice, echo, mix, save, tone, tune

save(
    "swarm/pop.ogg",
    mix(tone("sine", 900, 0.05, 300), tone("noise", 8000, 0.03, volume=0.4)),
    0.16,
)
save(
    "swarm/sting.ogg", mix(tone("saw", 330, 0.2, 110), tone("noise", 3000, 0.12)), 0.45
)
save(
    "swarm/buzz.ogg",
    mix(
        *(
            tone("saw", pitch, 2, pitch * 1.3, attack=0.9, decay=1.5, vibrato=0.6)
            for pitch in (140, 147, 211)
        )
    ),
    0.3,
)
save(
    "swarm/flare.ogg",
    echo(
        mix(
            tone("noise", 12000, 0.8, 400),
            tone("bell", 440, 0.7, 1760),
            tone("sine", 120, 0.5, 35),
        ),
        0.12,
    ),
    0.6,
)

CHORDS = ["E G B", "E G B", "C E G", "D F# A", "E G B", "G B D", "A C E", "B D# F#"]
BASS = " ".join(
    "{0}2 . {0}2 {0}3 . {0}2 {0}3 {0}2 ".format(*c.split()) * 2 for c in CHORDS
)
WINGS = " ".join(
    "{0}4 {2}4 {1}4 {2}4 {0}5 {2}4 {1}5 {2}4 ".format(*c.split()) * 2 for c in CHORDS
)
MELODY = """
B4 - - - E5 - - - G5 - - F#5 - - E5 - | B5 - - - - - A5 - G5 - F#5 - G5 - - -
E5 - - - G5 - - - C6 - - B5 - - G5 -  | A5 - - - - - F#5 - D5 - - - . . . .
B4 - - - E5 - - - G5 - - A5 - - B5 -  | D6 - - - - - B5 - G5 - A5 - B5 - - -
C6 - - B5 - - A5 - E5 - - - A5 - - -  | F#5 - - - D#5 - - - B4 - - - . . . .
"""
save(
    "swarm/music.ogg",
    tune(
        0.11,
        [
            (
                Voice("bell", 0.5, decay=2, length=1.4, vibrato=0.1, echo_steps=3),
                ". " * 128 + MELODY,
            ),
            (Voice("pulse", 0.17, decay=3, echo_steps=3), WINGS),
            (Voice("saw", 0.5, decay=2), BASS),
            (Voice("noise", 0.6), "k . h h k+s . o . k . h h k+s . o h"),
        ],
    ),
    0.4,
)
