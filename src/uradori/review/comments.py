"""A person's remarks, each pinned to a place in one version or one message. They are no part of any file."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

from uradori.core import shapes
from uradori.core.clock import now
from uradori.core.errors import UradoriError
from uradori.core.ids import new_id
from uradori.documents import parse
from uradori.documents.decoding import decode
from uradori.record.artifacts import Version
from uradori.record.project import Project
from uradori.research.reviewing import found_in
from uradori.review.messages import Message, messages_of

LONGEST = 1000
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")


@dataclass(frozen=True, slots=True, kw_only=True)
class Pin:
    """A selection, a point or an element. With none, the comment is on the whole."""

    quote: str = ""
    start: int | None = None  # where the selection begins, if its words stand more than once
    page: int | None = None
    line: int | None = None
    x: float | None = None  # from 0 at the left to 1
    y: float | None = None
    element: str = ""  # a CSS selector

    def __str__(self) -> str:
        point = (
            f"{self.x:.0%} from the left, {self.y:.0%} from the top"
            if self.x is not None and self.y is not None
            else ""
        )
        places = (self.page and f"p. {self.page}", self.line and f"line {self.line}", point, self.element)
        return ", ".join(str(each) for each in (*places, self.quote and f"“{self.quote}”") if each)


@dataclass(frozen=True, slots=True, kw_only=True)
class Comment:
    text: str
    pin: Pin
    version: str = ""  # an id
    ref: str = ""
    message: str = ""  # an id; with neither, it is on the conversation as a whole
    id: str = field(default_factory=new_id)
    at: str = field(default_factory=now)
    withdrawn: bool = False

    def __str__(self) -> str:
        return f"On {', '.join(filter(None, (self.ref or 'the conversation', str(self.pin))))}: {self.text}"


def add(
    project: Project, text: str, pin: Pin, version: Version | None = None, message: str = "", is_seen: bool = False
) -> Comment:
    """`is_seen` is for a selection on a rendered page, whose words may stand otherwise in the file."""
    if not 0 < len(text := text.strip()) <= LONGEST:
        raise UradoriError(f"A comment takes 1 to {LONGEST:,} characters, and this has {len(text):,}.")
    if len(pin.quote) > 5000 or len(pin.element) > 1000:
        raise UradoriError("The selection is too long for a comment. Select less.")
    if version:
        pin = _in_version(project, version, pin, is_seen)
        comment = Comment(text=text, pin=pin, version=version.id, ref=version.ref)
    else:
        comment = _in_conversation(project, text, pin, message)
    project.add_entry("comment", asdict(comment), about=comment.version)
    return comment


def withdraw(project: Project, prefix: str) -> None:
    found = [
        each for each in project.project_entries("comment") if len(prefix) >= 4 and each.data["id"].startswith(prefix)
    ]
    if len({each.data["id"] for each in found}) != 1:
        raise UradoriError(f"No single comment has the id {prefix}. See `uradori comment list`.")
    project.in_session(found[0].session or "").add_entry("comment", found[0].data | {"withdrawn": True}, found[0].about)


def comments_of(project: Project, version: Version | None = None) -> list[Comment]:
    """Those on a version, or else all that were made in the session."""
    kept = project.project_entries("comment", version.id) if version else project.entries("comment")
    newest = shapes.load(list[Comment], list({each.data["id"]: each.data for each in kept}.values()))
    return [each for each in newest if not each.withdrawn]


def unsent(project: Project, said: Sequence[Message] = ()) -> list[Comment]:
    made = comments_of(project)
    sent = {name for each in (said or messages_of(project) if made else ()) for name in each.refers_to}
    return [each for each in made if each.id not in sent]


def _in_version(project: Project, version: Version, pin: Pin, is_seen: bool) -> Pin:
    name = version.name.lower()
    if (pin.x, pin.y) != (None, None):
        if not name.endswith((*PICTURES, ".pdf")) or not all(
            each is not None and 0 <= each <= 1 for each in (pin.x, pin.y)
        ):
            raise UradoriError("A point lies on an image or a PDF page, and is two numbers from 0 to 1.")
        return pin
    if pin.element:
        if not name.endswith((".html", ".htm")):
            raise UradoriError(f"{version.ref} is not HTML, so it has no elements. Pin the comment to a quote.")
        return pin
    if not pin.quote:
        return pin
    data = project.read(version.sha256)
    document = parse(data, version.name) if name.endswith((".pdf", ".docx", ".xlsx", ".xls")) else None
    text = document.text if document else decode(data, version.name)
    begin = document.pages[pin.page - 1].start if document and pin.page and 0 < pin.page <= len(document.pages) else 0
    begin = max(begin, pin.start or 0)
    if not (place := found_in(pin.quote, text, (begin, len(text))) or found_in(pin.quote, text)):
        if is_seen:
            return pin
        raise UradoriError(f"{version.ref} does not have these words. Copy them from that version.")
    if document:
        return replace(pin, start=place.start(), page=document.page_at(place.start()))
    return replace(pin, start=place.start(), line=text.count("\n", 0, place.start()) + 1)


def _in_conversation(project: Project, text: str, pin: Pin, prefix: str) -> Comment:
    if not (prefix or pin.quote):
        return Comment(text=text, pin=Pin())
    said = [each for each in messages_of(project) if each.id.startswith(prefix)]
    # What is selected on a page has lost its Markdown, so a message that is named need not hold the very words.
    found = [each for each in said if prefix or found_in(pin.quote, each.text)]
    if not found:
        raise UradoriError("No message of this session has that id or those words. See `uradori chat --history`.")
    return Comment(text=text, pin=Pin(quote=pin.quote), message=found[-1].id)
