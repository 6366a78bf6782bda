"""The sounds that `duszek new` copies, which live beside the starter's level."""

from synth import Voice, mix, notes, save, tone, tune

FOLDER = "../levels/starter"

save(
    f"{FOLDER}/star.ogg", notes(Voice("bell", decay=4, length=3), "E5 G5 C6", 0.05), 0.4
)
save(
    f"{FOLDER}/ouch.ogg",
    mix(tone("square", 400, 0.3, 90), tone("noise", 3000, 0.15)),
    0.45,
)

MELODY = "E5 . G5 E5 C5 - D5 E5 | C5 . E5 C5 A4 - - . | A4 . C5 F5 E5 - D5 C5 | D5 - B4 - G4 - - ."
BASS = " ".join(f"{root}2 . {root}3 . " * 2 for root in "CAFG")
save(
    f"{FOLDER}/music.ogg",
    tune(
        0.22,
        [(Voice("bell", 0.5, echo_steps=3), MELODY), (Voice("triangle", 0.7), BASS)],
    ),
    0.3,
)
