"""Turns a Python function into the model language.

The function runs once, on stand-ins (values.py) that record each scalar operation in a graph (graph.py).
Stretches that repeat are found again as loops (loops.py), and the whole is written out (writer.py).
Slips that would trace to a wrong model are noticed by failures.py, foreign_draws.py and lone_statistics.py.
"""
