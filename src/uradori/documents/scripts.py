"""Raised and lowered text, written so that it never joins the number before it: 10<sup>3</sup> is not 103."""

import re

_RAISED = str.maketrans("0123456789０１２３４５６７８９+-−–=().", "⁰¹²³⁴⁵⁶⁷⁸⁹⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾·")
_LOWERED = str.maketrans("0123456789０１２３４５６７８９+-−–=()", "₀₁₂₃₄₅₆₇₈₉₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_RAISED_LETTERS = str.maketrans("abcdefghijklmnoprstuvwxyz", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")
_NOTE_LETTERS = re.compile(r"\s*[a-z](?:, ?[a-z])*\s*")
_SMALL_PRINT = re.compile(r"\w{3} \w|\w \w{3}")


def raised(text: str) -> str:
    if text.lstrip().startswith("["):
        return text
    if _SMALL_PRINT.search(text):
        return f" {text}"
    if _NOTE_LETTERS.fullmatch(text):
        text = text.translate(_RAISED_LETTERS)  # or a note's "m" would read as metres
    return re.sub(r"(?<=\w), ?(?=\w)", "˒", text).translate(_RAISED)


def lowered(text: str) -> str:
    return f" {text}" if _SMALL_PRINT.search(text) else text.translate(_LOWERED)
