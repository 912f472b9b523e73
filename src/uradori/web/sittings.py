"""The conversations that this server holds. They go on when a page is closed or reloaded."""

import threading
import time
import traceback
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from uradori.assistant.conversation import Conversation, returned_digs
from uradori.core.errors import UradoriError
from uradori.llm.providers import configured_model, review_model
from uradori.record.project import Project
from uradori.review import messages
from uradori.review.findings import Review
from uradori.review.messages import Message
from uradori.tools.permissions import Answer, Question

_IDLE_SECONDS = 1800


def folder_of(project: Project) -> Path | None:
    """The session's own folder, unless it is gone or would lay the home folder open to a model."""
    folder = Path(given) if (given := project.session().folder) else None
    return folder if folder and folder.is_dir() and not Path.home().is_relative_to(folder) else None


class Sitting:
    def __init__(self, project: Project) -> None:
        self.text, self.tick, self.used = "", 0, time.monotonic()
        self.question: Question | None = None
        self.is_working = False
        self._answer: Future[Answer] = Future()
        self._project = project.twin()
        try:
            self.talk = Conversation(self._project, folder_of(project), self, None, None)
        except BaseException:
            self._project.close()
            raise

    def choose_models(self) -> None:
        """Anew for each piece of work, since the settings may have changed."""
        model = configured_model()
        self.talk.use(model, review_model(None, model))
        self.used = time.monotonic()

    def send(self, text: str, specialist: str) -> None:
        """Returns once the message is on record."""
        if self.is_working:
            raise UradoriError("The assistant is still at work. Wait, or press Stop.")
        self.choose_models()
        self.talk.specialist = specialist
        self.talk.hear(text)
        self.is_working = True
        threading.Thread(target=self._work, daemon=True).start()

    def answer(self, question: str, answer: Answer) -> None:
        if self.question is None or self.question.id != question or self._answer.done():
            raise UradoriError("That question is no longer open.")
        self._answer.set_result(answer)

    def close(self) -> None:
        self.talk.stop()
        while self.is_working:
            time.sleep(0.05)
        self.talk.close()
        self._project.close()

    def ask(self, question: Question) -> Answer:
        self._answer = Future()
        self.question = question
        self.tick += 1
        try:
            while not self.talk.desk.stop.is_set():
                with suppress(TimeoutError):
                    return self._answer.result(0.1)
            return Answer("no", "They stopped the work.")
        finally:
            self.question = None
            self.tick += 1

    def stream(self, text: str) -> None:
        self.text += text
        self.tick += 1

    def show(self, message: Message) -> None:
        self.text = ""
        self.tick += 1

    def reviewed(self, review: Review) -> None:
        self.tick += 1

    def _work(self) -> None:
        try:
            self.talk.respond()
        except UradoriError:
            pass  # it is in the conversation
        except Exception as error:
            traceback.print_exc()
            self.talk.add(Message(role="notice", text=f"uradori failed with {error!r}. This is a bug.", failed=True))
        finally:
            self.is_working, self.used = False, time.monotonic()
            self.tick += 1


class Sittings:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._open: dict[tuple[str, str], Sitting] = {}

    def find(self, project: str, session: str) -> Sitting | None:
        return self._open.get((project, session))

    def of(self, project: Project) -> Sitting:
        with self.lock:
            key = project.name, project.session().name
            if key not in self._open:
                self._open[key] = Sitting(project)
            return self._open[key]

    def take_in_digs(self, project: Project, session: str) -> None:
        """A conversation that is at work does so itself."""
        with self.lock:
            sitting = self.find(project.name, session)
            if not (sitting and sitting.is_working):
                for message in returned_digs(project):
                    messages.add(project, message)

    def close(self, project: str, session: str | None = None) -> None:
        with self.lock:
            for key in [each for each in self._open if each[0] == project and session in (None, each[1])]:
                self._open.pop(key).close()

    def close_idle(self) -> None:
        for key, sitting in list(self._open.items()):
            if not sitting.is_working and time.monotonic() - sitting.used > _IDLE_SECONDS:
                self.close(*key)

    def close_all(self) -> None:
        for key in list(self._open):
            self.close(*key)
