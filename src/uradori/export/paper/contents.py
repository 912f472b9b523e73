"""What an exported Dig or Report holds: its step, its text, and everything that was left open."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from uradori.checking.check import read_draft
from uradori.checking.citations.model import Form
from uradori.core.claims import Claim, Evidence, Kind, Status
from uradori.documents import draft_from_text
from uradori.documents.exports import MARK
from uradori.documents.model import Bar, Document, Span
from uradori.evidence.dossiers import Disagreement, Dossier, Level, Objection, items_of
from uradori.evidence.kept_sources import Source, document_of
from uradori.export import trust, wording
from uradori.export.paper.citing import cite
from uradori.export.paper.from_markdown import CLOSES, OPENS, parts_of
from uradori.export.paper.model import Line, Paper, Part, Run, linked
from uradori.record.project import Project

_USUAL_STYLE = {"en": "ieee", "ja": "sist02"}
_NUMBERS = re.compile(r"[\[\]\d,\s–-]+")
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_REACH, _MOST_NAMED = 160, 12


def paper_of(project: Project, dossier: Dossier, style: str | None) -> Paper:
    language = wording.language_of(dossier.question + dossier.answer[:200])
    contents = _Contents(dossier, language)
    documents = {document_of(project, source): source for source in dossier.checked_against}
    parts = [*contents.head(), *contents.body(documents, style or _USUAL_STYLE[language]), *contents.appendix()]
    return Paper(_UNWRITABLE.sub(" ", dossier.question), language, tuple(map(_writable, parts)))


class _Contents:
    def __init__(self, dossier: Dossier, language: str) -> None:
        self._dossier, self._language, self._said = dossier, language, wording.words(language)
        self._words, self._items = self._said["dossier"], items_of(dossier)

    def head(self) -> Iterator[Part]:
        tally = (
            f"{self._said['status'][status]} {count}" for status, count in wording.counts(self._dossier.claims).items()
        )
        yield Part("heading", (Run(self._dossier.question),))
        yield Part("notice", (Run(trust.step(self._dossier, self._said), bold=True),))
        yield Part("small", (Run(f"{self._words['checked']}: {', '.join(tally)}. {self._said['promise']}"),))

    def body(self, documents: dict[Document, Source], style: str) -> Iterator[Part]:
        draft = draft_from_text(self._dossier.answer)
        read = read_draft(draft, list(documents))
        sound = [c for c in self._dossier.claims if c.kind is Kind.CITATION and c.status is Status.VERIFIED]
        markers = [
            marker
            for marker in read.markers
            if marker.form is Form.TYPED and _NUMBERS.fullmatch(draft.text[marker.start : marker.end])
            if not marker.missing and all(map(read.shelf.holds, marker.works))
        ]
        # A list that also has works which are not in hand, or that is cited in other ways, stays as it was written.
        is_restyled = all(map(read.shelf.holds, read.references.works)) and all(
            any(marker.start <= claim.start < marker.end for marker in markers) for claim in sound
        )
        runs: list[tuple[Span, list[Source]]] = []
        for marker in markers if is_restyled else ():
            cited = [documents[read.shelf.tie(work).documents[0]] for work in marker.works]
            start, earlier = (
                (runs[-1][0].start, runs.pop()[1]) if runs and runs[-1][0].end == marker.start else (marker.start, [])
            )
            runs.append((Span(start, marker.end), earlier + cited))
        styled = cite([group for _, group in runs], self._dossier.sources, style, self._language)
        changes = dict(zip((span for span, _ in runs), styled.citations, strict=True))
        changes |= dict.fromkeys(read.references.spans if is_restyled else (), ())
        changes |= dict.fromkeys(_unseen(draft), ())
        for name, item in self._items.items():
            if isinstance(item, Claim):
                flag = Run(f" [{name}: {self._said['status'][item.status]}]", bold=True)
                changes[Span(item.end, item.end)] = (*changes.get(Span(item.end, item.end), ()), flag)
        yield from parts_of(_with_places(draft.text, changes), [changes[span] for span in sorted(changes)])
        if styled.entries and (is_restyled or not read.references.works):
            yield Part("heading", (Run(self._words["references"]),), 2)
            yield from (Part("paragraph", entry) for entry in styled.entries)

    def appendix(self) -> Iterator[Part]:
        dossier, words, said = self._dossier, self._words, self._said
        yield from self._section(words["open"], self._listed(Claim))
        yield from self._section(words["objections"], self._listed(Objection), trust.no_objections(dossier, said))
        if dossier.level is Level.REPORT:
            yield from self._section(words["disagreements"], self._listed(Disagreement))
        missing = (
            (
                Run(f"{each.title} " * bool(each.title)),
                linked(each.source, each.url),
                Run(f" ({each.reason}): {each.message}"),
            )
            for each in dossier.unavailable
        )
        yield from self._section(words["unavailable"], (Part("item", line) for line in missing))
        yield from self._evidence()
        yield from self._section(words["not_read"], _items(trust.not_read(dossier, said, _MOST_NAMED)))
        made = (f"{name}: {value}" for name, value in trust.making(dossier, said).items())
        yield from self._section(said["notes"], _items([*dossier.notes, *made]))
        yield Part("small", (Run(words["not_a_source"]),))
        yield Part("small", (Run(MARK, code=True),))

    def _section(self, title: str, parts: Iterable[Part], when_empty: str = "") -> Iterator[Part]:
        yield Part("heading", (Run(title),), 2)
        yield from list(parts) or [Part("paragraph", (Run(when_empty or self._said["none"]),))]

    def _listed(self, kind: type) -> Iterator[Part]:
        for name, item in self._items.items():
            if not isinstance(item, kind):
                continue
            if isinstance(item, Claim):
                told = (
                    f"“{item.text}”: {self._said['status'][item.status]}, {wording.why(item, self._said)}. {item.note}"
                )
            else:
                about = f"“{item.about}”: " if isinstance(item, Objection) and item.about else ""
                told = f"{about}{item.message} ({self._words['program'] if item.by == 'program' else item.by})"
            yield Part("item", (Run(f"{name} ", bold=True), Run(told.strip())))
            for evidence in item.evidence:
                yield Part("item", (*_quoted(evidence), Run(f" ({wording.where(evidence, self._said)})")), 2)
            if self._dossier.level is Level.REPORT:
                yield Part("item", (Run(trust.decision(self._dossier, name, self._said), bold=True),), 2)

    def _evidence(self) -> Iterator[Part]:
        verified = [c for c in self._dossier.claims if c.status is Status.VERIFIED and c.kind is not Kind.CITATION]
        quotes = [claim for claim in verified if claim.kind is Kind.QUOTE]
        rows = [
            ((Run(_short(claim.text)),), _quoted(evidence), (Run(wording.where(evidence, self._said)),))
            for claim in verified
            if claim in quotes or not any(quote.start <= claim.start < quote.end for quote in quotes)
            for evidence in claim.evidence
        ]
        if rows:
            header = tuple((Run(name),) for name in self._words["columns"])
            yield from self._section(self._words["evidence"], [Part("table", rows=(header, *rows))])


def _unseen(draft: Document) -> Iterator[Span]:
    """Hidden text, and the tags of raw HTML."""
    yield from (Span(bar.start, bar.end) for bar in draft.barred if bar.why is Bar.HIDDEN)
    tags = (
        each
        for each in draft.markup
        if re.fullmatch(r"</?[a-zA-Z]+(?:\s[^<>]*)?/?>", draft.text[each.start : each.end])
    )
    yield from (Span(each.start, each.end) for each in tags if not each.shown)


def _with_places(text: str, changes: dict[Span, Line]) -> str:
    text, pieces, at = text.replace(OPENS, " ").replace(CLOSES, " "), [], 0
    for index, span in enumerate(sorted(changes)):
        pieces += [text[at : span.start], f"{OPENS}{index}{CLOSES}" if changes[span] else ""]
        at = max(at, span.end)
    return "".join([*pieces, text[at:]])


def _quoted(evidence: Evidence) -> Line:
    before, found, after = wording.source_words(evidence, _REACH)
    return Run(before), Run(found, bold=bool(before or after)), Run(after)


def _short(text: str) -> str:
    shown = re.sub(r"\\(?=\W)", "", text)
    return shown if len(shown) <= 60 else shown[:60] + "…"


def _items(lines: Iterable[str]) -> Iterator[Part]:
    return (Part("item", (Run(line),)) for line in lines)


def _writable(part: Part) -> Part:
    def cleaned(line: Line) -> Line:
        runs = (replace(run, text=_UNWRITABLE.sub(" ", run.text)) for run in line if run.text)
        return tuple(
            run if part.kind == "code" else replace(run, text=re.sub(r"[ \t]*[\t\n][ \t\n]*", " ", run.text))
            for run in runs
        )

    return replace(part, line=cleaned(part.line), rows=tuple(tuple(map(cleaned, row)) for row in part.rows))
