"""The dungeon's effects, and a tiptoeing tune in C minor."""

from synth import Voice, after, echo, mix, notes, save, tone, tune

save(
    "dungeon/gem.ogg",
    notes(Voice("bell", decay=4, length=3, echo_steps=2), "G5 C6", 0.06),
    0.3,
)
save(
    "dungeon/key.ogg",
    notes(Voice("bell", length=3, echo_steps=2), "C5 Eb5 G5 C6 G6", 0.06),
    0.4,
)
save("dungeon/scrape.ogg", tone("noise", 700, 0.22, 500, attack=0.04, decay=1), 0.25)
save(
    "dungeon/plate.ogg",
    mix(tone("square", 160, 0.06), after(0.07, tone("bell", 523, 0.3))),
    0.35,
)
save(
    "dungeon/door.ogg",
    echo(
        mix(
            tone("noise", 4000, 0.05),
            after(0.08, tone("saw", 70, 0.5, 130, decay=1.5, vibrato=2)),
        ),
        0.13,
    ),
    0.45,
)
save("dungeon/notice.ogg", tone("triangle", 440, 0.2, 880, decay=1), 0.35)
save(
    "dungeon/caught.ogg",
    notes(Voice("saw", echo_steps=2), "C5+F#5 . C5+F#5 - - -", 0.08),
    0.5,
)

BASS = """
C2 . G2 . C3 . G2 . | C2 . G2 . Bb2 . B2 . | Ab2 . Eb2 . Ab2 . Eb3 . | G2 . D2 . G2 A2 B2 .
"""
MELODY = """
. . . B4 C5 . Eb5 . | G5 . F#5 . G5 - - . | . . . G5 Ab5 . Eb5 . | D5 - - - . . . .
. . . B4 C5 . Eb5 . | G5 . C6 . Bb5 - G5 . | Ab5 . G5 . F5 . Eb5 . | D5 - B4 - G4 - . .
. . . . . . . . | G4 . F#4 . G4 . . . | . . . . . . . . | D5 . C#5 . D5 . . .
C6 - - G5 Eb5 . C5 . | D5 Eb5 F5 . G5 - - . | Eb5 - - C5 Ab4 . C5 . | B4 - D5 - G5 - . .
"""
PARTS = [
    (Voice("bell", 0.42, decay=3, length=1.5, echo_steps=3), MELODY),
    (Voice("triangle", 0.85, decay=3, length=1.4), BASS),
    (Voice("noise", 0.35), ". . h . . . h h . . h . . . o ."),
]
save("dungeon/music.ogg", tune(0.24, PARTS), 0.34)
