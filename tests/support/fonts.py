"""Fonts made for the tests, so that a layout is measured alike on every machine. Every character is a box."""

from base64 import b64encode
from functools import cache
from io import BytesIO

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable

# A character's width in thousandths of the font's size: of text, of code, and of Japanese and Korean.
WIDTHS = {"narrow": (380, 500, 900), "usual": (540, 600, 1000), "wide": (720, 680, 1100)}
FULL_WIDTH = [*range(0x3000, 0xA000), *range(0xAC00, 0xD7A4), *range(0xFF00, 0xFF61)]

_ADD_FONTS = """for (const [family, data] of %s) {
  const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  document.fonts.add(new FontFace(family, bytes, { weight: "1 1000" }));
}"""


def use_font(page, name):
    """From the next page on, in place of the families that the styles ask for first."""
    text, code, full = WIDTHS[name]
    page.add_init_script(_ADD_FONTS % [["Inter", _font(text, full)], ["JetBrains Mono", _font(code, full)]])


@cache
def _font(width, full_width):
    widths = {".notdef": width, "space": width, "letter": width, "full": full_width}
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(list(widths))
    letters = dict.fromkeys(range(0x21, 0x3000), "letter") | dict.fromkeys(FULL_WIDTH, "full")
    builder.setupCharacterMap({})
    # Format 13 maps whole ranges to one glyph, which keeps the file small.
    ranges = CmapSubtable.newSubtable(13)
    ranges.platformID, ranges.platEncID, ranges.language = 3, 10, 0
    ranges.cmap = letters | {0x20: "space", 0xA0: "space"}
    builder.font["cmap"].tables = [ranges]
    builder.setupGlyf({name: _box(0 if name == "space" else advance) for name, advance in widths.items()})
    builder.setupHorizontalMetrics({name: (advance, 60) for name, advance in widths.items()})
    builder.setupHorizontalHeader(ascent=950, descent=-250)
    builder.setupNameTable({"familyName": "Boxes", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    file = BytesIO()
    builder.save(file)
    return b64encode(file.getvalue()).decode()


def _box(width):
    pen = TTGlyphPen(None)
    if width:
        pen.moveTo((60, 0))
        for corner in ((60, 600), (width - 60, 600), (width - 60, 0)):
            pen.lineTo(corner)
        pen.closePath()
    return pen.glyph()
