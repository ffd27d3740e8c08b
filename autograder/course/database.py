"""The gradebook's database: its creation, its backup and its errors."""

import sqlite3
from pathlib import Path

from nbgrader.api import Base
from sqlalchemy import NullPool, create_engine, inspect
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from actlab.language import Text, localize_text

_LOCKED = Text(
    "The gradebook is locked by another program, such as formgrader: close it and run the command again.",
    "Dziennik ocen jest zablokowany przez inny program, np. formgrader: zamknij go i ponów polecenie.",
)
_NOT_WRITABLE = Text(
    "The gradebook cannot be written: check the permissions of its file and its directory.",
    "Nie można zapisać dziennika ocen: sprawdź uprawnienia do jego pliku i folderu.",
)
_CORRUPT = Text(
    "The gradebook is corrupt or is not a database: restore it from a backup.",
    "Dziennik ocen jest uszkodzony lub nie jest bazą danych: przywróć go z kopii zapasowej.",
)
_MESSAGE_BY_SQLITE_CODE = {
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_LOCKED: _LOCKED,
    sqlite3.SQLITE_READONLY: _NOT_WRITABLE,
    sqlite3.SQLITE_CANTOPEN: _NOT_WRITABLE,
    sqlite3.SQLITE_CORRUPT: _CORRUPT,
    sqlite3.SQLITE_NOTADB: _CORRUPT,
}


def describe_database_error(error: BaseException | None) -> str | None:
    """Return one sentence if the database caused `error`, which nbgrader often wraps, and otherwise None."""
    while error is not None and not isinstance(error, DBAPIError | sqlite3.Error):
        error = error.__cause__ or error.__context__
    if error is None:
        return None
    cause = getattr(error, "orig", error)
    # The low byte of an extended result code is the primary code.
    if message := _MESSAGE_BY_SQLITE_CODE.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF):
        return message()
    return localize_text(
        "Cannot use the gradebook: {cause}",
        "Nie można użyć dziennika ocen: {cause}",
        cause=str(cause).partition("\n")[0],
    )


def back_up_database(session: Session, backup_path: Path) -> None:
    """Copy the gradebook of `session`, whatever its database system, to a new SQLite file."""
    url = f"sqlite:///{backup_path}"
    stamp_empty_database(url)
    with create_engine(url, poolclass=NullPool).begin() as connection:
        Base.metadata.create_all(connection)
        for table in Base.metadata.sorted_tables:
            if rows := [row._asdict() for row in session.execute(table.select())]:
                connection.execute(table.insert(), rows)


def stamp_empty_database(url: str) -> None:
    """Record the schema version. nbgrader would run `alembic`, which is slow and may not be on PATH."""
    with create_engine(url, poolclass=NullPool).begin() as connection:
        if not inspect(connection).get_table_names():
            from alembic.migration import MigrationContext
            from alembic.script import ScriptDirectory
            from nbgrader.dbutil import ALEMBIC_DIR

            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
