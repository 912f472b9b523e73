"""Men for women, real for nominal, a mean for a median: the families of languages/families.toml."""

from collections.abc import Mapping

from uradori.checking.grammar.weights import FAINT, FIRM, LOOSE, NEAR, OWN
from uradori.checking.languages import Family, families
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.candidate import Candidate

_RULES_OF_THEIR_OWN = ("direction", "certainty")
_AS_FIRM = 0.82  # of the firmest member, for a second to count too: "men and women"


def other_member(assertion: Assertion, candidate: Candidate) -> str:
    written, given = _members(assertion.mention.terms), _members(candidate.terms)
    # A loss of 5 is a profit of -5.
    passed_over = (
        *_RULES_OF_THEIR_OWN,
        *(("money", "balance") if candidate.quantity.value < 0 and assertion.is_loss else ()),
    )
    for family, mine in written.items():
        theirs = given.get(family, {})
        if family.name in passed_over:
            continue
        if theirs and not mine.keys() & theirs and _are_both_close(mine, theirs, candidate):
            return f"The source says it of {_named(theirs)}, not of {_named(mine)}."
        if unsaid := {
            m: w for m, w in mine.items() if m in family.stated and w >= FIRM and not _is_stated(m, candidate)
        }:
            return f"The source does not say that it is {_named(unsaid)}."
    for family, theirs in given.items():
        binding = {member: weight for member, weight in theirs.items() if member in family.binding and weight >= FIRM}
        if unsaid := {m: w for m, w in binding.items() if assertion.said.get(f"={m}", 0) < LOOSE}:
            return f"In the source it is {_named(unsaid)}, which the draft does not say."
    return ""


def _members(terms: Mapping[str, float]) -> dict[Family, dict[str, float]]:
    """Of each family, the members that belong to a number most firmly."""
    found: dict[Family, dict[str, float]] = {}
    for term, weight in terms.items():
        if weight >= NEAR and term[0] == "=" and (family := families().get(term[1:])):
            found.setdefault(family, {})[term[1:]] = weight
    return {
        family: {member: weight for member, weight in members.items() if weight >= _AS_FIRM * max(members.values())}
        for family, members in found.items()
    }


def _are_both_close(mine: Mapping[str, float], theirs: Mapping[str, float], candidate: Candidate) -> bool:
    """Whether both stand close enough to their numbers to say what those are about. A table's caption does."""
    firmest = max(mine.values()), max(theirs.values())
    return min(firmest) >= FIRM or (candidate.label != "" and max(firmest) >= OWN)


def _is_stated(member: str, candidate: Candidate) -> bool:
    return candidate.terms.get(f"={member}", 0) >= FAINT or f"={member}" in candidate.surroundings.terms


def _named(members: Mapping[str, float]) -> str:
    return " and ".join(f"“{member.replace('-', ' ')}”" for member in sorted(members))
