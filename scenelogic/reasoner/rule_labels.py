"""Follow labels through a user's rules: what kind of label each string is, and which a variable may hold."""

from collections.abc import Hashable

from clingo.ast import AST, ASTType

from scenelogic.reasoner.rule_files import PREDICATES, Statement
from scenelogic.reasoner.rule_trees import arguments, atoms, signature, text_of, walk


class LabelFlow:
    """Joins the terms that meet in a variable, in a comparison or in an argument of one of the user's predicates.

    In `fragile("Vases"). class(O,"hazard") :- class(O,C), fragile(C).`, "Vases" is a class and C may hold it.
    """

    def __init__(self, statements: list[Statement]) -> None:
        self._leaders: dict[Hashable, Hashable] = {}
        kinds: list[tuple[Hashable, str]] = []
        texts: list[tuple[Hashable, str]] = []
        for number, statement in enumerate(statements):
            for atom in atoms(statement.tree):
                shared = PREDICATES.get(signature(atom))
                for position, argument in enumerate(arguments(atom)):
                    if shared is None:
                        self._join(self._key(number, argument), (signature(atom), position))
                    elif kind := shared[position]:
                        kinds.append((self._key(number, argument), kind))
            for node in walk(statement.tree):
                if node.ast_type == ASTType.Comparison:
                    for guard in node.guards:
                        self._join(self._key(number, node.term), self._key(number, guard.term))
                elif (text := text_of(node)) is not None:
                    texts.append((self._key(number, node), text))
        self._kinds = {self._leader(key): kind for key, kind in kinds}
        self._texts: dict[Hashable, dict[str, None]] = {}
        for key, text in texts:
            self._texts.setdefault(self._leader(key), {})[text] = None

    def kind(self, number: int, term: AST) -> str | None:
        """The kind of label that this term of statement `number` is, if it is one."""
        return self._kinds.get(self._leader(self._key(number, term)))

    def labels(self, number: int, term: AST) -> list[str]:
        """The written labels that the term may stand for."""
        text = text_of(term)
        return list(self._texts.get(self._leader(self._key(number, term)), ())) if text is None else [text]

    @staticmethod
    def _key(number: int, term: AST) -> Hashable:
        if term.ast_type == ASTType.Variable and term.name != "_":
            return number, term.name
        return number, term.location.begin.line, term.location.begin.column

    def _leader(self, key: Hashable) -> Hashable:
        while key in self._leaders:
            key = self._leaders[key]
        return key

    def _join(self, first: Hashable, second: Hashable) -> None:
        first, second = self._leader(first), self._leader(second)
        if first != second:
            self._leaders[first] = second
