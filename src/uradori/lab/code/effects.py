"""What one cell takes from a kernel's state, and what it leaves there."""

from dataclasses import dataclass, field

# State that no variable names.
RANDOM, FIGURE = "<random>", "<figure>"


@dataclass(slots=True)
class Effects:
    uses: set[str] = field(default_factory=set)  # as earlier cells left them
    changes: set[str] = field(default_factory=set)  # in place, or only perhaps
    replaces: set[str] = field(default_factory=set)  # surely and wholly
    is_setting: bool = False  # any later cell may depend on it
    uses_everything: bool = False

    def use(self, name: str) -> None:
        if name not in self.replaces:
            self.uses.add(name)

    def change(self, name: str) -> None:
        self.use(name)
        self.changes.add(name)
