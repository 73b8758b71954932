"""Turns measurements into ratios and Markdown."""

from collections.abc import Iterable, Sequence
from statistics import geometric_mean, median
from typing import NamedTuple, TypedDict

from .catalog import CONVERTERS

Figures = dict[str, dict[str, float]]  # by metric, then by converter
SHORTEST_MS = 0.2  # below this, a latency is mostly the cost of a request


class Outcome(TypedDict):
    figures: Figures
    failures: dict[str, str]  # by converter


class Results(TypedDict):
    setup: dict[str, str]
    models: dict[str, Figures]
    failures: dict[str, str]
    scaling: dict[str, dict[str, float | str]]
    workloads: dict[str, Outcome]
    cases: dict[str, Outcome]
    onnx_setup: dict[str, str]
    onnx: dict[str, Outcome]


class Metric(NamedTuple):
    title: str
    unit: str
    decimals: int


METRICS = {
    "fp32_seconds": Metric("FP32 conversion", "s", 2),
    "fp16_seconds": Metric("FP16 conversion", "s", 2),
    "fp32_mib": Metric("FP32 peak memory", "MiB", 0),
    "fp16_mib": Metric("FP16 peak memory", "MiB", 0),
    "latency_ms": Metric("Inference", "ms", 1),
}


def ratios(models: dict[str, Figures], metric: str, rival: str = "ovc") -> dict[str, float]:
    """The rival's figure over mo's: above 1, mo is ahead."""
    return {name: figures[metric][rival] / figures[metric]["mo"] for name, figures in models.items()}


def mean_ratio(models: dict[str, Figures], metric: str, rival: str = "ovc") -> float:
    return geometric_mean(ratios(models, metric, rival).values())


def losses(models: dict[str, Figures], metric: str) -> list[tuple[str, float]]:
    """The models on which mo is behind, worst first."""
    return sorted((pair for pair in ratios(models, metric).items() if pair[1] < 1), key=lambda pair: pair[1])


def blocks(results: Results) -> dict[str, str]:
    """The Markdown for each marker. What was not measured has no block."""
    texts = {"setup": _bullets(results["setup"])} if results["setup"] else {}
    if models := results["models"]:
        texts["headline"] = _headline(models)
        texts["chart"] = "![The ratios of the table below, on a logarithmic axis](performance.svg)"
        texts["table"] = _model_table(models)
        texts["losses"] = _loss_list(results)
    if workloads := results.get("workloads"):  # files that earlier versions saved have none
        texts["workloads"] = _outcome_table(workloads)
    if cases := results.get("cases"):
        texts["cases-headline"] = _case_headline(cases)
        texts["cases"] = f"{texts['cases-headline']}\n\n{_outcome_table(cases, latency_decimals=3)}"
    if scaling := results["scaling"]:
        rows = ([title, *(_seconds(times[name]) for name in CONVERTERS)] for title, times in scaling.items())
        texts["scaling"] = _table(["Graph", *(f"`{name}`, s" for name in CONVERTERS)], rows)
    if outcomes := results.get("onnx"):
        texts["onnx-headline"] = _onnx_headline(outcomes)
        table = _outcome_table(outcomes, converters=("mo", "tf2onnx"))
        texts["onnx"] = "\n\n".join([texts["onnx-headline"], table, "Measured with:", _bullets(results["onnx_setup"])])
    return texts


def describe(failures: dict[str, str]) -> str:
    return "; ".join(f"`{converter}` {reason}" for converter, reason in failures.items())


def rewrite(page: str, marker: str, text: str) -> str:
    """Replaces what stands between `<!-- marker -->` and `<!-- /marker -->`."""
    before, opening, rest = page.partition(f"<!-- {marker} -->")
    _, closing, after = rest.partition(f"<!-- /{marker} -->")
    if not closing:
        raise ValueError(f"the page has no pair of {marker!r} markers")
    return f"{before}{opening}\n{text}\n{closing}{after}"


def _bullets(facts: dict[str, str]) -> str:
    return "\n".join(f"- {key}: {value}" for key, value in facts.items())


def _seconds(time: float | str) -> str:
    return time if isinstance(time, str) else f"{time:.2f}"


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    alignment = ["---", *["--:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, alignment, *rows))


def _headline(models: dict[str, Figures]) -> str:
    header = [f"`ovc` / `mo`, {len(models)} models", *(metric.title for metric in METRICS.values())]
    means = [f"{mean_ratio(models, key):.2f}x" for key in METRICS]
    worst = [f"{min(ratios(models, key).values()):.2f}x" for key in METRICS]
    return _table(header, [["Geometric mean", *means], ["Worst model", *worst]])


def _model_table(
    models: dict[str, Figures], metrics: dict[str, Metric] = METRICS, converters: Sequence[str] = CONVERTERS
) -> str:
    def cell(figures: dict[str, float], decimals: int) -> str:
        return " / ".join(f"{figures[name]:.{decimals}f}" if name in figures else "-" for name in converters)

    rows = [[name, *(cell(row[key], metrics[key].decimals) for key in metrics)] for name, row in models.items()]
    corner = " / ".join(f"`{name}`" for name in converters)
    return _table([corner, *(f"{metric.title}, {metric.unit}" for metric in metrics.values())], rows)


def _outcome_table(
    outcomes: dict[str, Outcome], latency_decimals: int = 1, converters: Sequence[str] = CONVERTERS
) -> str:
    models = {name: outcome["figures"] for name, outcome in outcomes.items()}
    metrics = {key: metric for key, metric in METRICS.items() if all(key in row for row in models.values())}
    metrics["latency_ms"] = metrics["latency_ms"]._replace(decimals=latency_decimals)
    notes = "\n".join(f"- {name}: {describe(x['failures'])}." for name, x in outcomes.items() if x["failures"])
    return f"{_model_table(models, metrics, converters)}\n\n{notes}".rstrip()


def _case_headline(cases: dict[str, Outcome]) -> str:
    """A ratio needs both figures, so failures are counted beside the means."""
    models = {name: x["figures"] for name, x in cases.items() if not x["failures"].keys() & {"mo", "ovc"}}
    timed = {name: row for name, row in models.items() if max(row["latency_ms"].values()) >= SHORTEST_MS}
    sentences = [f"Of {len(cases)} small published models, both converters handle {len(models)}."]
    if conversion := ratios(models, "fp32_seconds").values():
        sentences.append(f"Conversion: {median(conversion):.2f}x (median; worst {min(conversion):.2f}x).")
    if inference := ratios(timed, "latency_ms").values():
        sentences.append(
            f"Inference, over the {len(timed)} that take at least {SHORTEST_MS} ms: "
            f"{geometric_mean(inference):.2f}x (geometric mean; worst {min(inference):.2f}x)."
        )
    failed = {name: sum(name in x["failures"] for x in cases.values()) for name in CONVERTERS}
    return " ".join(sentences + [f"`{name}` fails on {count}." for name, count in failed.items() if count])


def _onnx_headline(outcomes: dict[str, Outcome]) -> str:
    models = {name: x["figures"] for name, x in outcomes.items() if not x["failures"]}
    lines = [
        f"`{converter}` fails on {', '.join(failed)}."
        for converter in ("mo", "tf2onnx")
        if (failed := [name for name, x in outcomes.items() if converter in x["failures"]])
    ]
    if models:
        speed, memory, inference = (
            mean_ratio(models, x, "tf2onnx") for x in ("fp32_seconds", "fp32_mib", "latency_ms")
        )
        worst = min(ratios(models, "latency_ms", "tf2onnx").values())
        lines[:0] = [
            f"Beside `tf2onnx`, on {len(models)} models (geometric means): "
            f"conversion is {speed:.1f}x as fast, in 1/{memory:.1f} of the memory.",
            f"Inference in ONNX Runtime is {inference:.2f}x as fast (worst model: {worst:.2f}x).",
        ]
    return "\n".join(lines)


def _loss_list(results: Results) -> str:
    lines = [
        f"- {metric.title}: {', '.join(f'{name} ({ratio:.3f}x)' for name, ratio in lost)}"
        for key, metric in METRICS.items()
        if (lost := losses(results["models"], key))
    ]
    lines += [f"- {name} failed, and is in no mean: {reason!r}" for name, reason in results["failures"].items()]
    return "\n".join(lines) or "`mo` is behind on no model."
