"""The figures as one SVG: times to an error as dots on a log scale, above rates as bars.

It has no background, and its colours read on both light and dark pages.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from . import units
from .problems import MODELS
from .results import RATE, TIME_TO_ERROR, Figure, Results

LABEL_WIDTH, PLOT_WIDTH, COLUMN_WIDTH = 156, 92, 324
ROW_HEIGHT, PANEL_GAP = 16, 14
TIME_COLUMNS = 3

STYLE = """
text{font:11px system-ui,-apple-system,"Segoe UI",Helvetica,Arial,sans-serif;fill:#7a828c}
.title{font-size:13px;font-weight:600}.label{text-anchor:end}
.ours{fill:#2f81f7;stroke:#2f81f7}.peer{fill:#8b949e;stroke:#8b949e}.wrong{fill:#e5534b;stroke:#e5534b}
text.ours{font-weight:600}text,rect{stroke:none!important}
.single{opacity:.5}.guess{fill:none;stroke-width:1.5}line{stroke:#8b949e;opacity:.35}
"""


@dataclass
class Row:
    label: str
    kind: str  # A class of the style.
    marks: str  # SVG, about the middle of the row and from the left of the plot.
    reach: float  # Where the marks end.
    text: str


@dataclass
class Panel:
    title: str
    rows: list[Row]

    @property
    def height(self) -> int:
        return PANEL_GAP + ROW_HEIGHT * (1 + len(self.rows))


def _kind(*figures: Figure) -> str:
    return "wrong" if not all(each.right for each in figures) else "ours" if figures[0].entry.ours else "peer"


def _rate_panel(results: Results, title: str, device: str, problem: str) -> Panel:
    figures = results.select(RATE, device=device, problem=problem)
    fastest = max((figure.median for figure in figures), default=0)
    rows = []
    for name in dict.fromkeys(
        each.entry.contender for each in sorted(figures, key=lambda each: -each.median)
    ):
        own = [figure for figure in figures if figure.entry.contender == name]
        widths = [max(PLOT_WIDTH * figure.median / fastest, 0.5) for figure in own]
        height = 12 // len(own)
        marks = "".join(
            f'<rect class="{_kind(figure)} {figure.entry.precision}" y="{height * i - 6}" '
            f'width="{width:.1f}" height="{height}"/>'
            for i, (figure, width) in enumerate(zip(own, widths, strict=True))
        )
        text = " / ".join(units.digits(figure.median / units.RATE_UNITS[device][0]) for figure in own)
        rows.append(Row(name, _kind(*own), marks, max(widths), text))
    return Panel(title, rows)


def _time_row(figure: Figure, least: float, most: float) -> Row:
    """`least` and `most` are the times at the ends of the scale."""
    label = figure.entry.contender + ", GPU" * (figure.entry.device == "gpu")
    if not figure.right:
        return Row(label, "wrong", "", 0, "wrong answer")
    x = 4 + (PLOT_WIDTH - 8) * math.log(figure.median / least) / max(math.log(most / least), 1)
    style = _kind(figure) + " guess" * figure.extrapolated
    marks = f'<line x2="{x - 4:.1f}"/><circle class="{style}" cx="{x:.1f}" r="3.5"/>'
    return Row(label, _kind(figure), marks, x + 4, "~" * figure.extrapolated + units.duration(figure.median))


def _time_panels(results: Results) -> Iterator[Panel]:
    figures = results.select(TIME_TO_ERROR)
    times = [figure.median for figure in figures if figure.right] or [1]
    for problem, target in dict.fromkeys((figure.entry.problem, figure.target) for figure in figures):
        own = [each for each in figures if (each.entry.problem, each.target) == (problem, target)]
        own.sort(key=lambda each: (not each.right, each.median))
        rows = [_time_row(figure, min(times), max(times)) for figure in own]
        yield Panel(f"{problem} to {units.error(target)}" + ", absolute" * (problem == "ishigami"), rows)


def _balanced(panels: list[Panel]) -> list[list[Panel]]:
    """In order, as columns of about one height."""
    columns: list[list[Panel]] = [[] for _ in range(TIME_COLUMNS)]
    total, above = sum(panel.height for panel in panels), 0
    for panel in panels:
        columns[TIME_COLUMNS * (above + panel.height // 2) // total].append(panel)
        above += panel.height
    return [column for column in columns if column]


def _column(heading: str, legend: str, panels: list[Panel]) -> tuple[list[str], int]:
    """Its lines of SVG, and its height."""
    lines = [f'<text class="title" y="14">{heading}</text>', f'<text y="29">{legend}</text>']
    y = 29
    for panel in (panel for panel in panels if panel.rows):
        y += PANEL_GAP + ROW_HEIGHT
        lines.append(f'<text class="title" x="{LABEL_WIDTH - 40}" y="{y}">{escape(panel.title)}</text>')
        for row in panel.rows:
            y += ROW_HEIGHT
            kind = "" if row.kind == "peer" else row.kind
            lines.append(
                f'<g transform="translate({LABEL_WIDTH} {y - 2})">{row.marks}'
                f'<text class="label {kind}" x="-6" y="4">{escape(row.label)}</text>'
                f'<text class="{kind}" x="{row.reach + 4:.1f}" y="4">{row.text}</text></g>'
            )
    return lines, y + 8


def svg(results: Results) -> str:
    on_gpu = [_rate_panel(results, f"{model}.mc", "gpu", model) for model in MODELS]
    others = [
        _rate_panel(results, "Pi, GPU, G/s", "gpu", "pi"),
        _rate_panel(results, "Pi, one core, M/s", "cpu", "pi"),
        _rate_panel(results, "Asian, one core, M/s", "cpu", "asian"),
    ]
    rates = [
        ("Samples a second", "Longer is better", others),
        ("Models on the GPU, G samples/s", "Double / single precision. Longer is better", on_gpu),
    ]
    heading = "Time to a relative error, log scale", "One core unless marked. Hollow is extrapolated"
    times = _balanced(list(_time_panels(results)))
    bands = [
        [_column(*(("", "") if index else heading), panels) for index, panels in enumerate(times)],
        [_column(*column) for column in rates if any(panel.rows for panel in column[2])],
    ]
    body, top = [], 0
    for band in filter(None, bands):
        for index, (column, _) in enumerate(band):
            body += [f'<g transform="translate({index * COLUMN_WIDTH} {top})">', *column, "</g>"]
        top += max(height for _, height in band) + PANEL_GAP
    width, height = COLUMN_WIDTH * max(1, *map(len, bands)), top + 6
    hardware = "; ".join(results.setting[part] for part in ("GPU", "CPU") if part in results.setting)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" viewBox="0 0 {width} {height}">',
        f"<title>mcpi beside its peers</title><style>{STYLE}</style>",
        *body,
        f'<text y="{height - 4}">{escape(hardware)}</text>',
    ]
    return "\n".join([*lines, "</svg>", ""])
