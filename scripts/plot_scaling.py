"""Plots the rows that `hubble-bench scaling` prints: plot_scaling.py OUT.png < ROWS. It needs matplotlib."""

import re
import sys

from matplotlib.figure import Figure

ROW = re.compile(r"\| (.*), (\d+) ranks \| ([\d.]+) ms \| (\d+) (rank|thread)s?: ([\d.]+) ms")


def main() -> None:
    rows = ROW.findall(sys.stdin.read())
    if not rows:
        sys.exit("standard input holds no row of `hubble-bench scaling`")
    times: dict[str, dict[int, float]] = {"rank": {}, "thread": {}}
    for _, ranks, ms, count, kind, baseline_ms in rows:
        times["rank"][int(ranks)] = float(ms)
        times[kind][int(count)] = float(baseline_ms)
    cores = sorted(times["rank"])

    figure = Figure(figsize=(5.5, 3.6), dpi=130, layout="constrained")
    axes = figure.subplots()
    axes.loglog(cores, [times["rank"][1] / count for count in cores], ":", color="grey", label="ideal")
    axes.loglog(cores, [times["rank"][count] for count in cores], "o-", label="ranks of one thread")
    axes.loglog(list(times["thread"]), list(times["thread"].values()), "s", label="threads of one rank")
    axes.set_xticks(cores, [str(count) for count in cores])
    axes.set_xticks([], minor=True)
    axes.set(xlabel="cores", ylabel="ms a frame", title=rows[0][0].replace("`", ""))
    axes.legend(frameon=False)
    figure.savefig(sys.argv[1])


if __name__ == "__main__":
    main()
