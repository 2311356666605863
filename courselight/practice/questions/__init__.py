"""The types of question: what each holds, shows and accepts, and how it is marked."""
