"""The table as a picture: each ratio beside its aim, and where Pagelift's time went."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .rows import Row

MET = "#2a7f62"
MISSED = "#c8553d"
NAMED_SHARE = 0.08  # a stage that never has so much is one of the others


def draw(rows: list[Row], path: Path) -> None:
    figure = Figure(figsize=(9, 7.5), layout="constrained")
    ratios, stages = figure.subplots(2, height_ratios=(5, 3))
    _ratios(ratios, [row for row in rows if row.aim and row.unit == "s"])
    _stages(stages, {row.work: row.stages for row in rows if row.stages})
    for axes in (ratios, stages):
        axes.invert_yaxis()
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def _ratios(axes: Axes, rows: list[Row]) -> None:
    names = [f"{row.work}, beside {row.against}".replace("`", "") for row in rows]
    colours = [MET if row.ratio >= (row.aim or 0) else MISSED for row in rows]
    bars = axes.barh(names, [row.ratio for row in rows], color=colours, log=True, height=0.6)
    axes.bar_label(bars, fmt="%.2f", padding=3, bbox={"color": "white", "pad": 0})
    axes.plot([row.aim or 0 for row in rows], names, "k|", markersize=20, label="the aim")
    axes.set(xlabel="the other's time over Pagelift's", xlim=(0.03, 50))
    axes.legend(frameon=False, loc="lower right")


def _stages(axes: Axes, runs: dict[str, dict[str, float]]) -> None:
    shares = [{name: seconds / sum(run.values()) for name, seconds in run.items()} for run in runs.values()]
    names = [work.replace("`", "") for work in runs]
    starts = [0.0] * len(runs)
    for stage in sorted({name for run in shares for name, share in run.items() if share >= NAMED_SHARE}):
        widths = [run.get(stage, 0) for run in shares]
        axes.barh(names, widths, left=starts, label=stage, height=0.6)
        starts = [start + width for start, width in zip(starts, widths, strict=True)]
    axes.barh(
        names, [1 - start for start in starts], left=starts, label="others", color="#cccccc", height=0.6
    )
    axes.set(xlabel="share of Pagelift's work", xlim=(0, 1))
    axes.legend(frameon=False, ncols=3, fontsize="small", loc="upper right", bbox_to_anchor=(1, -0.25))
