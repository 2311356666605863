import json

from click.testing import CliRunner

from courselight.cli import main


def inspect(path, content, *options):
    path.write_bytes(content)
    return CliRunner().invoke(main, ["inspect", "questions", str(path), *options])


def test_it_counts_what_would_be_imported_and_names_the_rest(tmp_path):
    gift = b"One?{T}\n\nTwo?{F}\n\n::Osmosis::Explain.{}"
    summary = json.loads(inspect(tmp_path / "a.gift", gift, "--json").stdout)
    assert summary["imported"] == {"true_false": 2}
    assert [(one["name"], "essay" in one["reason"]) for one in summary["skipped"]] == [
        ("Osmosis", True)
    ]
    assert "Skipped Osmosis (line 5)" in inspect(tmp_path / "a.gift", gift).stdout


def test_a_bad_file_gets_one_message(tmp_path):
    result = inspect(tmp_path / "a.gift", b"Caf\xe9?{T}", "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "a.gift is not UTF-8" in result.stderr
