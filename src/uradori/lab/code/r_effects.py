"""The effects of R cells. R copies on assignment, so little changes but what is assigned to."""

from uradori.lab.code import names
from uradori.lab.code.effects import FIGURE, RANDOM, Effects
from uradori.lab.code.r_source import (
    Tokens,
    assigned,
    assignment,
    called,
    inner_statements,
    is_name,
    statements,
    tokens_of,
)

_LAST_PLOT = "<last plot>"


class REffects:
    def __init__(self) -> None:
        self._functions: dict[str, Tokens] = {}
        self._has_device = False

    def of(self, code: str) -> Effects:
        effects = Effects()
        for statement in statements(tokens_of(code)):
            self._statement(statement, effects, is_sure=True)
        return effects

    def _statement(self, statement: Tokens, effects: Effects, is_sure: bool) -> None:
        target, value = assignment(statement)
        name, is_function = assigned(target), list(value[:1]) in (["function"], ["\\"])
        reached = self._reached(value)
        for token in filter(is_name, [*reached, *target[1:]]):
            effects.use(token)
        if not is_function:
            self._calls(reached, effects)
            for inner in inner_statements(value):
                self._statement(inner, effects, False)
        if statement[0] == "for":
            effects.changes.update(statement[2:3])
        if is_sure and len(target) == 1:
            effects.replaces.add(name)
            self._functions[name] = value if is_function else ()
        elif name:
            effects.change(name)

    def _reached(self, tokens: Tokens) -> list[str]:
        """With the bodies of the functions that they name."""
        reached, seen = list(tokens), set()
        for token in reached:
            if token not in seen:
                seen.add(token)
                reached += self._functions.get(token, ())
        return reached

    def _calls(self, tokens: Tokens, effects: Effects) -> None:
        calls = called(tokens)
        effects.is_setting |= bool(calls & names("r", "settings"))
        effects.uses_everything |= bool(calls & {"get", "eval", "ls", "mget", "source", "save.image", "glue"})
        if calls & names("r", "random"):
            effects.change(RANDOM)
        if calls & names("r", "devices"):
            self._has_device = True
            effects.replaces.add(FIGURE)
        elif self._has_device and calls & names("r", "drawing"):
            effects.change(FIGURE)
        self._has_device &= "dev.off" not in calls
        if "ggplot" in calls:
            effects.replaces.add(_LAST_PLOT)
        if calls & {"ggsave", "last_plot"}:
            effects.use(_LAST_PLOT)
        for at, token in enumerate(tokens):
            if token == "<<-":
                effects.change(next(filter(is_name, reversed(tokens[:at])), ""))
        if ":=" in tokens or calls & names("r", "in_place"):
            for token in filter(is_name, tokens):
                effects.change(token)
