"""Invaders' effects, and a creeping tune in D minor."""

from synth import Voice, mix, save, tone, tune

save("invaders/shot.ogg", tone("square", 1100, 0.14, 200), 0.22)
save(
    "invaders/step.ogg",
    mix(tone("triangle", 98, 0.12, 82), tone("pulse", 98, 0.08, volume=0.4)),
    0.3,
)
save(
    "invaders/splat.ogg",
    mix(tone("saw", 700, 0.2, 90, vibrato=5), tone("noise", 4000, 0.16, 600)),
    0.4,
)
save(
    "invaders/scout.ogg",
    tone("triangle", 700, 1.6, 520, attack=0.2, decay=1.5, vibrato=3),
    0.22,
)
save(
    "invaders/alarm.ogg",
    tone("saw", 110, 1.8, 220, attack=0.1, decay=1, vibrato=2),
    0.4,
)

BASS = """
D2 . D3 . C2 . C3 . | Bb1 . Bb2 . A1 . A2 A2 | D2 . D3 . C2 . C3 . | Bb1 . Bb2 . A1 A2 C#2 C#3
"""
THEREMIN = """
D5 - - - A5 - - -  | Bb5 - - G5 A5 - - - | F5 - - - E5 - G5 - | F5 - D5 - C#5 - - -
D5 - F5 - A5 - C6 - | D6 - - Bb5 A5 - - - | F5 - A5 - G5 - E5 - | D5 - - - E5 - C#5 -
"""
PLUCK = """
. . F4+A4 . . E4+G4 . . | . . D4+F4 . . C#4+E4 . .
"""
save(
    "invaders/music.ogg",
    tune(
        0.24,
        [
            (
                Voice(
                    "triangle", 0.33, decay=0.6, attack=0.06, vibrato=0.35, echo_steps=3
                ),
                ". " * 32 + THEREMIN + ". " * 32,
            ),
            (
                Voice("bell", 0.3, decay=4, echo_steps=1.5),
                ". " * 96 + THEREMIN.strip().splitlines()[1],
            ),
            (Voice("pulse", 0.14, decay=4, echo_steps=1.5), PLUCK),
            (Voice("saw", 0.55, decay=2), BASS),
            (Voice("noise", 0.55), "k h s h k h s o k h s h k k s t"),
        ],
    ),
    0.36,
)
