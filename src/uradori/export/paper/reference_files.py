"""The cited sources for a reference manager: BibTeX and RIS."""

import re
from collections.abc import Iterator

from uradori.core.claims import Claim
from uradori.documents.exports import MARK
from uradori.evidence.dossiers import Dossier, items_of
from uradori.evidence.kept_sources import Source
from uradori.export import trust, wording
from uradori.export.paper.citing import address_of, day_read

# From CSL's type: BibTeX's entry and its field for the container, and the type in RIS.
_KINDS = {
    "article-journal": ("article", "journal", "JOUR"),
    "paper-conference": ("inproceedings", "booktitle", "CPAPER"),
    "chapter": ("incollection", "booktitle", "CHAP"),
    "book": ("book", "series", "BOOK"),
    "webpage": ("misc", "howpublished", "ELEC"),
    "dataset": ("misc", "howpublished", "DATA"),
    "report": ("misc", "howpublished", "RPRT"),
}
_OTHER = ("misc", "howpublished", "GEN")
_WORDED = {
    "\\": "textbackslash",
    "{": "textbraceleft",
    "}": "textbraceright",
    "~": "textasciitilde",
    "^": "textasciicircum",
}


def bibtex(dossier: Dossier) -> str:
    # BibTeX has no comments: an @ anywhere begins an entry.
    head = "".join(f"% {line.replace('@', '(at)')}\n" for line in _standing(dossier))
    return "\n".join([head, *map(_bibtex_entry, dossier.sources)])


def ris(dossier: Dossier) -> str:
    notes = [("N1", line) for line in _standing(dossier)]
    records = [[*_ris_fields(source), *notes] for source in dossier.sources] or [[("TY", "GEN"), *notes]]
    lines = ([*(f"{tag}  - {_one_line(value)}" for tag, value in record if value), "ER  - ", ""] for record in records)
    return "\r\n".join(line for record in lines for line in record)


def _standing(dossier: Dossier) -> Iterator[str]:
    said = wording.words()
    yield _one_line(f"Cited in: {dossier.question}")
    yield _one_line(trust.step(dossier, said))
    for name, item in (items := items_of(dossier)).items():
        told = f"{item.text} ({item.status})" if isinstance(item, Claim) else item.message
        yield _one_line(f"{name}: {told} {trust.decision(dossier, name, said)}")
    yield f"Open claims: none. {MARK}" if not items else MARK


def _bibtex_entry(source: Source) -> str:
    about = source.description
    kind, container, _ = _KINDS.get(about.type, _OTHER)
    names = (
        f"{{{_tex(n.family)}}}"
        + (f", {{{_tex(n.given)}}}" if re.search(",| and ", n.given) else f", {_tex(n.given)}") * bool(n.given)
        for n in about.authors
    )
    fields = {
        "author": " and ".join(names),
        "title": f"{{{_tex(about.title or source.source)}}}",
        container: _tex(about.container),
        "publisher": _tex(about.publisher),
        "year": about.date[:4],
        "volume": _tex(about.volume),
        "number": _tex(about.issue),
        "pages": _tex(about.pages).replace("-", "--"),
        "doi": _verbatim(about.doi),
        "url": _verbatim(address_of(source)),
        "urldate": day_read(source),
    }
    stem = re.sub("[^a-z]", "", about.authors[0].family.lower()) if about.authors else ""
    listed = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{kind}{{{stem or 'source'}{about.date[:4]}-{source.sha256[:6]},\n{listed}}}\n"


def _ris_fields(source: Source) -> Iterator[tuple[str, str]]:
    about = source.description
    first, _, last = about.pages.partition("-")
    yield "TY", _KINDS.get(about.type, _OTHER)[2]
    yield from (("AU", ", ".join(filter(None, (name.family, name.given)))) for name in about.authors)
    yield from {"TI": about.title or source.source, "T2": about.container, "PB": about.publisher}.items()
    yield from {"PY": about.date[:4], "DA": about.date.replace("-", "/"), "VL": about.volume, "IS": about.issue}.items()
    yield from {"SP": first, "EP": last, "DO": about.doi, "UR": address_of(source)}.items()
    yield "Y2", day_read(source).replace("-", "/")


def _tex(text: str) -> str:
    def escaped(sign: re.Match[str]) -> str:
        return f"\\{_WORDED[sign[0]]}{{}}" if sign[0] in _WORDED else f"\\{sign[0]}"

    return re.sub(r"[\\{}~^#$%&_]", escaped, _one_line(text))


def _verbatim(address: str) -> str:
    return re.sub(r"[\\{}\s]", lambda sign: f"%{ord(sign[0]):02X}", address)


def _one_line(text: str) -> str:
    return " ".join(text.split())
