"""Costly results by key, in an SQLite file that several threads and processes may use at once."""

import hashlib
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from threading import Lock

from lnpc.base.cache import cache_folder
from lnpc.base.errors import InputError

SAVE_SECONDS = 3  # the most work that a killed run loses; each save waits for the disk
WAIT_SECONDS = 600  # for another process to finish saving


def digest(sequence: str) -> bytes:
    """The key of a sequence."""
    return hashlib.blake2b(sequence.encode(), digest_size=16).digest()


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._lock = Lock()
        self._unsaved: dict[bytes, bytes] = {}
        self._saved_at = time.monotonic()

    def get(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        """The saved values of those keys that have one."""
        query = "SELECT key, value FROM results WHERE key = ?"
        with self._lock:
            return dict(row for key in keys for row in self._database.execute(query, (key,)))

    def put(self, key: bytes, value: bytes) -> None:
        with self._lock:
            self._unsaved[key] = value
        if time.monotonic() - self._saved_at > SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        with self._lock, self._database:
            if self._unsaved:  # a full cache may be read-only
                self._database.executemany("REPLACE INTO results VALUES (?, ?)", self._unsaved.items())
            self._unsaved.clear()
            self._saved_at = time.monotonic()


@contextmanager
def opened(name: str) -> Iterator[Store]:
    """The store of this name in the cache. What was put in it is saved even if the work is interrupted."""
    path = cache_folder() / "sequences" / f"{name}.sqlite"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=WAIT_SECONDS, check_same_thread=False)) as database:
            database.execute("PRAGMA page_size = 16384")  # smaller pages hold one embedding and a gap
            database.execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB)")
            store = Store(database)
            try:
                yield store
            finally:
                store.save()
    except (OSError, sqlite3.Error) as error:
        raise InputError(
            f"cannot use the cache {path}: {error}. Delete the file if it is damaged, "
            "or name another folder in LNPC_CACHE"
        ) from error
