"""The session's tables, as a list of migrations. A released migration never changes: add one after it."""

from pathlib import Path

from sqlite_utils import Database, Migrations

APPLICATION_ID = 0x57454D49  # "WEMI"
FORMAT_VERSION = 1

migrations = Migrations("webmine")


@migrations()
def format_1(db: Database) -> None:
    for script in sorted((Path(__file__).parent / "format_1").glob("*.sql")):
        db.executescript(script.read_text(encoding="utf-8"))


def migrate(db: Database) -> None:
    """Bring a blank or older file up to date, wholly or not at all."""
    with db.atomic():
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        migrations.apply(db)
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
