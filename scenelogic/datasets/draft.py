"""A node under construction, for turning a benchmark's step-by-step programs into graphs."""

from dataclasses import dataclass, field

from scenelogic.grammar.graph import ANY_CLASS


@dataclass(slots=True)
class Draft:
    label: str = ANY_CLASS
    definite: bool = False
    fields: list[str] = field(default_factory=list)

    def plus(self, *fields: str) -> "Draft":
        return Draft(self.label, self.definite, [*self.fields, *fields])

    def the(self) -> "Draft":
        return Draft(self.label, True, self.fields)

    def __str__(self) -> str:
        return " ".join(["(", self.label, *["<the>"] * self.definite, *self.fields, ")"])
