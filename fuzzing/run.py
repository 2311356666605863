"""One target under libFuzzer, until this process has used its CPU time."""

import faulthandler
import json
import os
import resource
import signal
import sys
import traceback
from collections import deque
from hashlib import sha256
from pathlib import Path
from random import Random

import atheris

with atheris.instrument_imports(include=["courselight"]):
    from courselight.errors import InputError
    from fuzzing.mutation import mutate
    from fuzzing.targets import TARGETS

_SLOWEST = 2  # CPU seconds for one input
_LONGEST_INPUT = 16 << 10  # bytes
_MOST_MEMORY = 1024  # MB


def fuzz(name: str, seconds: int, folder: Path) -> None:
    target, findings = TARGETS[name], {}
    counts = {"executions": 0, "accepted": 0, "cpu_seconds": 0.0, "slowest": 0.0}
    (corpus := folder / "corpus").mkdir()
    seeds, accepted = target.seeds(), deque(maxlen=50)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    start = _cpu_seconds()
    # A hang ends here, with its place in the log. The clock would mistake a busy machine for one.
    # The kernel's count for this limit is coarse, and can run ahead of ours.
    faulthandler.register(signal.SIGXCPU, chain=True)
    resource.setrlimit(resource.RLIMIT_CPU, (int(start + 1.5 * seconds) + 30, -1))

    def note(fault: str, data: bytes, detail: str) -> None:
        if fault not in findings:
            findings[fault] = f"finding-{sha256(fault.encode()).hexdigest()[:8]}"
            (folder / findings[fault]).write_bytes(data)
            (folder / f"{findings[fault]}.txt").write_text(detail, errors="backslashreplace")

    def try_one(data: bytes) -> None:
        before = _cpu_seconds()
        try:
            target.read(data, folder)
            counts["accepted"] += 1
            accepted.append(data)
        except InputError:
            pass
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # a panic in Rust is no `Exception`
            note(_fault(error), data, traceback.format_exc())
        took = _cpu_seconds() - before
        if took > _SLOWEST:
            note("slow", data, f"{took:.1f} s")
        counts["executions"] += 1
        counts["slowest"] = max(counts["slowest"], took)
        counts["cpu_seconds"] = _cpu_seconds() - start
        if counts["cpu_seconds"] >= seconds:
            (folder / "result.json").write_text(json.dumps(counts | {"findings": findings}))
            os._exit(0)  # libFuzzer never returns

    def next_input(data: bytes, most: int, seed: int) -> bytes:
        """Most of what libFuzzer keeps is refused at the door, so half sets out from good input."""
        random = Random(seed)
        origin = random.choice([data, data, random.choice(seeds), random.choice(accepted or seeds)])
        return mutate(origin, most, random, atheris.Mutate)

    options = [f"-max_len={_LONGEST_INPUT}", f"-rss_limit_mb={_MOST_MEMORY}", "-timeout=86400"]
    atheris.Setup(
        [name, str(corpus), f"-artifact_prefix={folder}/", *options],
        try_one,
        custom_mutator=next_input,
    )
    atheris.Fuzz()


def _cpu_seconds() -> float:
    """With those of its children: Parquet is first read in a process of its own."""
    used = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(one.ru_utime + one.ru_stime for one in used)


def _fault(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if "/courselight/" in frame.filename] or frames
    return f"{type(error).__name__} at {Path(ours[-1].filename).name}:{ours[-1].lineno}"


if __name__ == "__main__":
    fuzz(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
