import tomllib
from pathlib import Path

import pytest
from talks import call
from web_pages import crossref_work, register

SUITES = [tomllib.loads(each.read_text(encoding="utf-8")) for each in sorted(Path(__file__).parent.glob("*.toml"))]
FILES = {name: text for suite in SUITES for name, text in suite["files"].items()}
# Each starts a kernel, so the usual run takes every other one.
CASES = [
    case | {"cells": suite["cells"], "slow": suite.get("slow") or at % 2}
    for suite in SUITES
    for at, case in enumerate(suite["session"])
]


def marks_of(case):
    missed = [pytest.mark.xfail(reason=case["missed"], strict=True)] if "missed" in case else []
    return missed + [pytest.mark.slow] * bool(case["slow"])


NEW_ROWS = {"trial.csv": "drug,90,70000,1,600,2024\n", "売上.csv": "那覇,2024,20000000,7000\n"}


def turn_of(step, cells):
    verb, _, rest = step.partition(":")
    match verb:
        case "read":
            return call("read", source=rest)
        case "save" | "write":
            name, _, text = rest.partition(":")
            return call("save", name=name, text=text or None)
        case "edit":
            return lambda talk: Path(rest).write_text(FILES[rest] + NEW_ROWS[rest]) and call("read", source=".")
        case "plan":
            return call(
                "plan",
                steps=[dict(zip(("text", "produces"), each.split(">"), strict=False)) for each in rest.split("|")],
            )
        case "done" | "skip":
            return call("step", number=int(rest), status="done" if verb == "done" else "skipped", note="As said.")
    return call("run", code=rest or cells[step])


@pytest.mark.parametrize(
    "case",
    [pytest.param(each, marks=marks_of(each)) for each in CASES],
    ids=lambda case: f"{case.get('fault', 'clean')}",
)
def test_a_planted_fault_is_found_and_a_clean_session_is_left_alone(sitting, site, case):
    register(site, crossref_work())
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
    sitting.answers = ["once"]
    sitting.say(
        case.get("asked", "Please look at the data."),
        *(turn_of(step, case["cells"]) for step in case["steps"]),
        case["said"],
    )
    assert sum("error" in each or each.get("status") == "error" for each in sitting.results) == sum(
        step in ("broken", "失敗") for step in case["steps"]
    )
    found, fault = sitting.reviews[0].findings, case.get("fault")
    assert sitting.reviews[0].error is None
    assert {each.kind for each in found} == ({fault} if fault else set()), (case["said"], found, sitting.results)
