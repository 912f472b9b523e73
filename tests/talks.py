"""A conversation with a scripted assistant and a scripted person, in a real folder with real kernels."""

import json
import os
import sys
from itertools import count
from pathlib import Path

from scripted_model import ScriptedModel

from uradori.assistant.context import SUMMARISE
from uradori.assistant.conversation import Conversation
from uradori.llm.talk import Call, Said, Turn
from uradori.record.project import Project
from uradori.review.findings import findings_of, reviews_of
from uradori.review.messages import messages_of
from uradori.tools.permissions import Answer

BIRDS = "species,body_mass_g\nAdelie,3700\nAdelie,3810\nGentoo,5080\nGentoo,5230\nGentoo,4990\n"
MEAN = """
import csv
masses = [float(row["body_mass_g"]) for row in csv.DictReader(open("birds.csv"))]
print("Mean body mass (g):", sum(masses) / len(masses))
"""
_ids = count()


def call(tool, /, **arguments):
    return Call(f"call{next(_ids)}", tool, json.dumps(arguments))


class ScriptedTalker(ScriptedModel):
    """Each turn is a text, a call, a list of both, an exception, or a function of the talk that gives one."""

    def __init__(self, *turns, window=32_000, **replies):
        super().__init__(window=window, **{"findings": {"findings": []}} | replies)
        self.turns, self.talks = list(turns), []

    def talk(self, talk):
        self.talks.append(talk)
        if talk.instructions == SUMMARISE:
            return Said(Turn("assistant", "Earlier, birds were weighed."), 50, 5)
        turn = self.turns.pop(0) if self.turns else "I have nothing to add."
        turn = turn(talk) if callable(turn) else turn
        if isinstance(turn, BaseException):
            raise turn
        parts = turn if isinstance(turn, list) else [turn]
        text = "".join(each for each in parts if isinstance(each, str))
        talk.on_text(text)
        return Said(Turn("assistant", text, tuple(each for each in parts if isinstance(each, Call))), 100, 10)


class Sitting:
    def __init__(self, tmp_path, monkeypatch):
        (folder := tmp_path / "desk").mkdir()
        (folder / "birds.csv").write_text(BIRDS)
        monkeypatch.chdir(folder)
        monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
        self.folder, self.project, self.talk = folder, Project(), None
        self.answers, self.questions, self.streamed = [], [], []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.leave()
        self.project.close()

    def leave(self):
        if self.talk:
            self.talk.close()
        self.talk = None

    def open(self, model, reviewer=None, **options):
        self.leave()
        self.model = model
        self.talk = Conversation(self.project, self.folder, self, model, reviewer, **options)
        return self.talk

    def say(self, text, *turns):
        if not self.talk:
            self.open(ScriptedTalker())
        self.model.turns += turns
        self.talk.send(text)

    def ask(self, question):
        self.questions.append(question)
        return Answer(self.answers.pop(0) if self.answers else "no")

    def stream(self, text):
        self.streamed.append(text)

    def show(self, message):
        pass

    def reviewed(self, review):
        pass

    @property
    def messages(self):
        return messages_of(self.project)

    @property
    def results(self):
        return [json.loads(each.text) for each in self.messages if each.role == "tool"]

    @property
    def findings(self):
        return findings_of(self.project)

    @property
    def standing(self):
        return [(each.kind, each.status) for each in self.findings]

    @property
    def reviews(self):
        return reviews_of(self.project)
