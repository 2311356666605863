"""How many planted faults are found in simulated answers, and how many sound questions accused."""

from collections import Counter

from tests.support.planted_faults import FAULTY, SOUND, listed_by_kind

SEEDS = range(200, 230)  # not those with which the rules were chosen


def main():
    for students in (20, 40, 100, 400):
        listed = sum((listed_by_kind(students, seed) for seed in SEEDS), Counter())
        print(f"{students} first answers to each question")
        for kind, count in (FAULTY | SOUND).items():
            total = count * len(SEEDS)
            print(f"  {kind:<36} {listed[kind] / total:6.1%} of {total} listed")


if __name__ == "__main__":
    main()
