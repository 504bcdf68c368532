"""A database server's URL, taken apart so that its password can be kept out of everything that is shown or saved."""

import glob
import os
import re
from dataclasses import dataclass
from itertools import dropwhile
from typing import Self
from urllib.parse import quote_plus, unquote, unquote_plus

from aurocs._base.errors import InputError
from aurocs._base.text import file_name

# Also a mistyped URL, which a message about a missing file would show in full.
_MEANT_AS_URL = re.compile(r"^[\w+:.-]{2,}://|^[^/\\]{2,}:.*@|(password|pwd)\s*=", re.IGNORECASE | re.DOTALL)
# A password may hold any character unescaped, so it ends at the first @ that a well-formed rest follows.
_URL = re.compile(
    r"(?P<scheme>[a-z][\w+]*)://((?P<user>[^:/?;=]*)(:(?P<password>.*?))?@)??"
    r"(?P<host>\[[\da-f:.]+\]|[\w.%\\-]*)(:(?P<port>\d{1,5}))?(/(?P<database>[^@?;=]*))?(\?(?P<options>\w+=.*))?",
    re.IGNORECASE | re.DOTALL,
)
_SECRET_NAME = re.compile(r"passw|passphrase|pwd|^pass$|secret|token|credential|(api|private|access)_?key", re.I)
# Within an option that is itself a connection string, as ODBC's is.
_INNER_PASSWORD = re.compile(r"\b(?:pwd|password)\s*=\s*(\{(?:[^}]|\}\})*\}|[^;]*);?", re.IGNORECASE)


def is_url(name: object) -> bool:
    """Whether it is meant as one. A name that exists is a file's."""
    if not isinstance(name, str | os.PathLike):
        return False
    return bool(_MEANT_AS_URL.search(os.fsdecode(name))) and not os.path.exists(name)


@dataclass(frozen=True, repr=False)
class ServerURL:
    """Its parts are as they were typed, with their percent escapes."""

    scheme: str
    user: str | None
    password: str | None
    host: str
    port: str | None
    database: str | None
    options: str | None

    @classmethod
    def parse(cls, text: str) -> Self:
        match = _URL.fullmatch(text)
        if match is None:
            raise InputError(
                "A name is no file's, and no URL of the form postgresql://user@host:5432/database. It is not shown, "
                "since it may hold a password. Write it in that form."
            )
        return cls(**match.groupdict())

    def __repr__(self) -> str:
        return f"<ServerURL {self.shown}>"

    @property
    def shown(self) -> str:
        """For messages and documents, which name neither the user nor the options."""
        return f"{self.scheme}://{self._place}"

    @property
    def without_secrets(self) -> str:
        """For a job file, which must keep the options, since they may ask for encryption."""
        kept = [
            f"{quote_plus(name)}={quote_plus(_INNER_PASSWORD.sub('', value), safe='/')}"
            for name, value in self.option_values
            if not _SECRET_NAME.search(name)
        ]
        user = f"{self.user}@" if self.user else ""
        return f"{self.scheme}://{user}{self._place}{'?' if kept else ''}{'&'.join(kept)}"

    @property
    def option_values(self) -> list[tuple[str, str]]:
        """An & that no name and equals sign follow is part of a value."""
        pairs = (pair.partition("=") for pair in re.split(r"&(?=[\w%+]+=)", self.options or "") if pair)
        return [(unquote_plus(name), unquote_plus(value)) for name, _, value in pairs]

    @property
    def secrets(self) -> set[str]:
        found = {self.password or "", unquote(self.password or "")}
        for name, value in self.option_values:
            found.update([value] if _SECRET_NAME.search(name) else _INNER_PASSWORD.findall(value))
        return (found | {secret.strip("{}") for secret in found}) - {""}

    @property
    def _place(self) -> str:
        return self.host + (f":{self.port}" if self.port else "") + (f"/{self.database}" if self.database else "")


def shown_name(path_or_url: str) -> str:
    """Without a file's folders, or a URL's user, password and options. A pattern is kept from its first wildcard."""
    if is_url(path_or_url):
        return ServerURL.parse(path_or_url).shown
    *folders, name = os.path.normpath(path_or_url).split(os.sep)
    if os.path.isdir(path_or_url):
        return "." if name in ("", ".", "..") else f"{file_name(name)}/"
    matched = [] if os.path.exists(path_or_url) else dropwhile(lambda folder: folder == glob.escape(folder), folders)
    return file_name("/".join([*matched, name]))


def without_secrets(path_or_url: str) -> str:
    return ServerURL.parse(path_or_url).without_secrets if is_url(path_or_url) else path_or_url
