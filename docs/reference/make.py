"""Writes the reference of flags, job keys and JSON. With --check, it writes nothing, and fails if a page is stale."""

import difflib
import sys
from pathlib import Path

from flags_page import flags_page
from json_page import json_page

PAGES = {"flags.md": flags_page, "json.md": json_page}
NOTICE = "<!-- Written by docs/reference/make.py. Change the models and run `make reference`; do not edit this. -->"


def main() -> None:
    changes: list[str] = []
    for name, page in PAGES.items():
        path, text = Path(__file__).with_name(name), "\n\n".join([*page(), NOTICE]) + "\n"
        if "--check" in sys.argv:
            changes += difflib.unified_diff(path.read_text("utf-8").splitlines(), text.splitlines(), name, n=0)
        else:
            path.write_text(text, "utf-8", newline="\n")
    if changes:
        sys.exit("\n".join(["The reference is stale. Run `make reference`.", *changes]))


if __name__ == "__main__":
    main()
