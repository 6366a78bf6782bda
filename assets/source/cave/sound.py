"""The cave's effects, and a drifting tune in F major."""

from synth import Voice, echo, notes, save, tone, tune

save(
    "cave/pearl.ogg",
    notes(Voice("bell", length=4, echo_steps=3), "F5 A5 C6 E6", 0.06),
    0.4,
)
save("cave/bubble.ogg", echo(tone("sine", 300, 0.09, 900, decay=2), 0.07), 0.35)
save("cave/bump.ogg", tone("sine", 130, 0.2, 55), 0.4)
save("cave/warning.ogg", echo(tone("sine", 1245, 0.25), 0.18), 0.25)

CHORDS = ["F A C E", "D F A C", "Bb D F A", "C E G D"]
RIPPLES = " ".join(
    "{0}3 {2}4 {1}4 {3}5 {2}4 {1}4 ".format(*chord.split()) * 2 for chord in CHORDS
)
BASS = " ".join(f"{chord.split()[0]}2" + " -" * 11 for chord in CHORDS)
MELODY = """
A5 - - - - G5 E5 - - C5 - - | F5 - - - - E5 D5 - - - . . | D5 - - F5 - A5 C6 - - A5 - - | G5 - - - - - . . . . . .
C6 - - - - A5 E6 - - C6 - - | D6 - - - - C6 A5 - - - . . | F5 - - A5 - F5 D5 - - F5 - - | E5 - - G5 - - . . . . . .
"""
PARTS = [
    (Voice("sine", 0.4, attack=0.08, vibrato=0.15, echo_steps=3), MELODY),
    (Voice("bell", 0.22, decay=4, length=2.5), RIPPLES),
    (Voice("triangle", 0.5, attack=0.2), BASS),
]
save("cave/music.ogg", tune(0.25, PARTS), 0.3)
