import pytest

from fuzzing.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_every_seed_gets_through_its_parser(name, tmp_path):
    """A seed that is refused at the door leaves the fuzzer nothing to explore."""
    seeds = TARGETS[name].seeds()
    assert seeds
    for seed in seeds:
        TARGETS[name].read(seed, tmp_path)
