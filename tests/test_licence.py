"""The licence covers the data that is shipped."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_licence_names_each_data_file_and_the_package_declares_its_terms():
    licence = (ROOT / "LICENSE").read_text(encoding="utf-8")
    shipped = [path for path in ROOT.glob("data/*/*") if path.suffix in (".npz", ".tsv")]
    assert {ROOT / name for name in re.findall(r"data/\S+", licence)} == set(shipped)

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    linked = re.findall(r"licenses/([a-z-]+)/([\d.]+)/", licence)
    terms = [f"CC-{kind.upper()}-{version}" for kind, version in linked]
    assert project["license"].split(" AND ") == ["MIT", *dict.fromkeys(terms)]
