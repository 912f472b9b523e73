"""The effects of Python cells, read in the order in which they ran. When in doubt, a cell has the effect."""

import ast
import re
from dataclasses import dataclass

from uradori.lab.code import names
from uradori.lab.code.effects import FIGURE, RANDOM, Effects
from uradori.lab.code.python_source import INSTALL, chain_of, loaded, magics_in, tree_of

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_LAST_RESULT = re.compile(r"_{1,3}|_\d+|Out")


@dataclass(frozen=True, eq=False)
class _Body:
    """Code that runs when it is called: a function's, a lambda's or a class's."""

    node: ast.AST
    own: frozenset[str]  # its parameters and local variables


class PythonEffects:
    def __init__(self) -> None:
        self._modules: dict[str, str] = {}
        self._bodies: dict[str, frozenset[_Body]] = {}  # the code that using a name may run
        self._aliases: dict[str, set[str]] = {}
        self._consumed: set[str] = set()
        self._keeps_figures = False  # the notebook's own backend closes them after each cell
        self._entered: list[_Body] = []
        self._followed: dict[_Body, bool] = {}  # in this statement, with whether it changes what it is given
        self._changed_argument = False
        self._effects = Effects()

    def of(self, code: str) -> Effects:
        effects = self._effects = Effects()
        self._entered = []
        tree, magics = tree_of(code), magics_in(code)
        self._keeps_figures |= any(re.match(r"%matplotlib +(?!inline)", line) for line in magics)
        effects.is_setting = bool(INSTALL.search(code)) or any(
            re.match(r"%(?!%|time|who|ls|pwd)|[\w, ]+=", line) for line in magics
        )
        effects.uses.update(name for line in magics for name in re.findall(r"[${](\w+)", line))
        effects.uses_everything = tree is None or any(line.startswith("%run") for line in magics)
        for statement in tree.body if tree else ():
            self._followed = {}
            self._statement(statement, is_sure=True)
        return effects

    def _statement(self, node: ast.AST, is_sure: bool) -> None:
        match node:
            case ast.Import() | ast.ImportFrom():
                self._import(node, is_sure)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                for name in loaded(node):
                    self._effects.use(name)
                self._bind(node.name, is_sure, bodies=self._bodies_in(node))
            case ast.Assign(targets, value):
                self._assign(targets, value, is_sure)
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.withitem(value, ast.expr() as target):
                self._assign([target], value, False)
            case ast.For(target, value, body, otherwise):
                self._assign([target], value, False)
                for inner in (*body, *otherwise):
                    self._statement(inner, False)
            case ast.AugAssign(target, _, value):
                self._expression(value)
                self._expression(target)
                self._change(chain_of(target)[0])
            case ast.Delete(targets):
                for target in targets:
                    self._change(chain_of(target)[0])
            case ast.Expr(value):
                self._expression(value, is_for_its_effect=True)
            case ast.expr():
                self._expression(node)
            case _:
                for child in ast.iter_child_nodes(node):
                    self._statement(child, False)

    def _import(self, node: ast.Import | ast.ImportFrom, is_sure: bool) -> None:
        for each in node.names:
            name = each.asname or each.name.partition(".")[0]
            self._effects.is_setting |= name == "*"
            # "import a.b" adds to what an earlier "import a.c" gave.
            self._bind(name, is_sure and not ("." in each.name and each.asname is None))
            self._modules[name] = f"{node.module}.{each.name}" if isinstance(node, ast.ImportFrom) else each.name

    def _assign(self, targets: list[ast.expr], value: ast.expr, is_sure: bool) -> None:
        self._expression(value)
        shared, bodies = self._shared_with(value), self._bodies_in(value)
        maker = chain_of(value.func)[-1] if isinstance(value, ast.Call) else ""
        if maker in names("python", "new_figure") and self._keeps_figures:
            shared.add(FIGURE)
        group = {name for each in shared for name in self._aliases.get(each, {each})}
        for target in (part for each in targets for part in _parts(each)):
            name = chain_of(target)[0]
            if isinstance(target, ast.Name):
                self._bind(name, is_sure, bodies)
                if isinstance(value, ast.GeneratorExp) or maker in names("python", "consumed"):
                    self._consumed.add(name)
            else:
                self._expression(target)
                self._change(name)
                self._bodies[name] = self._bodies.get(name, frozenset()) | bodies
            group |= self._aliases.get(name, {name})
        self._aliases |= dict.fromkeys(group, group)

    def _bind(self, name: str, is_sure: bool, bodies: frozenset[_Body] = frozenset()) -> None:
        if self._entered and name in self._entered[-1].own:
            return
        if is_sure and not self._entered:
            self._effects.replaces.add(name)
            self._aliases.pop(name, set()).discard(name)
            self._modules.pop(name, None)
            self._consumed.discard(name)
        else:
            self._effects.changes.add(name)
            bodies |= self._bodies.get(name, frozenset())
        self._bodies[name] = bodies

    def _change(self, name: str) -> None:
        if self._entered and name in self._entered[-1].own:
            self._changed_argument = True
        self._effects.is_setting |= name in self._modules
        for each in self._aliases.get(name, {name}) - {""}:
            if not (self._entered and each in self._entered[-1].own):
                self._effects.change(each)

    def _expression(self, node: ast.expr, is_for_its_effect: bool = False) -> None:
        used = [name for name in loaded(node) if not (self._entered and name in self._entered[-1].own)]
        for name in used:
            self._effects.use(name)
            self._effects.uses_everything |= bool(_LAST_RESULT.fullmatch(name)) or name in names("python", "everything")
            self._effects.is_setting |= name in ("exec", "globals")
            if name in self._consumed:
                self._change(name)
        for each in ast.walk(node):
            if isinstance(each, ast.NamedExpr):
                self._bind(each.target.id, False)
            elif isinstance(each, ast.Call):
                self._call(each, is_for_its_effect and each is node)
        if self._run([body for name in used for body in self._bodies.get(name, ())]):
            for name in used:
                if name not in self._modules:
                    self._change(name)

    def _run(self, bodies: list[_Body]) -> bool:
        """Whether any of them may change what it is given."""
        before, self._changed_argument = self._changed_argument, False
        for body in bodies:
            if body in self._followed:
                self._changed_argument |= self._followed[body]
            else:
                self._followed[body] = False
                self._entered.append(body)
                for child in ast.iter_child_nodes(body.node):
                    for inner in ast.iter_child_nodes(child) if isinstance(child, _DEFINITIONS) else [child]:
                        self._statement(inner, False)
                self._entered.pop()
                self._followed[body] = self._changed_argument
        changes, self._changed_argument = self._changed_argument, before
        return changes

    def _call(self, call: ast.Call, is_for_its_effect: bool) -> None:
        chain, given = chain_of(call.func), {each.arg: each.value for each in call.keywords}
        root, last, module = chain[0], chain[-1], self._modules.get(chain[0], "")
        for target in filter(
            None,
            (
                given.get("ax"),
                given.get("out"),
                call.args[0] if call.args and last in names("python", "changers") else None,
            ),
        ):
            self._change(chain_of(target)[0])
        is_plotting = module.partition(".")[0] in names("python", "plotting")
        if "random" in [*chain, *module.split(".")] or (last == "sample" and "random_state" not in given):
            self._draw(chain)
        elif is_plotting or not {"plot", "hist", "boxplot"}.isdisjoint(chain[1:]):
            self._plot(chain, is_plotting)
        elif (
            is_for_its_effect
            and (module or len(chain) == 1)
            and last not in names("python", "harmless")
            and not self._bodies.get(root)
        ):
            self._effects.is_setting |= bool(module) and last not in names("python", "pure")
            for name in {chain_of(each)[0] for each in call.args} - set(self._modules):
                self._change(name)
        if len(chain) > 1 and not module and not _is_on_a_result(call.func):
            is_in_place = "inplace" in given and not (
                isinstance(given["inplace"], ast.Constant) and not given["inplace"].value
            )
            # On a frame these draw a new picture. On axes they draw into the old one.
            draws = (
                len(chain) == 2
                and last in ("plot", "hist", "boxplot", "bar", "barh", "scatter", "pie")
                and self._is_axes(root)
            )
            if is_in_place or draws or last not in names("python", "pure") | names("python", "views"):
                self._change(root)

    def _draw(self, chain: list[str]) -> None:
        if chain[-1] == "seed":
            self._effects.is_setting = True
        elif chain[-1] not in names("python", "consumed"):
            self._effects.change(RANDOM)

    def _plot(self, chain: list[str], is_plotting: bool) -> None:
        self._keeps_figures |= chain[-1] in ("use", "switch_backend") and "style" not in chain
        self._effects.is_setting |= is_plotting and (chain[-1] in names("python", "settings") or "rcParams" in chain)
        if self._keeps_figures and chain[-1] in names("python", "new_figure") and not self._entered:
            self._bind(FIGURE, True)
        elif self._keeps_figures:
            self._change(FIGURE)

    def _is_axes(self, name: str) -> bool:
        return len(self._aliases.get(name, ())) > 1 or name.lower().startswith(("ax", "fig"))

    def _shared_with(self, value: ast.expr) -> set[str]:
        """The names whose objects a value may be, hold, or be a part of."""
        match value:
            case ast.Name(name):
                return set() if name in self._modules else {name}
            case ast.Subscript(inner, index):
                is_copy = any(isinstance(each, ast.Compare | ast.List | ast.Call) for each in ast.walk(index))
                return set() if is_copy else self._shared_with(inner)
            case ast.Call(function, arguments, keywords):
                chain = chain_of(function)
                held = [each.value for each in keywords if each.arg == "ax" or self._bodies.get(chain[0])]
                held += arguments if self._bodies.get(chain[0]) or chain[-1] in ("asarray", "zip", "enumerate") else []
                is_new = not isinstance(function, ast.Attribute) or chain[-1] in names("python", "pure")
                return {name for each in (*held, *([] if is_new else [function])) for name in self._shared_with(each)}
            case ast.Attribute() | ast.Tuple() | ast.List() | ast.Dict() | ast.IfExp() | ast.Starred() | ast.BoolOp():
                return {
                    name
                    for each in ast.iter_child_nodes(value)
                    if isinstance(each, ast.expr)
                    for name in self._shared_with(each)
                }
        return set()

    def _bodies_in(self, node: ast.AST) -> frozenset[_Body]:
        """The result of a function is data, but that of a class, or of a function that defines one, can be called."""
        if isinstance(node, _DEFINITIONS):
            shared = {name for each in ast.walk(node) if isinstance(each, ast.Global) for name in each.names}
            own = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
            own |= {
                each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
            }
            return frozenset([_Body(node, frozenset(own - shared))])
        if isinstance(node, ast.Name):
            return self._bodies.get(node.id, frozenset())
        if isinstance(node, ast.Call) and chain_of(node.func)[-1] in names("python", "pure"):
            return frozenset()
        found = frozenset(body for child in ast.iter_child_nodes(node) for body in self._bodies_in(child))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            found -= {body for body in self._bodies.get(node.func.id, ()) if _gives_data(body.node)}
        return found


def _gives_data(node: ast.AST) -> bool:
    inner = (each for each in ast.walk(node) if each is not node)
    return not isinstance(node, ast.ClassDef) and not any(
        isinstance(each, (*_DEFINITIONS, ast.Yield)) for each in inner
    )


def _parts(target: ast.expr) -> list[ast.expr]:
    if isinstance(target, ast.Tuple | ast.List):
        return [part for each in target.elts for part in _parts(each)]
    return _parts(target.value) if isinstance(target, ast.Starred) else [target]


def _is_on_a_result(node: ast.expr) -> bool:
    """In `df.groupby("a").foo()`, foo is not called on df."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return isinstance(node, ast.Call) and chain_of(node.func)[-1] not in names("python", "views")
