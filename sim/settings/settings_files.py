"""Settings as the monitor writes them to a file, and knowing such a file again."""

import json
from pathlib import Path

import tomli_w

from sim.core.errors import InputError
from sim.settings.documents import MAX_BYTES, Table, parse_document

_HEADER = "# Settings written by Dosadi, for --config.\n"


def settings_text(table: Table, path: Path) -> str:
    """`table` in the format that the suffix of `path` names. Any other suffix means TOML."""
    if path.suffix.lower() == ".json":
        return json.dumps(table, indent=2, ensure_ascii=False) + "\n"
    if path.suffix.lower() in (".yaml", ".yml"):
        import yaml  # It is slow to import, and the first paint waits for this module.

        return _HEADER + yaml.safe_dump(table, sort_keys=False, allow_unicode=True)
    return _HEADER + tomli_w.dumps(table)


def is_written_settings(text: str, path: Path) -> bool:
    """Whether `settings_text` wrote this. JSON has no comments, so its very layout must tell."""
    if not text.startswith('{\n  "model": ') or len(text) > MAX_BYTES:
        return text.startswith(_HEADER)
    try:
        return text == settings_text(parse_document(text, path), path)
    except InputError:
        return False
