"""The plan that the person approved, and how far each step has come."""

from dataclasses import asdict, dataclass, field, replace

from uradori.core import shapes
from uradori.core.clock import now
from uradori.core.errors import UradoriError
from uradori.core.ids import new_id
from uradori.record.project import Project


@dataclass(frozen=True, slots=True)
class Step:
    text: str
    produces: str = ""  # the file that it is to save
    status: str = "open"  # "done" or "skipped"
    note: str = ""
    at: str = ""  # when it was marked


@dataclass(frozen=True, slots=True)
class Plan:
    steps: tuple[Step, ...]
    id: str = field(default_factory=new_id)
    approved: str = field(default_factory=now)

    @property
    def is_open(self) -> bool:
        return any(step.status == "open" for step in self.steps)

    def __str__(self) -> str:
        return "\n".join(
            f"{number}. [{step.status}] {step.text}"
            + f" → {step.produces}" * bool(step.produces)
            + f" ({step.note})" * bool(step.note)
            for number, step in enumerate(self.steps, 1)
        )


def keep(project: Project, plan: Plan) -> Plan:
    project.add_entry("plan", asdict(plan), about=plan.id)
    return plan


def plan_of(project: Project) -> Plan | None:
    kept = project.entries("plan")
    return shapes.load(Plan, kept[-1].data) if kept else None


def mark(project: Project, number: int, status: str, note: str) -> Plan:
    plan = plan_of(project)
    if plan is None or not 0 < number <= len(plan.steps):
        raise UradoriError(f"The approved plan has no step {number}.")
    if status == "skipped" and not note.strip():
        raise UradoriError("A step is skipped only with a reason. Give a note.")
    steps = list(plan.steps)
    steps[number - 1] = replace(steps[number - 1], status=status, note=note, at=now())
    return keep(project, replace(plan, steps=tuple(steps)))
