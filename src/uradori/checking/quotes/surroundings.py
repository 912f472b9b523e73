"""The draft's own words beside a quotation, which may say what the quotation leaves out."""

import re
from dataclasses import dataclass

from uradori.checking.quotes.tokens import is_unspaced, negations_in, tokens_of


@dataclass(frozen=True, slots=True)
class Surroundings:
    """The rest of the sentence on each side, without the quotation marks."""

    before: str = ""
    after: str = ""

    @property
    def deny(self) -> bool:
        behind = [token for token in tokens_of(re.split(r"[,;:]", self.before)[-1])[-6:] if not is_unspaced(token)]
        ahead = [token for token in tokens_of(self.after.partition("、")[0])[:12] if is_unspaced(token)]
        return negations_in(behind) + negations_in(ahead) > 0
