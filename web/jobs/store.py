"""Jobs on disk: a row in SQLite and a folder for each.

jobs.sqlite3
jobs/<id>/input                  the upload
jobs/<id>/journal.jsonl          its finished pages, to resume from, until it ends
jobs/<id>/pages/<number>/        each page as it ended, provisionally
jobs/<id>/result/                the document, as `pagelift parse` saves it
"""

import contextlib
import json
import os
import re
import shutil
import sqlite3
import threading
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO

import filelock

from ...pipeline import Document
from .job import Job

FORMAT_VERSION = 1
_JOB_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")  # any other folder there is not ours
_IS_REMOVED = "id IN (SELECT value FROM json_each(?))"
_SCHEMA = f"""
    BEGIN;
    CREATE TABLE jobs (
        id TEXT PRIMARY KEY, job_group TEXT, status TEXT NOT NULL, finished REAL, job TEXT NOT NULL
    );
    CREATE INDEX jobs_by_group ON jobs (job_group);
    CREATE INDEX jobs_by_status ON jobs (status);
    PRAGMA user_version = {FORMAT_VERSION};
    COMMIT;
"""


class StoreError(Exception):
    """The data folder cannot be used. The message gives cause and remedy."""


class JobStore:
    """One server at a time may hold a folder. Any thread may call it."""

    def __init__(self, folder: Path) -> None:
        self._jobs = folder.absolute() / "jobs"
        self._lock = threading.Lock()
        self._removed: set[str] = set()  # jobs whose rows are still to be deleted
        # This is flock on the file that release 0.1.0 locks, so the two exclude each other.
        self._folder_lock = filelock.FileLock(folder / "lock", timeout=0, thread_local=False)
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._jobs.mkdir(mode=0o700, exist_ok=True)
            with contextlib.ExitStack() as on_failure:
                on_failure.enter_context(self._folder_lock)
                self._db = _open_database(folder / "jobs.sqlite3")
                on_failure.pop_all()
        except filelock.Timeout:
            raise StoreError(
                f"another Pagelift server is using {folder}; give this one another --data-dir"
            ) from None
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"cannot keep jobs in {folder} ({error}); choose another --data-dir") from None
        known = {job_id for (job_id,) in self._run("SELECT id FROM jobs")}
        for path in self._jobs.iterdir():
            if path.name not in known and _JOB_ID.fullmatch(path.name):
                shutil.rmtree(path, ignore_errors=True)  # an upload or a removal that was cut short

    def put(self, job: Job) -> None:
        finished = job.finished.timestamp() if job.finished else None
        self._run(
            "INSERT INTO jobs VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET "
            "status = excluded.status, finished = excluded.finished, job = excluded.job",
            job.id,
            job.group,
            job.status,
            finished,
            job.model_dump_json(),
        )

    def update_details(self, job: Job) -> None:
        """Rewrite a job whose status is unchanged. Unlike `put`, it does not bring a removed job back."""
        self._run("UPDATE jobs SET job = ? WHERE id = ?", job.model_dump_json(), job.id)

    def get(self, job_id: str) -> Job | None:
        return next(iter(self._select("id = ?", job_id)), None)

    def of_group(self, group: str) -> list[Job]:
        return self._select("job_group = ?", group)

    def unfinished(self) -> list[Job]:
        return self._select("finished IS NULL")

    def finished_before(self, moment: datetime) -> list[Job]:
        return self._select("finished < ?", moment.timestamp())

    def listed_before(self, row: int, status: str | None, limit: int) -> list[tuple[int, str]]:
        """Rows and ids, newest first. A group's jobs are private to a visitor or to a MinerU task.

        Unfinished jobs are given whatever the status, since the queue alone knows theirs.
        """
        return self._run(
            "SELECT rowid, id FROM jobs WHERE rowid < ? "
            "AND job_group IS NULL AND NOT json_extract(job, '$.is_transient') "
            "AND (status = coalesce(?, status) OR finished IS NULL) "
            "ORDER BY rowid DESC LIMIT ?",
            row,
            status,
            limit,
        )

    def count(self, status: str) -> int:
        return int(self._query("count(*)", "status = ?", status)[0][0])

    def remove(self, job_id: str) -> None:
        """It works on a full disk too. Until the row can be deleted, it is hidden."""
        self.remove_files(job_id)  # first, to make room for the database's write
        self._removed.add(job_id)
        self.delete_removed_rows()

    def delete_removed_rows(self) -> None:
        if removed := list(self._removed):
            with contextlib.suppress(sqlite3.OperationalError):  # the disk is still full
                self._run(f"DELETE FROM jobs WHERE {_IS_REMOVED}", json.dumps(removed))
                self._removed.difference_update(removed)

    def remove_files(self, job_id: str) -> None:
        _free_space_of(self.input_path(job_id))
        shutil.rmtree(self._jobs / job_id, ignore_errors=True)
        # Again, since a page that ended meanwhile may have made the journal anew.
        shutil.rmtree(self._jobs / job_id, ignore_errors=True)

    def journal_path(self, job_id: str) -> Path:
        return self._jobs / job_id / "journal.jsonl"

    def remove_journal(self, job_id: str) -> None:
        with contextlib.suppress(OSError):
            self.journal_path(job_id).unlink()

    def input_path(self, job_id: str) -> Path:
        return self._jobs / job_id / "input"

    def save_input(self, job_id: str, upload: BinaryIO) -> None:
        self.input_path(job_id).parent.mkdir()
        with self.input_path(job_id).open("wb") as file:
            shutil.copyfileobj(upload, file)
            file.flush()
            os.fsync(file.fileno())

    def save_document(self, job_id: str, document: Document, page: int | None = None) -> None:
        document.save(self._document_folder(job_id, page))

    def load_document(self, job_id: str, page: int | None = None) -> Document:
        """Raises `InputError` if it is not there."""
        folder = self._document_folder(job_id, page)
        return Document.load(folder / f"{folder.name}.json")

    def close(self) -> None:
        self.delete_removed_rows()
        with self._lock:
            self._db.close()
        self._folder_lock.release()

    def _document_folder(self, job_id: str, page: int | None) -> Path:
        return self._jobs / job_id / ("result" if page is None else f"pages/{page}")

    def _select(self, condition: str, *values: object) -> list[Job]:
        rows = self._query("job", condition, *values)
        return [Job.model_validate_json(job) for (job,) in rows]

    def _query(self, columns: str, condition: str, *values: object) -> list[Any]:
        statement = f"SELECT {columns} FROM jobs WHERE {condition} AND NOT {_IS_REMOVED} ORDER BY rowid"
        return self._run(statement, *values, json.dumps(list(self._removed)))

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._lock:
            return self._db.execute(statement, values).fetchall()


def _free_space_of(path: Path) -> None:
    """Empty the file, since a deleted one keeps its space for as long as a worker holds it open."""
    with contextlib.suppress(OSError):
        if not path.is_symlink() and path.stat().st_nlink == 1:  # else it is also someone's backup
            os.truncate(path, 0)


def _open_database(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise StoreError(
            f"{path} is from a later Pagelift (format {version}); upgrade, or choose another --data-dir"
        )
    db.execute("PRAGMA journal_mode = WAL")
    if not version:
        db.executescript(_SCHEMA)
    return db
