"""Write the sample installation that every later version must open.

python -m scripts.write_sample
"""

import json
import lzma
import sqlite3
from contextlib import closing
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from courselight.services.backups.saving import back_up
from courselight.services.site import open_site
from courselight.settings import Settings
from tests.support.sample_site import NOW, SECRET, empty_tables, fill_site

ROOT = Path(__file__).resolve().parents[1]


@click.command()
def write_sample() -> None:
    """Write tests/samples/VERSION: a database, its backup, and what its pages show."""
    out = ROOT / "tests" / "samples" / version("courselight")
    with TemporaryDirectory() as name:
        folder = Path(name)
        settings = Settings(data_dir=folder, database_url=None, secret=SECRET, base_model=None)
        site = replace(open_site(settings), now=lambda: NOW)
        pages = fill_site(site, folder)
        empty = empty_tables(site)
        site.database.close()
        with closing(sqlite3.connect(folder / "courselight.db")) as connection:
            connection.execute("VACUUM")  # so that nothing deleted is left in the file
        stored = (folder / "courselight.db").read_bytes()
        if any(str(path).encode() in stored for path in (folder, ROOT)):
            raise click.ClickException("The database holds a path of this machine.")
        out.mkdir(parents=True, exist_ok=True)
        manifest = back_up(settings, out / "backup.zip", now=site.now)
    (out / "courselight.db.xz").write_bytes(lzma.compress(stored))
    about = "Simulated data. Every person is fictional, and the secret guards nothing."
    facts = {"about": about, "secret": SECRET, "now": NOW.isoformat(), "pages": pages}
    (out / "facts.json").write_text(json.dumps(facts, indent=2) + "\n")
    click.echo(f"Wrote {manifest.rows:,} rows of {len(manifest.blocks)} tables to {out}")
    if empty:
        raise click.ClickException(
            f"Left empty: {', '.join(empty)}. Give each a row in tests/support/sample_site.py."
        )
    click.echo("No table was left empty.")


if __name__ == "__main__":
    write_sample()
