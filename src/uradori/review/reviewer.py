"""One review: read the record, run every check, and settle the earlier findings."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from uradori.core.clock import now
from uradori.core.errors import UnreadableError, UradoriError
from uradori.lab.cells import session_log
from uradori.lab.paths import hash_of
from uradori.lab.provenance import save_file
from uradori.llm.exchange import Model
from uradori.record.artifacts import Version
from uradori.record.project import Project
from uradori.review import deeds, findings
from uradori.review.asking import Reader
from uradori.review.cues import says
from uradori.review.findings import PROGRAM, Check, Finding, Kind, Review, Standing
from uradori.review.mending import is_cleared, is_corrected_by
from uradori.review.messages import Message
from uradori.review.numbers import faults_in, numbers_in
from uradori.review.reading import Record, Subject, is_prose
from uradori.review.traces import Traces

_BY_PROGRAM = (
    Kind.NOT_EXECUTED,
    Kind.VALUE_MISMATCH,
    Kind.UNTRACEABLE_NUMBER,
    Kind.WRONG_DOI,
    Kind.UNFINISHED_STEP,
    Kind.STALE_INPUT,
    Kind.FIGURE_MISMATCH,
)
_MOST_CHECKS, _LONGEST_CHECK = 20, 1000


def review(project: Project, model: Model | None, of: Version | None = None, *, offline: bool = False) -> Review:
    """Of one version, or of all that the session has said and made since its last whole review. It does not raise."""
    project, began = project.in_session(of.session) if of else project, now()
    try:
        done = _Reviewing(project, model, of, offline).result(began)
    except Exception as error:  # whatever stopped it, the record must not show a clean review
        cause = str(error) if isinstance(error, UradoriError) else f"uradori failed with {error!r}."
        said = [each.about for each in project.entries("message") if not each.data["thread"]]
        done = Review(outcome="failed", error=cause, at=began, under=said[-1] if said else "")
    project.add_entry("review", asdict(done), about=done.id)
    return done


def version_for(project: Project, ref: str) -> Version:
    """A file that has changed since it was saved must not pass on its old version's review."""
    if (sha256 := hash_of(ref)) is None:
        return project.resolve(ref)
    with suppress(UradoriError):
        if (newest := project.resolve(ref)).sha256 == sha256:
            return newest
    return save_file(project, Path.cwd().resolve(), ref, session_log(project))


def is_due(project: Project) -> bool:
    return any(each.data["role"] in ("assistant", "tool") for each in project.entries("message")[_covered(project) :])


def own_checks(project: Project) -> list[str]:
    kept = project.project_entries("checks")
    return list(kept[-1].data["checks"]) if kept else []


def set_own_checks(project: Project, checks: Sequence[str]) -> None:
    checks = list(dict.fromkeys(filter(None, map(str.strip, checks))))
    if len(checks) > _MOST_CHECKS or any(len(each) > _LONGEST_CHECK for each in checks):
        raise UradoriError(f"A project has at most {_MOST_CHECKS} added checks, of {_LONGEST_CHECK:,} characters each.")
    project.add_project_entry("checks", {"checks": checks})


def _covered(project: Project) -> int:
    return max(
        (int(each.data["read_up_to"]) for each in project.entries("review") if "imported" not in each.data), default=0
    )


def _was_reviewed(project: Project, version: Version) -> bool:
    return any(each["outcome"] != "failed" and "imported" not in each for each in project.events(version, "review"))


class _Reviewing:
    def __init__(self, project: Project, model: Model | None, of: Version | None, offline: bool) -> None:
        self._project, self._model, self._of = project, model, of
        self._record = record = Record(project, offline, of)
        self._traces = Traces(record)
        self._earlier = findings.findings_of(project)
        self._standing = [each for each in self._earlier if each.stands and (not of or each.subject == of.name)]
        uncovered, again = (
            {each.id for each in record.messages[_covered(project) :]},
            {e.subject for e in self._standing},
        )
        self._unread: dict[str, str] = {}
        self._said = [each for each in record.messages if each.role == "assistant" and each.text.strip()]
        versions = list(filter(is_prose, [of])) if of else list(filter(record.is_reviewed_unasked, record.artifacts))
        self._new = [record.said(each) for each in self._said if each.id in uncovered and not of]
        self._new += self._read(each for each in versions if of or not _was_reviewed(project, each))
        again -= {each.key for each in self._new}
        self._old = [record.said(each) for each in self._said if each.id in again]
        self._old += self._read(each for each in record.artifacts if each.name in again and is_prose(each))
        self._checks = [Check(kind, PROGRAM) for kind in _BY_PROGRAM]
        if of and not self._new:
            why = self._unread.get(of.name, f"{of.ref} is not a text that makes claims.")
            self._checks = [
                e if e.name is Kind.STALE_INPUT else Check(e.name, PROGRAM, "not-run", why) for e in self._checks
            ]
        else:
            self._checks += [Check(Kind.VALUE_MISMATCH, PROGRAM, "not-run", why) for why in self._unread.values()]
        self._asked: set[Kind] = set()

    def result(self, began: str) -> Review:
        found = list(self._by_program())
        reader = Reader(self._model, self._record, self._new) if self._model else None
        found += self._by_model(reader)
        main = [each for each in self._record.messages if not each.thread and each.role == "assistant"]
        under = main[-1].id if main else ""
        settled = self._settled([self._placed(each, under) for each in found])
        failed = next((each.note for each in self._checks if each.outcome == "failed"), None)
        versions = [each.version for each in (*self._new, *self._old) if each.version] or list(filter(None, [self._of]))
        done = Review(
            outcome="failed" if failed else "findings" if any(each.stands for each in settled) else "no-findings",
            findings=tuple(settled),
            checks=tuple(self._checks),
            reviewed=tuple(each.ref for each in versions),
            messages=sum(each.message is not None for each in self._new),
            model=self._model.name if self._model else None,
            error=failed,
            at=began,
            under=under,
            read_up_to=0 if self._of or failed else len(self._record.messages),
        )
        done = replace(done, usage=reader.usage) if reader else done
        self._note_on_versions(done, versions)
        return done

    def _by_program(self) -> Iterator[Finding]:
        record = self._record
        unasked: list[str] = []
        for subject in (*self._new, *self._old):
            checked = record.checked(subject)
            unasked += checked.unasked
            # Only a later message can take a number back. A file has to be mended.
            retracted = [e.about for e in self._earlier if e.at <= subject.message.at] if subject.message else []
            own = list(faults_in(numbers_in(checked), self._traces, retracted))
            quoted = {each.quote for each in own if each.kind is Kind.NOT_EXECUTED}
            own += [each for each in deeds.unperformed(checked, record) if each.quote not in quoted]
            own += [*deeds.miscited(checked), *deeds.misdrawn(subject, record)]
            yield from (replace(each, subject=subject.key) for each in own)
        if unasked:
            note = f"No registry answered about {', '.join(dict.fromkeys(unasked))}."
            self._checks[_BY_PROGRAM.index(Kind.WRONG_DOI)] = Check(Kind.WRONG_DOI, PROGRAM, "not-run", note)
        shown = [each for subject in self._new for each in subject.shows]
        yield from deeds.stale(list(dict.fromkeys([self._of, *shown] if self._of else record.artifacts)), record)
        if self._of:
            self._checks[_BY_PROGRAM.index(Kind.UNFINISHED_STEP)] = Check(
                Kind.UNFINISHED_STEP, PROGRAM, "not-run", "Only a review of the session reads the plan."
            )
        else:
            yield from deeds.unfinished(record, self._last_word())

    def _last_word(self) -> Message | None:
        main = [
            each for each in self._record.messages if not each.thread and each.role in ("user", "assistant", "tool")
        ]
        return (
            main[-1] if main and main[-1].role == "assistant" and not (main[-1].calls or main[-1].interrupted) else None
        )

    def _by_model(self, reader: Reader | None) -> list[Finding]:
        added, found = own_checks(self._project), []
        work: list[tuple[tuple[Kind, ...], Callable[[Reader], list[Finding]]]] = [
            ((Kind.UNSUPPORTED_CITATION, Kind.UNSUPPORTED_CONCLUSION), Reader.reasoning),
            ((Kind.FIGURE_MISMATCH,), Reader.captions),
        ]
        work += [((Kind.CUSTOM,), lambda reader: reader.own_checks(added))] if added else []
        for kinds, ask in work:
            outcome, note = "not-run", "No model is set."
            if reader:
                try:
                    reader.dropped = 0
                    found += ask(reader)
                    self._asked |= set(kinds)
                    outcome, note = (
                        "ran",
                        f"{reader.dropped} finding(s) were dropped: their quotes are not in the record."
                        * bool(reader.dropped),
                    )
                    if Kind.FIGURE_MISMATCH in kinds and reader.figures_left:
                        note = f"{note} The first {reader.figures_left} figure(s) were not looked at.".strip()
                except (UradoriError, OSError) as error:
                    # A model that takes no pictures would otherwise fail every review of a figure.
                    is_blind = Kind.FIGURE_MISMATCH in kinds and "rejected the request" in str(error)
                    outcome, note = "not-run" if is_blind else "failed", str(error)
            self._checks += [Check(kind, "model", outcome, note) for kind in kinds]
        return found

    def _placed(self, finding: Finding, under: str) -> Finding:
        subject = next((each for each in (*self._new, *self._old) if each.key == finding.subject), None)
        if subject and subject.version:
            finding = replace(finding, version=subject.version.id, ref=subject.version.ref)
        is_shown = subject and subject.message and not subject.message.thread
        return replace(finding, under=finding.subject if is_shown else under)

    def _settled(self, found: Sequence[Finding]) -> list[Finding]:
        present = {each.key: each for each in found}
        # As they stand now: the assistant or the person may have answered one meanwhile.
        current = findings.findings_of(self._project)
        ours = {each.id for each in self._standing}
        settled = []
        for old in (each for each in current if each.stands and (each.id in ours or each.key in present)):
            is_gone = self._is_gone(old, old.key in present, found)
            settled.append(findings.keep(self._project, replace(old, status=Standing.FIXED)) if is_gone else old)
        said = {each.id for each in self._said}
        known = {each.key for each in current if each.status is not Standing.FIXED or each.subject in said}
        return settled + [findings.keep(self._project, each) for key, each in present.items() if key not in known]

    def _is_gone(self, old: Finding, is_found: bool, found: Sequence[Finding]) -> bool:
        subject = next((each for each in (*self._new, *self._old) if each.key == old.subject), None)
        if subject and subject.message and self._is_corrected(old, subject.message, found):
            return True
        if is_found or old.subject in self._unread:
            return False
        if old.by != PROGRAM:
            is_anew = subject in self._new and subject and subject.version and subject.version.id != old.version
            return bool(is_anew and old.kind in self._asked)
        if old.kind is Kind.UNFINISHED_STEP:
            plan = self._record.plan
            steps = plan.steps if plan and plan.id == old.subject else ()
            is_open = any(step.text == old.quote and step.status == "open" for step in steps)
            return not is_open and self._last_word() is not None
        return subject is None or is_cleared(old, subject, self._record, self._traces)

    def _is_corrected(self, old: Finding, said: Message, found: Sequence[Finding]) -> bool:
        """Only where the person reads it, or where it was said."""
        for later in (
            e for e in self._new if e.message and e.message.at >= old.at and e.message.thread in ("", said.thread)
        ):
            if any(each.subject == later.key and (each.by == PROGRAM or each.kind is old.kind) for each in found):
                continue
            text = later.document.text
            if (
                is_corrected_by(old, later, self._record)
                if old.by == PROGRAM
                else old.kind in self._asked and says("corrects", text) and old.quote not in text
            ):
                return True
        return False

    def _read(self, versions: Iterable[Version]) -> Iterator[Subject]:
        """One file that cannot be read must not stop the review of the rest."""
        for version in versions:
            try:
                yield self._record.written(version)
            except UnreadableError as error:
                self._unread[version.name] = str(error)

    def _note_on_versions(self, done: Review, read: list[Version]) -> None:
        """So that a version's provenance shows its review, and the findings that it mended."""
        blamed = {each.subject for each in done.findings if each.version}
        for version in dict.fromkeys(
            [*read, *(each for each in self._record.artifacts if each.name in blamed and not self._of)]
        ):
            own = tuple(each for each in done.findings if each.subject == version.name)
            outcome = done.outcome if done.error else "findings" if any(each.stands for each in own) else "no-findings"
            self._project.add_event(
                version, "review", findings.review_json(replace(done, findings=own, outcome=outcome))
            )
