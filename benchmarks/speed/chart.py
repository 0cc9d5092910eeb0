"""The table as a picture: each ratio beside its aim, and where Pagelift's time went."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .table import Row

MET = "#2a7f62"
MISSED = "#c8553d"
NAMED_STAGES = 10  # as many as there are colours
BAR_INCHES = 0.34
MARGIN_INCHES = 2


def draw(rows: list[Row], path: Path) -> None:
    timed = [row for row in rows if row.aim and row.unit == "s"]
    profiled = {row.work: row.stages for row in rows if row.stages}
    bars = len(timed) + 1, len(profiled) + 1
    figure = Figure(figsize=(10, MARGIN_INCHES + BAR_INCHES * sum(bars)), layout="constrained")
    ratios, stages = figure.subplots(2, height_ratios=bars)
    _ratios(ratios, timed)
    _stages(stages, profiled)
    stages.set_visible(bool(profiled))
    for axes in (ratios, stages):
        axes.invert_yaxis()
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def _ratios(axes: Axes, rows: list[Row]) -> None:
    names = [f"{row.work}, beside {row.against}".replace("`", "") for row in rows]
    colours = [MET if row.ratio >= (row.aim or 0) else MISSED for row in rows]
    axes.barh(names, [row.ratio for row in rows], color=colours, log=True, height=0.6)
    for place, row in enumerate(rows):
        axes.text(1.01, place, f"{row.ratio:.2f}", transform=axes.get_yaxis_transform(), va="center")
    axes.plot([row.aim or 0 for row in rows], names, "k|", markersize=18)
    axes.set(xlabel="the other's time over Pagelift's; a stroke marks the aim", xlim=(0.03, 100))
    axes.xaxis.set_major_formatter("{x:g}")


def _stages(axes: Axes, runs: dict[str, dict[str, float]]) -> None:
    shares = [{name: seconds / sum(run.values()) for name, seconds in run.items()} for run in runs.values()]
    names = [work.replace("`", "") for work in runs]
    starts = [0.0] * len(runs)
    by_share = sorted(((share, stage) for run in shares for stage, share in run.items()), reverse=True)
    largest = list(dict.fromkeys(stage for _, stage in by_share))[:NAMED_STAGES]
    for stage in sorted(largest):
        widths = [run.get(stage, 0) for run in shares]
        axes.barh(names, widths, left=starts, label=stage, height=0.6)
        starts = [start + width for start, width in zip(starts, widths, strict=True)]
    axes.barh(
        names, [1 - start for start in starts], left=starts, label="others", color="#cccccc", height=0.6
    )
    axes.set(xlabel="share of Pagelift's work", xlim=(0, 1))
    axes.figure.legend(
        *axes.get_legend_handles_labels(), frameon=False, ncols=4, fontsize="small", loc="outside lower right"
    )
