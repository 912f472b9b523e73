"""Styles that keep text from being seen."""

import re

_ZERO = r"0*\.?0+(?:[a-z]+|%)?"
_FAR_OFF = r"-(?:\d{4,}|999)(?:\.\d+)?[a-z]*|-\d{3}r?em"
_HIDING = {
    "display": "none",
    "visibility": "hidden|collapse",
    "content-visibility": "hidden",
    "mso-hide": "all",
    "opacity": rf"{_ZERO}|0?\.0[0-4]\d*",
    "transform": r"scale[xy]?\(0(?:, ?0)?\)",
    "clip": r"rect\((?:[01](?:px)?[, ]*){4}\)",
    "clip-path": r"inset\((?:50|100)%\)|circle\(0\w*\)",
    "left": _FAR_OFF,
    "right": _FAR_OFF,
    "top": _FAR_OFF,
    "margin-left": _FAR_OFF,
    "text-indent": _FAR_OFF,
    "text-decoration": ".*line-through.*",
    "text-decoration-line": ".*line-through.*",
}
_TINY = re.compile(rf"{_ZERO}|(?:0?\.\d+|1)p[xt]")
_CLEAR = re.compile(r"transparent|(?:rgb|hsl)a?\((?:[^,]*,[^,]*,[^,]*,|.*/) ?0*\.?0+\)|#[\da-f]{6}00")
_NAMED_COLOURS = {"white": "#ffffff", "#fff": "#ffffff", "black": "#000000", "#000": "#000000"}

Style = dict[str, str]


def declarations(css: str) -> Style:
    pairs = (declaration.partition(":") for declaration in re.sub(r"(?s)/\*.*?\*/", "", css).lower().split(";"))
    return {key.strip(): value.replace("!important", "").strip() for key, _, value in pairs if value}


def hides(style: Style) -> bool:
    """Whether an element is out of sight, with everything in it."""
    if any(re.fullmatch(_HIDING[key], value) for key, value in style.items() if key in _HIDING):
        return True
    sizes = (style.get(key, "auto") for key in ("height", "max-height", "width", "max-width"))
    is_padded = any(key.startswith("padding") and not _TINY.fullmatch(value) for key, value in style.items())
    return style.get("overflow") == "hidden" and not is_padded and any(map(_TINY.fullmatch, sizes))


def is_tiny(style: Style, inherited: bool = False) -> bool:
    """Unlike `hides`, this holds for the elements inside only until one sets a size of its own."""
    size = style.get("font-size") or re.split(r"[/ ]", style.get("font", ""))[0]
    if _TINY.fullmatch(size) and (size != "0" or "font" not in style or "font-size" in style or "/" in style["font"]):
        return True
    return inherited and not re.search(r"\d(?:px|pt|rem)|small|medium|large", size)


def is_inkless(style: Style) -> bool:
    colour = style.get("color", "")
    ground = style.get("background-color") or style.get("background")
    if _CLEAR.fullmatch(colour):
        return not any(key.endswith("background-clip") for key in style)  # else it is painted by its background
    return ground is not None and _NAMED_COLOURS.get(colour, colour) == _NAMED_COLOURS.get(ground, ground) != "inherit"
