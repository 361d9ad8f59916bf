"""The modules beside a user's rule, which each copy of the rule imports for itself."""

import ast
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import resolve_name, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from ...data.files import read_bytes

RULE_THREAD = "own rule"


class _Helper(SourceFileLoader):
    """This is a module's file as it was first read. No .pyc file is used or written."""

    def __init__(self, name: str, path: Path) -> None:
        super().__init__(name, str(path))
        self.source = read_bytes(path)

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.source, self.path, "exec", dont_inherit=True)


class Helpers:
    """This holds the Python files that a rule imports from its folder, by their modules' names."""

    def __init__(self, folder: Path, rule_source: bytes) -> None:
        self.folder = folder
        self.files: dict[str, _Helper] = {}
        self._read_imports(rule_source, "")

    def read(self, name: str) -> _Helper | None:
        """Read the module and all that it imports, so that a later edit changes none of it."""
        place = self.folder.joinpath(*name.split("."))
        for path, package in (
            (place / "__init__.py", name),
            (place.with_suffix(".py"), name.rpartition(".")[0]),
        ):
            if name not in self.files and path.is_file():
                self.files[name] = _Helper(name, path)
                self._read_imports(self.files[name].source, package)
        return self.files.get(name)

    def _read_imports(self, source: bytes, package: str) -> None:
        with suppress(SyntaxError, ValueError, ImportError):  # running the file will report it
            for name in _imported_names(source, package):
                parts = name.split(".")
                for count in range(1, len(parts) + 1):
                    self.read(".".join(parts[:count]))


def _imported_names(source: bytes, package: str) -> Iterator[str]:
    """Find every name that an import statement may mean as a module, inside functions too."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield module
            yield from (f"{module}.{alias.name}" for alias in node.names if alias.name != "*")


class OwnModules:
    """This holds one copy's modules. Python knows of them only while that copy runs."""

    def __init__(self, helpers: Helpers, rule: ModuleType) -> None:
        self._helpers = helpers
        self._modules = {rule.__name__: rule}  # where a dataclass looks for its module
        self._names = {rule.__name__}

    @contextmanager
    def importable(self) -> Iterator[None]:
        # A script or a notebook may have imported the same files for itself.
        hidden = {name: sys.modules.pop(name) for name in self._imported_by_others()}
        folder = str(self._helpers.folder)
        sys.modules.update(self._modules)
        sys.meta_path.insert(0, self)
        sys.path.append(folder)  # for a compiled module, which cannot be loaded afresh
        try:
            yield
        finally:
            with suppress(ValueError):  # the rule may have changed the path
                sys.path.remove(folder)
            sys.meta_path.remove(self)
            names = [name for name in tuple(self._names) if name in sys.modules]
            self._modules = {name: sys.modules.pop(name) for name in names}
            sys.modules.update(hidden)

    def _imported_by_others(self) -> set[str]:
        names = set()
        for name, helper in self._helpers.files.items():
            file = getattr(sys.modules.get(name), "__file__", None)
            if file and Path(file).resolve() == Path(helper.path).resolve():
                parts = name.split(".")
                names.update(".".join(parts[:count]) for count in range(1, len(parts) + 1))
        return names & sys.modules.keys()

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        """Python asks this of each module that is not yet imported."""
        package = name.rpartition(".")[0]
        is_elsewhere = name in sys.builtin_module_names or (package and package not in self._names)
        if is_elsewhere or threading.current_thread().name != RULE_THREAD:
            return None
        if helper := self._helpers.read(name):
            spec = spec_from_file_location(name, helper.path, loader=helper)
        else:
            spec = self._bare_folder(name, path)
        if spec:
            self._names.add(name)
        return spec

    def _bare_folder(self, name: str, path: Any) -> ModuleSpec | None:
        """A folder with no __init__.py is a package only if no library has its name."""
        folder = self._helpers.folder.joinpath(*name.split("."))
        if not folder.is_dir():
            return None
        spec = PathFinder.find_spec(name, path)
        return spec if spec and not spec.origin else None
