"""The games' font: the title lettering as a TrueType file. It has only capitals."""

import pathops  # type: ignore[import-untyped]
from fontTools.fontBuilder import FontBuilder  # type: ignore[import-untyped]
from fontTools.pens import transformPen, ttGlyphPen  # type: ignore[import-untyped]
from fontTools.svgLib import parse_path  # type: ignore[import-untyped]
from logo import GAP, HEIGHT, PEN, STROKES
from paint import ASSETS

UNITS = 9  # font units in one unit of the lettering, with 1,000 to the em


def glyph(strokes: str) -> object:
    """The outline that the pen leaves along some strokes."""
    path = pathops.Path()
    upright = (UNITS, 0, 0, -UNITS, UNITS * GAP / 2, UNITS * (HEIGHT + PEN / 2))
    parse_path(strokes, transformPen.TransformPen(path.getPen(), upright))
    path.stroke(UNITS * PEN, pathops.LineCap.ROUND_CAP, pathops.LineJoin.ROUND_JOIN, 4)
    path.convertConicsToQuads()
    path.simplify(clockwise=True)
    pen = ttGlyphPen.TTGlyphPen(None)
    path.draw(pen)
    return pen.glyph()


names = {character: f"uni{ord(character):04X}" for character in STROKES}
shapes = {".notdef": STROKES["?"]} | {names[c]: STROKES[c] for c in STROKES}
font = FontBuilder(1000)
font.setupGlyphOrder(list(shapes))
font.setupCharacterMap({ord(k): n for c, n in names.items() for k in (c, c.lower())})
font.setupGlyf({name: glyph(strokes) for name, (_, strokes) in shapes.items()})
font.setupHorizontalMetrics(
    {
        name: (UNITS * (width + GAP), font.font["glyf"][name].xMin)
        for name, (width, _) in shapes.items()
    }
)
font.setupHorizontalHeader(ascent=960, descent=-300)
font.setupNameTable({"familyName": "Duszek Arcade", "styleName": "Regular"})
font.setupOS2(sTypoAscender=960, sTypoDescender=-300, fsType=0)
font.setupPost()
# Fixed dates make the file the same on every run.
font.updateHead(created=3_800_000_000, modified=3_800_000_000)
font.save(ASSETS / "common/arcade.ttf")
