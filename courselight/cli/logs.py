"""One log on standard error, whichever process writes to it."""

import logging


def start_logging(part: str) -> None:
    # Libraries stay at WARNING: below it they log URLs, and with them tokens.
    logging.basicConfig(format=f"%(asctime)s %(levelname)s [{part}] %(message)s")
    logging.getLogger("courselight").setLevel(logging.INFO)
