"""Every page in every role, and the most frequent forms, over HTTP from `courselight web`."""
