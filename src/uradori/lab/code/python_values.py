"""Follows values through Python code without running it, to tell what each statement printed or wrote."""

import ast
import operator
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from uradori.lab.code import names
from uradori.lab.code.holdings import Holdings
from uradori.lab.code.python_source import chain_of, tree_of
from uradori.lab.code.values import (
    GROUNDED,
    SUBSET,
    UNKNOWN,
    Value,
    computed,
    either,
    literal,
    side_by_side,
    transformed,
    words_of,
)

Place = tuple[int, ...]  # the first lines of the cell's statements on the way to one, outermost first

_DEEPEST, _MOST_STEPS = 6, 20_000
_FOLDED: dict[object, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Div: operator.truediv,
    ast.Mult: operator.mul,
    ast.USub: operator.neg,
    "round": round,
    "float": float,
    "int": int,
}
_RELATIONS = {ast.Eq: "of", ast.Gt: "over", ast.GtE: "at least", ast.Lt: "under", ast.LtE: "at most"}
_NAMED_FOR_THEM = ("random", "rng")


class PythonValues:
    """For the cells of one kernel's life, in order."""

    def __init__(self) -> None:
        self._scopes: list[dict[str, Value]] = [{}]
        self._functions: dict[str, tuple[ast.FunctionDef, int]] = {}
        self._modules: dict[str, str] = {}
        self._cell = self._steps = 0
        self._place: list[int] = []
        self._is_own = [True]  # whether the code being followed is this cell's
        self._loops: list[Value] = []
        self._returns: list[list[Value]] = []
        self._holdings, self._local = Holdings({}), frozenset[str]()
        self.shown: dict[Place, Value] = {}
        self.statements: list[ast.stmt] = []

    def follow(self, code: str, holdings: Holdings, local_modules: frozenset[str]) -> None:
        tree = tree_of(code)
        self._cell, self._steps, self._holdings, self._local = self._cell + 1, 0, holdings, self._local | local_modules
        self.shown, self.statements = (
            {},
            [each for each in ast.walk(tree) if isinstance(each, ast.stmt)] if tree else [],
        )
        try:
            self._block(tree.body if tree else [])
        except RecursionError:
            self.shown, self._scopes, self._place, self._is_own = {}, [{}], [], [True]

    def forget(self, code: str) -> None:
        """What a failed cell may have left is not known."""
        self._forget(tree_of(code) or ast.Module([], []))

    def _forget(self, tree: ast.AST) -> None:
        for node in ast.walk(tree):
            if isinstance(node, ast.Name | ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store):
                self._scopes[-1][chain_of(node)[0]] = UNKNOWN

    def statement_at(self, line: int) -> ast.stmt | None:
        around = [each for each in self.statements if each.lineno <= line <= (each.end_lineno or 0)]
        return max(around, key=lambda each: each.lineno, default=None)

    def _block(self, body: Sequence[ast.stmt]) -> None:
        for node in body:
            self._steps += 1
            if self._steps > _MOST_STEPS:
                raise RecursionError
            is_on_the_way = self._is_own[-1] and not hasattr(node, "body")
            self._place += [node.lineno] * is_on_the_way
            self._statement(node)
            del self._place[len(self._place) - is_on_the_way :]

    def _statement(self, node: ast.stmt) -> None:
        if isinstance(node, ast.Match | ast.AsyncFor | ast.AsyncWith | ast.TryStar):
            self._forget(node)
        else:
            self._follow(node)

    def _follow(self, node: ast.stmt) -> None:
        match node:
            case ast.Import() | ast.ImportFrom():
                origin = f"{getattr(node, 'module', '')}." * isinstance(node, ast.ImportFrom)
                self._modules |= {each.asname or each.name.partition(".")[0]: origin + each.name for each in node.names}
            case ast.FunctionDef(name):
                self._functions[name] = node, self._cell
            case ast.ClassDef(name, body=body):
                self._scopes[-1][name] = Value(typed=_distinctive(node))
                self._functions |= {
                    f".{each.name}": (each, self._cell) for each in body if isinstance(each, ast.FunctionDef)
                }
            case ast.Assign(targets, value):
                self._assign_each(targets, value)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign_each([target], value)
            case ast.AugAssign(target, op, value):
                self._assign_each([target], ast.BinOp(target, op, value))
            case ast.Expr(value):
                self._show(self._value(value))
            case ast.Return(ast.expr() as value) if self._returns:
                self._returns[-1].append(self._value(value))
            case ast.For() | ast.While():
                self._loop(node)
            case ast.If(test, body, otherwise):
                self._branches(test, body, otherwise)
            case ast.With(items, body):
                for item in items:
                    self._assign_each([item.optional_vars] if item.optional_vars else [], item.context_expr)
                self._block(body)
            case ast.Try(body, handlers, otherwise, final):
                self._branches(
                    ast.Constant(True), [*body, *otherwise], [inner for each in handlers for inner in each.body]
                )
                self._block(final)

    def _show(self, value: Value) -> None:
        place = tuple(dict.fromkeys(self._place))
        self.shown[place] = either(self.shown[place], value) if place in self.shown else value

    def _branches(self, test: ast.expr, body: list[ast.stmt], otherwise: list[ast.stmt]) -> None:
        self._loops += [self._value(test)] * bool(self._loops)
        before = dict(self._scopes[-1])
        self._block(body)
        first, self._scopes[-1] = self._scopes[-1], before
        self._block(otherwise)
        for name, value in first.items():
            other = self._scopes[-1].get(name, value)
            # What grew from data in one branch is still that, where the other left it as it was.
            grew = self._loops and value.is_grounded
            self._scopes[-1][name] = value if other is value or grew else either(value, other)
        del self._loops[len(self._loops) - (len(self._loops) > 1) :]

    def _loop(self, node: ast.For | ast.While) -> None:
        over = self._value(node.iter if isinstance(node, ast.For) else node.test)
        if isinstance(node, ast.For):
            self._assign(node.target, replace(over, constant=None, fields={}))
        # Stepping a state through time is a simulation. Adding up a typed list is not.
        is_simulation = isinstance(node, ast.While) or chain_of(node.iter) == ["range"]
        self._loops.append(GROUNDED if is_simulation else over)
        self._block([*node.body, *node.orelse])
        self._loops.pop()

    def _assign_each(self, targets: Sequence[ast.expr], source: ast.expr) -> None:
        for target in targets:
            if isinstance(target, ast.Tuple) and isinstance(source, ast.Tuple) and len(target.elts) == len(source.elts):
                for inner, value in zip(target.elts, list(map(self._value, source.elts)), strict=True):
                    self._assign(inner, value)
                continue
            value = self._value(source)
            if isinstance(source, ast.Call) and chain_of(source.func)[0] not in self._functions:
                self._show(value)  # a library may print as it works
            is_carried = any(isinstance(each, ast.Name) and each.id == chain_of(target)[0] for each in ast.walk(source))
            if is_carried and any(each.is_grounded for each in self._loops):
                value = replace(
                    computed([value, GROUNDED]), typed=computed([value, GROUNDED]).typed | _distinctive(source)
                )
            self._assign(target, value)

    def _assign(self, target: ast.expr, value: Value) -> None:
        name = chain_of(target)[0]
        if isinstance(target, ast.Tuple | ast.List):
            for inner in target.elts:
                self._assign(inner, replace(value, constant=None, fields={}))
        elif isinstance(target, ast.Name):
            self._scopes[-1][name] = value
            self._modules.pop(name, None)
        elif name:
            key = (
                target.slice.value
                if isinstance(target, ast.Subscript) and isinstance(target.slice, ast.Constant)
                else None
            )
            self._add_to(name, value, key if isinstance(key, str) else None)

    def _add_to(self, name: str, value: Value, key: str | None = None) -> None:
        scope = next((each for each in reversed(self._scopes) if name in each), self._scopes[-1])
        old = scope.get(name, UNKNOWN)
        fields = {**old.fields, key: value} if key else {}
        scope[name] = replace(side_by_side([old, value]), words=old.words, fields=fields)

    def _value(self, node: ast.AST) -> Value:
        match node:
            case ast.Constant(constant):
                return literal(constant)
            case ast.Name(name):
                value = next((each[name] for each in (self._scopes[-1], self._scopes[0]) if name in each), None)
                return (
                    Value()
                    if value is None and (name in self._modules or name in self._functions)
                    else _named(value or UNKNOWN, name)
                )
            case ast.Attribute(inner, attribute):
                return self._part(self._value(inner), literal(attribute))
            case ast.Subscript(inner, index):
                return self._part(self._value(inner), self._value(index))
            case ast.Call():
                return self._call(node)
            case ast.FormattedValue(inner) | ast.Starred(inner) | ast.keyword(_, inner):
                return self._value(inner)
            case ast.NamedExpr(target, inner):
                self._assign(target, value := self._value(inner))
                return value
            case ast.Dict(keys, values):
                found = list(map(self._value, values))
                fields = {
                    str(key.value): each for key, each in zip(keys, found, strict=True) if isinstance(key, ast.Constant)
                }
                return replace(
                    side_by_side([*found, *(self._value(key) for key in keys if key)]), fields=fields, words=()
                )
            case ast.JoinedStr() | ast.Tuple() | ast.List() | ast.Set() | ast.BoolOp():
                parts = self._children(node)
                labels = [
                    Value(words=(part.constant,)) for part in parts if isinstance(part.constant, str)
                ] * isinstance(node, ast.List)
                return side_by_side([*parts, *labels])
            case ast.IfExp(_, one, other):
                return either(self._value(one), self._value(other))
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self._comprehension(node)
            case ast.BinOp(op=op) | ast.UnaryOp(op=op):
                return _operated(type(op), self._children(node))
        parts = self._children(node)
        if isinstance(node, ast.Slice) and parts:
            return Value(words=(SUBSET,))
        return (
            replace(computed(parts), words=(_condition(node, parts),))
            if isinstance(node, ast.Compare)
            else _with_labels(parts)
        )

    def _children(self, node: ast.AST) -> list[Value]:
        return [self._value(each) for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]

    def _part(self, whole: Value, key: Value) -> Value:
        label = (key.constant,) if isinstance(key.constant, str) else key.words
        if isinstance(key.constant, str) and key.constant in whole.fields:
            found = whole.fields[key.constant]
            return replace(found, words=words_of([whole, Value(words=label)]))
        # Looking a typed table up by data gives a typed value all the same.
        return replace(whole, constant=None, fields={}, words=words_of([whole, Value(words=label)]))

    def _comprehension(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp) -> Value:
        self._scopes.append(dict(self._scopes[-1]))
        over = []
        for generator in node.generators:
            over += [self._value(generator.iter)]
            self._assign(generator.target, replace(over[-1], constant=None, fields={}))
            over += map(self._value, generator.ifs)
        found = side_by_side(self._children(node))
        self._scopes.pop()
        return replace(
            found, is_grounded=any(each.is_grounded for each in (found, *over)), words=words_of([*over, found])
        )

    def _call(self, call: ast.Call) -> Value:
        chain, module = chain_of(call.func), self._modules.get(chain_of(call.func)[0], "")
        last, given = chain[-1], [self._value(each) for each in (*call.args, *call.keywords)]
        if len(chain) == 1 and last in self._functions:
            return self._enter(last, call, given)
        owner = [self._value(call.func.value)] if isinstance(call.func, ast.Attribute) else []
        if owner and not module and f".{last}" in self._functions:
            return self._enter(f".{last}", call, [*owner, *given])
        if len(chain) == 1 and any(last in each for each in self._scopes):
            # A class or a lambda of the code's own may give back whatever is typed in it.
            own = self._value(call.func)
            return UNKNOWN if own.is_opaque else side_by_side([own, *given])
        strings = [each.constant for each in (*owner, *given) if isinstance(each.constant, str)]
        if last == "Path" or (last == "open" and any(re.fullmatch("[wax][bt+]*", each) for each in strings)):
            return Value(constant=next(iter(strings), None))
        if last.startswith(tuple(names("python", "writing"))) or any(each.arg == "file" for each in call.keywords):
            self._holdings.written.append(
                (
                    frozenset(strings),
                    side_by_side(
                        each
                        for each in (*owner, *given)
                        if each.constant not in strings or "write" in last or last == "print"
                    ),
                )
            )
        if any(part in _NAMED_FOR_THEM for part in (*chain, *module.split("."))) or last in names(
            "python", "measuring"
        ):
            return computed([GROUNDED, *given])
        if last.startswith(("load_", "fetch_")) and module and module.partition(".")[0] not in self._local:
            return GROUNDED
        if self._reads(call, chain, module, [*owner, *given]):
            return self._holdings.read(strings)
        if last in ("append", "extend", "update", "insert", "add") and chain[0] and not module:
            counted = [GROUNDED] * any(each.is_grounded for each in self._loops)
            self._add_to(chain[0], side_by_side([*given, *counted]))
        elif last.startswith("fit") and chain[0] and not module and len(chain) == 2:
            self._scopes[-1][chain[0]] = computed([*owner, *given])
        return _result(last, owner, given)

    def _reads(self, call: ast.Call, chain: list[str], module: str, parts: list[Value]) -> bool:
        last = chain[-1]
        if any(each.is_grounded for each in parts) or any("IO" in chain_of(each)[-1] for each in call.args):
            return False
        if last in ("read", "readline", "readlines") and not module:
            return False  # it is worth what the open file is
        is_local = module.partition(".")[0] in self._local
        is_fetch = last in ("get", "post", "run", "query")
        return (
            is_local
            or last.startswith(("read", "scan_", "open_"))
            or (last in names("python", "readers") and bool(module or not is_fetch))
        )

    def _enter(self, name: str, call: ast.Call, given: list[Value]) -> Value:
        (function, cell), unnamed = self._functions[name], len(given) - len(call.keywords)
        if len(self._scopes) > _DEEPEST:
            return UNKNOWN
        parameters = [each.arg for each in (*function.args.posonlyargs, *function.args.args)]
        scope = dict(zip(reversed(parameters), map(self._value, reversed(function.args.defaults)), strict=False))
        scope |= dict(zip(parameters, given[:unnamed], strict=False))
        scope |= {each.arg or "": value for each, value in zip(call.keywords, given[unnamed:], strict=True)}
        self._scopes.append(scope)
        self._is_own.append(cell == self._cell)
        self._returns.append([])
        self._block(function.body)
        own = self._scopes.pop()
        shared = (
            name for each in ast.walk(function) if isinstance(each, ast.Global | ast.Nonlocal) for name in each.names
        )
        self._scopes[0] |= {name: own[name] for name in shared if name in own}
        self._is_own.pop()
        returned = self._returns.pop() or [GROUNDED]  # nothing is shown of None
        result = returned[0]
        for other in returned[1:]:
            result = either(result, other)
        return result


def _result(function: str, owner: list[Value], given: list[Value]) -> Value:
    parts = [*owner, *given]
    if function in _FOLDED and not owner and (folded := _folded(function, given)):
        return folded
    if function == "range":
        return (
            Value(typed=frozenset(map(float, range(101))) | side_by_side(given).typed)
            if not computed(given).is_grounded
            else computed(given)
        )
    if function in names("python", "arranging") or (function in ("items", "values", "keys", "get") and owner):
        return replace(side_by_side(parts), fields=next((each.fields for each in parts if each.fields), {}))
    if (
        owner
        and not owner[0].is_grounded
        and not owner[0].is_opaque
        and isinstance(owner[0].constant, str)
        and not given
    ):
        return replace(owner[0], constant=None)
    if function in names("python", "transforming"):
        return transformed(computed(parts))
    if function in names("python", "tidying") and owner:
        return replace(computed(parts), words=owner[0].words)  # the columns that it names are not what is measured
    if function in names("python", "narrowing") and owner:
        return replace(computed(parts), words=(*owner[0].words, SUBSET))
    return _with_labels(parts, function)


def _condition(node: ast.Compare, parts: list[Value]) -> str:
    """A figure for some rows must not pass for that of all."""
    value, column = (
        parts[-1].constant,
        next((each for each in parts[0].words[::-1] if not each.startswith("among ")), ""),
    )
    if isinstance(value, str) and isinstance(node.ops[0], ast.Eq):
        return f"among {value}"
    if isinstance(value, int | float) and (relation := _RELATIONS.get(type(node.ops[0]))) and column:
        return f"among those with {column} {relation} {value}"
    return SUBSET


def _with_labels(parts: list[Value], *words: str) -> Value:
    """The "Adelie" of a filter, and the "species" of a grouping, say what is measured."""
    return computed(parts, [*(each.constant for each in parts if isinstance(each.constant, str)), *words])


def _operated(op: type, parts: list[Value]) -> Value:
    if any(isinstance(each.constant, str) for each in parts):
        strings = [each.constant for each in parts if isinstance(each.constant, str)]
        joined = side_by_side(each for each in parts if op is not ast.Mult or isinstance(each.constant, str))
        return replace(joined, constant=strings[-1] if op is ast.Div else None)
    if op in (ast.Invert, ast.Not, ast.BitOr):
        return replace(computed(parts), words=(SUBSET,))
    return (_folded(op, parts) if op in _FOLDED else None) or transformed(computed(parts))


def _folded(function: object, parts: list[Value]) -> Value | None:
    if parts and all(isinstance(each.constant, int | float) and abs(each.constant) < 1e100 for each in parts):
        with suppress(ArithmeticError, TypeError, ValueError):
            return literal(_FOLDED[function](*(each.constant for each in parts)))
    return None


def _named(value: Value, name: str) -> Value:
    return replace(value, words=words_of([value, Value(words=(name,) * (len(name) > 2))]))


def _distinctive(node: ast.AST) -> frozenset[float]:
    return frozenset(
        abs(each.value) for each in ast.walk(node) if isinstance(each, ast.Constant) and isinstance(each.value, float)
    )
