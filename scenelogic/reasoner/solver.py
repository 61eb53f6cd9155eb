"""Run clingo on a program's text, and give the text of its models."""

import clingo

_QUIET = ["--warn=none"]


def solve(program: str) -> list[str]:
    """The models of a program without costs, two at most."""
    return _models(_grounded(program, [*_QUIET, "--models=2"]), 2)


def solve_for_disagreement(program: str) -> list[str]:
    """Two optimal models that differ in their results, or one if all agree, or none."""
    projection = "#project result/2. #project problem/3. #project violates/4. #project unsure/3."
    return _models(_grounded(program + projection, [*_QUIET, "--project=project", "--opt-mode=optN", "--models=2"]), 2)


def solve_for_best(program: str) -> str:
    """The cheapest model of a program that has one, or the cheapest found in a fixed amount of search."""
    control = _grounded(program, [*_QUIET, "--solve-limit=20000"])
    found: list[str] = []
    control.solve(on_model=lambda model: found.append(str(model)))
    return found[-1]


def solve_for_optimum(program: str) -> list[str]:
    """One optimal model, or none."""
    # Core-guided search finds a cheap model at once, but is slow to prove that there is none; the plain one is the
    # reverse. So first ask whether there is any.
    control = _grounded(program, [*_QUIET, "--opt-mode=ignore", "--models=1"])
    if not control.solve().satisfiable:
        return []
    control.configuration.solve.opt_mode = "optN"  # type: ignore[union-attr]
    control.configuration.solver.opt_strategy = "usc"  # type: ignore[union-attr]
    return _models(control, 1)


def _grounded(program: str, options: list[str]) -> clingo.Control:
    control = clingo.Control(options)
    control.add(program)
    control.ground()
    return control


def _models(control: clingo.Control, most: int) -> list[str]:
    found: list[str] = []

    def keep(model: clingo.Model) -> None:
        if model.optimality_proven or not model.cost:
            found.append(str(model))

    control.solve(on_model=keep)
    return found[:most]
