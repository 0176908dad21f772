"""Turns a Python function into the model language.

The function runs on stand-ins (values.py) that take over NumPy's calls (dispatch.py) and record each
operation (operations.py) in a graph (graph.py). A short array is recorded cell by cell. A long one is
recorded whole (tables.py): NumPy rearranges its cells' addresses (addresses.py), and a table of the language
is put together from them when it is needed (gather.py).
Stretches that repeat are found again as loops (loops.py), and the whole is written out (writer.py).
Statistics (statistics.py) are operations too, on a value in all samples at once (arguments.py). They and all
that follows from them are written as reports (reports.py).
For derivatives some functions are written otherwise (seamless.py), and for Sobol' indices each draw gets a
variable (draw_names.py).
Slips that would trace to a wrong model are noticed by failures.py, foreign_draws.py, lone_statistics.py and
outer_changes.py.
"""

from . import functions, tables

__all__ = ["functions", "tables"]  # Importing them registers their rules for NumPy's functions.
