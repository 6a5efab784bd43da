"""The software by others that the program runs on, with its licences.

``python -m workbench.gui.licences FILE`` writes them all to a file, which the packages ship.
"""

import json
import re
import sys
from dataclasses import dataclass, replace
from importlib import metadata, resources
from pathlib import Path

_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice)(?!.*\.pyc?$)", re.IGNORECASE)


@dataclass(frozen=True)
class Component:
    name: str
    version: str = ""
    licence: str = ""
    """Its short name, such as BSD-3-Clause."""
    text: str = ""

    @property
    def title(self) -> str:
        return f"{self.name} {self.version}".strip()

    @property
    def notice(self) -> str:
        return "\n\n".join(part for part in (self.title, self.licence, self.text.strip()) if part)


def _installed_requirements(name: str, found: dict[str, metadata.Distribution]) -> None:
    """Add all that `name` needs, at any depth. What is for another system is not installed."""
    for requirement in metadata.requires(name) or ():
        if not re.search(r"\bextra\s*==", requirement):
            for distribution in metadata.distributions(name=re.split(r"[^\w.-]", requirement)[0]):
                if found.setdefault(distribution.name, distribution) is distribution:
                    _installed_requirements(distribution.name, found)


def _component(distribution: metadata.Distribution) -> Component:
    fields = distribution.metadata.json
    classifiers = [line.split(" :: ")[-1] for line in fields.get("classifier", ()) if line[:7] == "License"]
    # The License field holds a name in some wheels and the whole text in others.
    stated = str(fields.get("license_expression") or fields.get("license") or "")
    licence = stated if 0 < len(stated) < 100 else ", ".join(classifiers)
    listed = [
        Path(str(file.locate())) for file in distribution.files or () if _LICENCE_FILE.search(str(file))
    ]
    texts = [path.read_text(encoding="utf-8", errors="replace") for path in listed if path.is_file()]
    return Component(distribution.name, distribution.version, licence, "\n\n".join(dict.fromkeys(texts)))


def components() -> list[Component]:
    """By name. It reads a few hundred files, so keep it off the GUI thread."""
    distributions: dict[str, metadata.Distribution] = {}
    _installed_requirements("motor-workbench", distributions)
    found = {name: _component(distribution) for name, distribution in distributions.items()}
    # The packages' build writes this: Python itself, its libraries, and texts that wheels leave out.
    bundled = resources.files("workbench.gui") / "licences.json"
    if bundled.is_file():
        for name, fields in json.loads(bundled.read_bytes()).items():
            found[name] = replace(found.get(name, Component(name)), **fields)
    return sorted(found.values(), key=lambda component: component.name.casefold())


if __name__ == "__main__":
    rule = f"\n\n{'=' * 79}\n\n"
    Path(sys.argv[1]).write_text(rule.join(part.notice for part in components()) + "\n", encoding="utf-8")
