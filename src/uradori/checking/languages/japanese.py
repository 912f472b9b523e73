"""Japanese words without a dictionary: runs of one script, cut at known terms and matched by character pairs."""

import re
from collections.abc import Iterator
from functools import cache

from uradori.checking.languages import concept_phrases, word_list
from uradori.checking.languages.words import Part, Word

KANJI = "\u3005-\u3007\u3400-\u9fff\uf900-\ufaff\u30f6"
_KATAKANA = "\u30a1-\u30f5\u30fc"
_HIRAGANA = "\u3041-\u309f"
LETTERS = f"{KANJI}{_KATAKANA}{_HIRAGANA}・"
_RUN = re.compile(rf"(?P<kanji>[{KANJI}]+)|(?P<katakana>[{_KATAKANA}]+)|(?P<kana>[{_HIRAGANA}]+)|・")
_JURISDICTIONS = {"県": "prefecture", "府": "prefecture", "都": "prefecture", "市": "city", "区": "ward"}
_PER_ONE = re.compile(rf"[1一][{KANJI}]{{1,2}}?(?:当た?り|あたり|平均)")
_PARTICLE = re.compile(r"から|まで|より|について|[はがをにでのへも]")
_INFLECTED = re.compile(r"(?:す[るれ]|し[たてま]|し$|さ[れせ]|でき)")
_KANA_VERB = re.compile("してい|する|され|がある")
_OKURIGANA = re.compile(r"[いうえきくけげしすちっつてびべまみむめらりるれわん]")


def pairs(run: str) -> tuple[str, ...]:
    return tuple(run[at : at + 2] for at in range(max(1, len(run) - 1)))


def index_keys(text: str) -> Iterator[str]:
    """Every key that a word of this text can have, found without cutting it into words."""
    for run in re.findall(rf"[{KANJI}]+|[{_KATAKANA}]+", text):
        yield from pairs(run)
        if not "\u30a1" <= run[0] <= "\u30fc":
            yield from run
    for term in _known().finditer(text):
        yield f"={_terms()[term[0]][1]}"


def words(text: str, start: int, end: int) -> Iterator[Word]:
    for term in _known().finditer(text, start, end):
        if _stands_alone(text, term):
            yield from _runs(text, start, term.start())
            part, concept = _terms()[term[0]]
            if part is Part.NOUN and _is_verb(text, term.end(), term[0]):
                part = Part.VERB
            yield Word(term.start(), term.end(), term[0], part, pairs(term[0]) if concept else (term[0],), concept)
            start = term.end()
    yield from _runs(text, start, end)


def _stands_alone(text: str, term: re.Match[str]) -> bool:
    """One character is a term only at a compound's edge (the 増 of 5%増), and a loanword only when it is whole."""
    before, after = text[max(0, term.start() - 1) : term.start()], text[term.end() : term.end() + 1]
    if re.fullmatch(rf"[{_KATAKANA}]+", term[0]):
        return not re.search(rf"[{_KATAKANA}]", before + after)
    if len(term[0]) > 1:
        return True
    if re.match(rf"[{_HIRAGANA}]", term[0]):
        # と and や join two nouns; ず ends a verb.
        joins = not re.search(rf"[{_HIRAGANA}]", before + after) and not re.match("[呼言題比]", after)
        return bool(re.match(rf"[{_HIRAGANA}]", before)) if term[0] == "ず" else joins
    return term[0] in "純増減" or not re.search(rf"[{KANJI}]", before + after)


def _runs(text: str, start: int, end: int) -> Iterator[Word]:
    for run in _RUN.finditer(text, start, end):
        if run.lastgroup == "kana":
            particle = (
                _PARTICLE.fullmatch(run[0])
                or re.match("について", run[0])
                or re.search("[はがを]$", run[0])
                or _PARTICLE.match(run[0])
            )
            key = particle[0] if particle else run[0]
            yield Word(run.start(), run.end(), run[0], Part.PREPOSITION if particle else Part.FUNCTION, (key,))
        elif concept := _JURISDICTIONS.get(run[0][-1]) if len(run[0]) > 2 or _follows_term(text, run) else None:
            # 神戸 names 神戸市, but 大阪市 is not 大阪府.
            if name := run[0][:-1]:
                yield Word(run.start(), run.end() - 1, name, Part.NAME, pairs(name))
            yield Word(run.end() - 1, run.end(), run[0][-1], Part.LIGHT, (run[0][-1],), concept)
        elif run.lastgroup is not None:
            yield Word(run.start(), run.end(), run[0], _part(text, run), pairs(run[0]))


def _follows_term(text: str, run: re.Match[str]) -> bool:
    return len(run[0]) == 1 and bool(re.match(rf"[{KANJI}]", text[max(0, run.start() - 1) : run.start()]))


def _part(text: str, run: re.Match[str]) -> Part:
    if run[0] in word_list("ja", "light_words"):
        return Part.LIGHT
    if _is_verb(text, run.end(), run[0]):
        return Part.VERB
    if len(run[0]) > 2 and run.lastgroup == "kanji" and run[0].endswith(tuple(word_list("ja", "name_endings"))):
        return Part.NAME
    return Part.NOUN


def _is_verb(text: str, end: int, run: str) -> bool:
    return bool(_INFLECTED.match(text, end) or (len(run) == 1 and _OKURIGANA.match(text, end)))


@cache
def _terms() -> dict[str, tuple[Part, str]]:
    grammar = {
        "conjunctions": Part.AND,
        "contrasts": Part.CONTRAST,
        "negations": Part.NEGATION,
        "not_negations": Part.FUNCTION,
        "respectively": Part.FUNCTION,
        "comparisons": Part.FUNCTION,
        "idioms": Part.FUNCTION,
        "pronouns": Part.PRONOUN,
        "kana_words": Part.NOUN,
    }
    terms = {term: (part, "") for name, part in grammar.items() for term in word_list("ja", name)}
    named = word_list("en", "named_concepts")
    return terms | {term: (Part.NAME if name in named else Part.NOUN, name) for name, term in concept_phrases("ja")}


@cache
def _known() -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(_terms(), key=len, reverse=True))))


def characters(word: str) -> str:
    """A compound's single characters, by which a word of one character finds it."""
    return word if not word.isascii() and re.fullmatch(rf"[{KANJI}]+", word) else ""


def is_per_one(text: str, start: int) -> bool:
    """Whether the number at `start` is the 1 of 1人当たり, which says "per" and claims nothing."""
    return bool(_PER_ONE.match(text, start))


def ends_clause(word: Word) -> bool:
    """A verb, be it written in kanji or, like している, in kana alone."""
    return word.is_japanese and (word.part is Part.VERB or bool(_KANA_VERB.search(word.text)))


def is_article(text: str, start: int) -> bool:
    """第5条, which is no part of the word that follows it."""
    return text.startswith("第", start)


def is_movement(text: str, first_end: int, last_end: int) -> bool:
    """Whether two numbers are 3%から5%に, and not the range 3%から5%."""
    return "から" in text[first_end:last_end] and text.startswith(("に", "へ"), last_end)
