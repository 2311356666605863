"""DNNA, from "Interpretable early warning recommendations in interactive learning environments".

Steps 1 to 3 are in `network`, 4 to 6 in `tracking`, 7 to 10 in `week_graph`.
"""
