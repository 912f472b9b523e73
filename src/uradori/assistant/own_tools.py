"""The tools that only the assistant has, for they need the person or the conversation."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from uradori.assistant import memory, skills, specialists
from uradori.core.errors import UradoriError
from uradori.core.progress import Progress
from uradori.documents.decoding import decode
from uradori.documents.files import read_file
from uradori.documents.model import Document
from uradori.evidence.gathering import address_and_copy, is_online
from uradori.jobs import control
from uradori.llm.exchange import Model
from uradori.llm.providers import configured_model
from uradori.llm.talk import StoppedError
from uradori.record.project import Project
from uradori.research import dig
from uradori.research.long_review import Voice, long_review
from uradori.research.result import Result
from uradori.review import findings, plans
from uradori.review.messages import messages_of
from uradori.tools.calling import Outcome, Tool
from uradori.tools.desk import Desk
from uradori.tools.staircase import summary, trace_of


class PlannedStep(BaseModel):
    text: str = Field(min_length=1, max_length=500)
    produces: str = Field("", description="The file that it will save, if any.")


class Plan(Tool):
    """Propose the steps of larger work to the person. It replaces an earlier plan."""

    called = "plan"
    steps: list[PlannedStep] = Field(min_length=1, max_length=30)

    def use(self, desk: Desk) -> Outcome:
        steps = tuple(plans.Step(each.text, each.produces) for each in self.steps)
        answer = desk.permissions.approved("plan", str(plans.Plan(steps)).replace("[open] ", ""))
        return Outcome({"approved": str(plans.keep(desk.project, plans.Plan(steps))), "note": answer.note})


class Step(Tool):
    """Mark a step of the approved plan."""

    called = "step"
    number: int
    status: Literal["done", "skipped"] = "done"
    note: str = ""

    def use(self, desk: Desk) -> Outcome:
        plan = plans.mark(desk.project, self.number, self.status, self.note)
        return Outcome({"open": [number for number, each in enumerate(plan.steps, 1) if each.status == "open"]})


class ProposeDig(Tool):
    """Propose that a worker downloads the originals and writes a checked answer. It returns here when it ends."""

    called = "propose_dig"
    question: str
    sources: list[str] = Field([], description="Files, folders or addresses. With none, the web is searched.")

    def use(self, desk: Desk) -> Outcome:
        desk.permissions.approved("dig", "\n".join([dig.tidied(self.question), *self.sources]))
        files = desk.sources([each for each in self.sources if not is_online(each)]).documents
        addresses = [each for each in self.sources if is_online(each)]
        if any(address_and_copy(each)[1] for each in addresses):
            raise UradoriError("Only the person can say that a file is the copy of an address.")
        job, _ = dig.start(
            desk.project, self.question, [*files, *addresses], desk.model, desk.reviewer, offline=desk.offline
        )
        desk.project.add_entry("dig", {"job": job.id})
        control.detach(desk.project, job)
        return Outcome({"started": job.id[:8], "note": "Tell the person, and do not wait for it."})


class Dispute(Tool):
    """Say why a finding does not apply. It stays on record for the person to decide."""

    called = "dispute"
    finding: str
    reason: str

    def use(self, desk: Desk) -> Outcome:
        return Outcome(
            {"status": findings.respond(desk.project, self.finding, findings.Standing.DISPUTED, self.reason).status}
        )


class Remember(Tool):
    """Add a lasting fact or preference to the project's memory."""

    called = "remember"
    fact: str = Field(min_length=1, max_length=500)

    def use(self, desk: Desk) -> Outcome:
        memory.remember(desk.project, self.fact)
        return Outcome({"remembered": True})


class Recall(Tool):
    """Find earlier messages and results of this conversation that have these words."""

    called = "recall"
    words: str = Field(min_length=1)

    def use(self, desk: Desk) -> Outcome:
        said = [each for each in messages_of(desk.project) if each.role in ("user", "assistant", "tool")]
        places = ((each, each.text.lower().find(self.words.lower())) for each in said)
        return Outcome(
            {"found": [f"{each.role}: {each.text[max(0, at - 200) : at + 400]}" for each, at in places if at >= 0][-8:]}
        )


class ReadSkill(Tool):
    """Read a skill, or another file in its folder."""

    called = "skill"
    name: str
    file: str = ""

    def use(self, desk: Desk) -> Outcome:
        skill = skills.named(desk.project.folder, self.name)
        files = {each.relative_to(skill.folder).as_posix(): each for each in skill.folder.rglob("*") if each.is_file()}
        if self.file and self.file not in files:
            raise UradoriError(f"The skill's files are: {', '.join(files)}.")
        text = decode(read_file(files[self.file], self.file), self.file) if self.file else skill.body
        return Outcome({"text": text, "files": sorted(files)})


class Delegate(Tool):
    """Hand a task to a helper with a context of its own. It shares the kernel and files, and sees only the task."""

    called, acts = "delegate", True
    task: str
    specialist: str = ""


class LongReview(Tool):
    """Have a specialist and its critic write a long review from sources, section by section. The same call takes
    up one that was interrupted."""

    called, acts = "long_review", True
    writer: str
    title: str
    sections: list[str]
    sources: list[str]

    def use(self, desk: Desk) -> Outcome:
        def unless_stopped(*_: object) -> None:
            if desk.stop.is_set():
                raise StoppedError

        documents = desk.sources(self.sources, self.title).documents
        result = by_pair(
            desk.project, self.writer, self.title, self.sections, documents, desk.model, desk.offline, unless_stopped
        )
        version = desk.project.resolve(f"{result.artifact.name}@{result.artifact.version}")
        return Outcome(summary(result), saved=(version,), trace=trace_of(result))


def by_pair(
    project: Project,
    name: str,
    title: str,
    sections: Sequence[str],
    documents: Sequence[Document],
    usual: Model | None,
    offline: bool,
    progress: Progress,
) -> Result:
    def voice(specialist: specialists.Specialist) -> Voice:
        model = configured_model(specialist.model, offline=offline) if specialist.model else usual
        if model is None:
            raise UradoriError(f"{specialist.name} has no model. Give it one, or set --model.")
        return Voice(model, specialist.instructions)

    writer = specialists.named(project, name)
    if not writer.critic:
        raise UradoriError(f"{name} has no critic. Pair it with `uradori specialists set {name} --critic NAME`.")
    return long_review(
        project, title, sections, documents, voice(writer), voice(specialists.named(project, writer.critic)), progress
    )
