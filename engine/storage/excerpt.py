"""This copies the source of our functions, with all that they use, for a standalone program."""

import ast
import inspect
import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType


def excerpt(*functions: Callable[..., object]) -> tuple[set[str], str]:
    """Return import lines, and definitions in an order that runs. It follows `from` imports."""
    imports: set[str] = set()
    definitions: list[str] = []
    sources: dict[ModuleType, tuple[list[str], ast.Module]] = {}
    taken: set[ast.stmt] = set()

    def take(module: ModuleType, name: str) -> None:
        if module not in sources:
            source = inspect.getsource(module)
            sources[module] = source.split("\n"), ast.parse(source)
        lines, tree = sources[module]
        match next((each for each in tree.body if name in _names_bound_by(each)), None):
            case ast.Import():
                imports.add(f"import {name}")
            case ast.ImportFrom(module=origin, level=0):
                imports.add(f"from {origin} import {name}")
            case ast.ImportFrom(module=origin, level=level):
                take(import_module(f"{'.' * level}{origin}", module.__package__), name)
            case ast.stmt() as statement if statement not in taken:
                taken.add(statement)
                for node in ast.walk(statement):
                    if isinstance(node, ast.Name):
                        take(module, node.id)
                start = min(
                    n.lineno for n in [statement, *getattr(statement, "decorator_list", ())]
                )
                definitions.append("\n".join(lines[start - 1 : statement.end_lineno]))

    for function in functions:
        take(sys.modules[function.__module__], function.__name__)
    return imports, "\n\n\n".join(definitions)


def _names_bound_by(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return [alias.name for alias in aliases]
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Assign(targets=[target]):
            return [node.id for node in ast.walk(target) if isinstance(node, ast.Name)]
    return []
