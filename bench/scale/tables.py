"""The figures as Markdown, each beside its target."""

from collections.abc import Iterable, Sequence

from bench.scale.cost import Cost
from bench.scale.load import Labelling, percentile
from bench.scale.runs import EXPORT_FORMATS, ROUND, SMALL_IMPORT, Figures


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows]) + "\n"


def _target(text: str, *met: bool) -> str:
    return f"{text}: {'met' if all(met) else '**missed**'}"


def _cost(cost: Cost) -> str:
    return f"{cost.seconds:.{1 if cost.seconds >= 2 else 2}f} s, {cost.megabytes:,.0f} MB"


def _rate(run: Labelling) -> str:
    return f"{run.rate:.1f}, {len(run.errors)} errors, {run.twice} served twice"


def _medians(figures: Figures, run: str) -> dict[str, float]:
    labelling = figures.labelling[run]
    return {"next": percentile(labelling.next_ms), "submit": percentile(labelling.submit_ms)}


def versus(ours: Figures, theirs: Figures) -> str:
    rows = []
    for call, least in (("next", 40), ("submit", 10)):
        mine, other = _medians(ours, "one")[call], _medians(theirs, "one")[call]
        target = _target(str(least), other / mine >= least)
        rows.append([f"{call}, one client, median", f"{other:.0f} ms", f"{mine:.1f} ms", f"{other / mine:.0f}", target])

    many, their_many = ours.labelling["many"], theirs.labelling["many"]
    ratio = many.rate / their_many.rate
    target = _target("25, with no error and none twice", ratio >= 25, not many.errors, not many.twice)
    rows.append(["solutions a second, 32 clients", _rate(their_many), _rate(many), f"{ratio:.0f}", target])

    whole, their_import = ours.costs["import"], theirs.costs["import"]
    ungraded = Cost(whole.seconds - ours.grading_seconds, whole.megabytes)
    ratio = their_import.seconds / ungraded.seconds
    target = _target("20, under 300 MB", ratio >= 20, whole.megabytes < 300)
    rows.append(["import with scores, without grading", _cost(their_import), _cost(ungraded), f"{ratio:.0f}", target])
    rows.append(["the same with grading", "", _cost(whole), f"{their_import.seconds / whole.seconds:.0f}", ""])

    their_export = theirs.costs["export native"]
    for format in EXPORT_FORMATS:
        cost = ours.costs[f"export {format}"]
        ratio = their_export.seconds / cost.seconds
        target = _target("20, under 200 MB", ratio >= 20, cost.megabytes < 200)
        work = f"export of {ours.solutions // 10:,} labelled, ours as `{format}`"
        rows.append([work, _cost(their_export), _cost(cost), f"{ratio:.0f}", target])
    return _table(["work", "Label Studio", "labelapp", "ratio", "target"], rows)


def growth(small: Figures, large: Figures) -> str:
    times, rows = large.solutions / small.solutions, []
    for run, note in (("one", ""), ("nearly done", ", 90% done")):
        for call, after in _medians(large, run).items():
            # Always against the small pool at its start, which is the hardest comparison.
            ratio = after / _medians(small, "one")[call]
            before = _medians(small, run)[call]
            rows.append(
                [call + note, f"{before:.1f} ms", f"{after:.1f} ms", f"{ratio:.2f}", _target("1.5", ratio <= 1.5)]
            )
    rates = [figures.labelling["many"] for figures in (small, large)]
    rows.append(["solutions a second, 32 clients", *map(_rate, rates), f"{rates[1].rate / rates[0].rate:.2f}", ""])
    for name, work in {
        "import": "import, with grading",
        "pick": f"picking a round of {ROUND:,}",
        "queue": "picking the rest of the pool",
        "export native": "export of a tenth",
        "export all": "export of nine tenths",
    }.items():
        costs = small.costs[name], large.costs[name]
        ratio, memory = costs[1].seconds / costs[0].seconds, costs[1].megabytes / costs[0].megabytes
        target = _target(f"{times:.0f}, flat memory", ratio <= times, memory < 1.2)
        rows.append([work, *map(_cost, costs), f"{ratio:.1f}", target])
    empty, full = large.costs["small import, empty"], large.costs["small import, full"]
    ratio = full.seconds / empty.seconds
    work = f"import of {SMALL_IMPORT}: into an empty project, into the large one"
    rows.append([work, f"{empty.seconds:.2f} s", f"{full.seconds:.2f} s", f"{ratio:.2f}", _target("1.2", ratio <= 1.2)])
    return _table(["work", f"{small.solutions:,}", f"{large.solutions:,}", "ratio", "at most"], rows)


def busy(figures: Figures) -> str:
    rows = []
    for name, work in (("idle", "nothing else"), ("busy", "an import, an export and training")):
        run = figures.labelling[name]
        spreads = [
            f"{percentile(ms):.1f}, {percentile(ms, 95):.1f}, {max(ms):.0f}" for ms in (run.next_ms, run.submit_ms)
        ]
        rows.append([work, *spreads, str(len(run.submitted)), str(len(run.errors))])
    return _table(["beside", "next: median, 95%, longest (ms)", "submit: the same", "solutions", "errors"], rows)
