"""When work counts as missing, for the model and for pages alike. Loads no numerical library."""

from datetime import timedelta

# Work that fewer hand in is optional, done on paper or was put off: nobody is missing it.
EXPECTED_UPTAKE = 0.3
SETTLING_IN = timedelta(weeks=1)  # for someone who joined late
