"""A page's line ends that stand inside a word: after a hyphen, and anywhere in Japanese."""

import re

from uradori.checking.reading import CJK

_JAPANESE = f"{CJK}、。，．「」『』（）"
_WRAP = re.compile(rf"\u00ad\s*|(?<=[^\W\d]-)\n(?=\w)|(?<=[{_JAPANESE}]) *\n *|\n(?=[{_JAPANESE}])")


def unwrapped(text: str) -> str:
    return _WRAP.sub("", text)
