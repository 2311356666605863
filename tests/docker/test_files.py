"""What can be checked without a Docker engine."""

import subprocess
import sys

import pytest


def test_hadolint_finds_nothing(docker_folder):
    hadolint = f"{sys.prefix}/bin/hadolint"
    subprocess.run(
        [hadolint, "--failure-threshold=style", docker_folder / "Dockerfile"], check=True
    )


def test_the_build_is_given_all_that_it_copies(docker_folder):
    lines = map(str.split, (docker_folder / "Dockerfile").read_text().splitlines())
    copies = [line[1:-1] for line in lines if line[:1] == ["COPY"] and "--from" not in line[1]]
    copied = {name for names in copies for name in names}
    rules = (docker_folder / "Dockerfile.dockerignore").read_text().splitlines()

    assert copied == {rule[1:] for rule in rules if rule.startswith("!")}
    assert all((docker_folder.parent / name).exists() for name in copied)


def test_every_service_is_confined_and_checked_and_only_the_proxy_is_published(compose, answers):
    services = compose(answers)

    for name, service in services.items():
        assert service["read_only"], name
        assert service["cap_drop"] == ["ALL"], name
        assert service["healthcheck"]["test"], name
    assert [name for name, service in services.items() if "ports" in service] == ["caddy"]


@pytest.mark.parametrize("name", ["COURSELIGHT_SECRET", "POSTGRES_PASSWORD", "REDIS_PASSWORD"])
def test_no_secret_has_a_default(compose, answers, name):
    del answers[name]

    with pytest.raises(ValueError, match=name):
        compose(answers)
