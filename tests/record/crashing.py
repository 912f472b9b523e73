"""Writes to a record without end, and says what it is about to do and what it has done."""

import hashlib
import io
import random
import sys
from pathlib import Path

from uradori.bundles import reading, writing
from uradori.bundles.contents import Choice
from uradori.lab import removal, run
from uradori.record.project import Project


def say(*words):
    print(*words, flush=True)


def save(project, chance, name):
    content = chance.randbytes(chance.choice([100, 40_000, 400_000])) + b"shared" * 20_000
    say("saved", project.save_artifact(name, content, author="person").id, name, hashlib.sha256(content).hexdigest())


def delete(project, chance, name):
    save(project, chance, name)
    say("deleting", name)
    removal.of_artifact(project, name).carry_out()
    say("deleted", name)


def execute(project, chance, name):
    Path(f"{name}.sh").write_text(f"echo {name} > {name}")
    [made] = run.run(project, Path(f"{name}.sh"), (), run.Options()).artifacts
    say("saved", made.id, name, hashlib.sha256(f"{name}\n".encode()).hexdigest())


def take_in(project, chance, name):
    with Project(session=name, data_dir=f"{name}-sender") as sender:
        versions = [sender.save_artifact(f"{name}-{n}", chance.randbytes(300_000), author="person") for n in range(3)]
        writing.write(sender, Choice(), bundle := io.BytesIO())
    say("importing", *(each.id for each in versions))
    reading.import_bundle(bundle, project.folder, trust=False)
    for each in versions:
        say("saved", each.id, each.name, each.sha256)


def back_up(project, chance, name):
    delete(project, chance, name)
    project.back_up(Path(f"backup-{name}"))


if __name__ == "__main__":
    seed, work, rounds = sys.argv[1], globals()[sys.argv[2]], int(sys.argv[3])
    chance = random.Random(seed)
    with Project() as project:
        say("ready")
        for number in range(rounds):
            work(project, chance, "common" if work is save and number % 2 else f"n{seed}-{number}")
