"""Jingles and explosions that every game may use."""

from synth import Voice, echo, mix, notes, save, tone

lead = Voice("pulse", decay=2, echo_steps=2)
bass = Voice("triangle", decay=1.5)
bell = Voice("bell", decay=4, length=3)

save("common/start.ogg", notes(lead, "C5 E5 G5 C6 - -", 0.06), 0.4)
save("common/pause.ogg", notes(bell, "E6 C6", 0.07), 0.3)
save("common/power.ogg", notes(lead, "G4 C5 E5 G5 C6 E6 G6 -", 0.04), 0.4)
save(
    "common/win.ogg",
    mix(
        notes(lead, "G4 C5 E5 G5 - E5 Ab5+C5 - - Bb5+D5 - - C6+G5+E5 - - - - -", 0.11),
        notes(bass, "C3 - - C3 - - Ab2 - - Bb2 - - C3 - - - - -", 0.11),
    ),
)
save(
    "common/lose.ogg",
    mix(
        notes(lead, "E5 - C5 - B4 - G#4 - A4+E4 - - - - -", 0.13),
        notes(bass, "A2 - - - E2 - - - A1 - - - - -", 0.13),
    ),
    0.5,
)
save(
    "common/boom.ogg",
    mix(tone("noise", 5000, 0.45, 250, decay=5), tone("sine", 140, 0.3, 40)),
    0.5,
)
save(
    "common/crash.ogg",
    echo(
        mix(
            tone("noise", 7000, 0.9, 120),
            tone("saw", 220, 0.6, 30),
            tone("sine", 90, 0.7, 28),
        ),
        0.11,
    ),
    0.7,
)
save(
    "common/hit.ogg",
    mix(tone("noise", 6000, 0.06, 2000), tone("triangle", 420, 0.08, 180)),
    0.3,
)
