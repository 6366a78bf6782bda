"""The pictures that `duszek new` copies, which live beside the starter's level."""

from cast import bat, cycle, ghost, sky, star
from paint import GOLD, NIGHT, draw, fill, save, sheet, solid

FOLDER = "../levels/starter"
FAR = "M0 520Q140 440 300 510T560 500T800 470V600H0Z"
NEAR = "M0 560Q200 520 400 565T800 545V600H0Z"

save(f"{FOLDER}/ghost.png", sheet([draw(56, 56, ghost(sway)) for sway in cycle(4)]))
save(f"{FOLDER}/bat.png", sheet([draw(64, 44, bat(flap)) for flap in cycle(6)]))
save(f"{FOLDER}/star.png", draw(36, 36, solid(star(18, 19, 15, 8), GOLD, "", 3)))
hills = fill(FAR, "#33296b") + fill(NEAR, NIGHT)
save(f"{FOLDER}/sky.png", draw(800, 600, sky("#12133a", "#5b3d94", 150) + hills))
