"""Writes a function's results: its values as `out` statements, and its statistics as `report` statements."""

from .arguments import columns
from .graph import Graph, Kind, Node, Operand, Output, is_statistic, refuse
from .outputs import name_outputs
from .writer import Page, Writer, bare

_LONGEST_TEXT = 262_144  # The language's limit.


def write_results(graph: Graph, outputs: list[Output], page: Page) -> tuple[list[str], dict[str, str]]:
    """The model's statements, and the caller's name for each name that the server gives."""
    outs = [each for each in outputs if not is_statistic(each.value)]
    reports = [each for each in outputs if is_statistic(each.value)]
    formulas = [node for node in graph.needed(each.value for each in reports) if node.is_statistic]
    used = set(formulas)
    arguments = {node: column for node, column in columns(graph.trace, outs, reports) if node in used}
    variables = [each for each in arguments.values() if each not in outs]
    names, labels = name_outputs(graph.trace.names, outputs, variables)

    # A report has no variables of its own, but can read any that needs no sample.
    reads = (each for node in formulas if node.kind is not Kind.ARGUMENT for each in node.operands)
    settled = [each for each in reads if not is_statistic(each)]
    writer = Writer(graph, [*(each.value for each in (*variables, *outs)), *settled], page)
    texts: dict[Operand, str] = {node: names[column] for node, column in arguments.items()}
    for node in formulas:
        if node not in texts:
            texts[node] = _formula(node, [texts.get(each) or writer.read(each) for each in node.operands])

    lines = [
        *writer.lines,
        *(f"{names[each]} = {bare(writer.read(each.value))}" for each in variables),
        *(f"out {names[each]} = {bare(writer.read(each.value))}" for each in outs),
        *(f"report {names[each]} = {bare(texts[each.value])}" for each in reports),
    ]
    return lines, labels


def _formula(node: Node, operands: list[str]) -> str:
    if sum(map(len, operands)) > _LONGEST_TEXT:
        refuse("a formula of statistics is too long to write out; return them, and combine their values")
    return node.form.format(*operands)
