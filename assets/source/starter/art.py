"""The pictures that `duszek new` copies, which live beside the starter's level."""

from cast import bat, cycle, ghost, star
from paint import GOLD, draw, save, sheet, solid

FOLDER = "../levels/starter"

save(f"{FOLDER}/ghost.png", sheet([draw(56, 56, ghost(sway)) for sway in cycle(4)]))
save(f"{FOLDER}/bat.png", sheet([draw(64, 44, bat(flap)) for flap in cycle(6)]))
save(f"{FOLDER}/star.png", draw(36, 36, solid(star(18, 19, 15, 8), GOLD, "", 3)))
