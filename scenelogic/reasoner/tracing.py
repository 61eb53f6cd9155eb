"""Rules that record when a user's rule fires, and on what, for derivation.lp."""

from collections.abc import Iterator
from itertools import count

from clingo import ast
from clingo.ast import AST, ASTType

from scenelogic.grammar.terms import quote
from scenelogic.reasoner.rule_trees import derived_atoms, walk


class _NameAnonymous(ast.Transformer):
    def __init__(self) -> None:
        self.numbers = count()

    def visit_Variable(self, node: AST) -> AST:
        return node.update(name=f"Any'{next(self.numbers)}") if node.name == "_" else node


def tracing_rules(number: int, rule: AST) -> Iterator[str]:
    """fired/3 for each atom that the rule derives, and premise/3 for each part of its body."""
    if not (heads := derived_atoms(rule)):
        return
    namer = _NameAnonymous()
    body, premises = [], []
    variables: set[str] = set()
    for literal in rule.body:
        is_atom = literal.ast_type == ASTType.Literal and literal.atom.ast_type == ASTType.SymbolicAtom
        if is_atom and not literal.sign:
            literal = namer(literal)
            variables.update(node.name for node in walk(literal) if node.ast_type == ASTType.Variable)
            premises.append(str(literal))
        elif is_atom and literal.sign == ast.Sign.Negation:
            premises.append(f"no({_Wildcards()(literal.atom)})")
        elif literal.ast_type != ASTType.Literal or literal.atom.ast_type != ASTType.Comparison:
            premises.append(f"condition({quote(str(literal))})")
        body.append(str(literal))
    instance = f"of({','.join(sorted(variables))})"
    for head in heads:
        head = _NameAnonymous()(head)
        yield f"fired({number},{head},{instance}) :- {'; '.join([str(head), *body])}."
    for premise in premises:
        yield f"premise({number},{instance},{premise}) :- {'; '.join(body)}."


class _Wildcards(ast.Transformer):
    def visit_Variable(self, node: AST) -> AST:
        return ast.Function(node.location, "any", [], 0) if node.name == "_" else node
