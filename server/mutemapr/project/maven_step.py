"""One line of the Maven probe's answer: a compiler or Surefire step of one module."""

from pathlib import Path
from typing import Any, TypeAlias

# Text, or the XML elements within it by name.
Setting: TypeAlias = "str | list[tuple[str, Setting]] | None"


class Step:
    def __init__(self, facts: dict[str, Any]) -> None:
        self.facts = facts
        self.goal: str = self.facts["goal"]
        self.module: str = self.facts["module"]
        self.folder = Path(self.facts["folder"]).resolve()
        self._settings: dict[str, Setting] = dict(self.facts["settings"])

    @property
    def java_home(self) -> Path:
        java = self.text("jvm") or self.facts["toolchainJava"]
        return Path(java).parent.parent if java else Path(self.facts["javaHome"])

    def path(self, fact: str) -> Path:
        return Path(self.facts[fact]).resolve()

    def text(self, name: str) -> str:
        return _text(self._settings.get(name))

    def is_on(self, name: str) -> bool:
        return self.text(name).lower() == "true"

    def texts(self, name: str) -> list[str]:
        """A list is written as elements, or with commas when it comes from a property."""
        setting = self._settings.get(name)
        items = [value for _, value in setting] if isinstance(setting, list) else _text(setting).split(",")
        return [text for text in map(_text, items) if text]

    def mapping(self, name: str, inside: str | None = None) -> dict[str, str]:
        """A map is written as <key>value</key>, or as <property> elements with a name and a value."""
        setting = self._settings.get(inside or name)
        if inside:
            setting = dict(setting).get(name) if isinstance(setting, list) else None
        mapping = {}
        for key, value in setting if isinstance(setting, list) else ():
            if isinstance(value, list):
                parts = dict(value)
                mapping[_text(parts.get("name"))] = _text(parts.get("value"))
            else:
                mapping[key] = _text(value)
        return mapping


def _text(setting: Setting) -> str:
    return setting.strip() if isinstance(setting, str) else ""
