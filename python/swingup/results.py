"""Results folders and reports, as pandas frames and in a notebook."""

import base64
import html
import re
from pathlib import Path

import pandas as pd

from ._native import Handle, StrPath, call, encode, lib
from .errors import ConfigError, Error
from .policy import Policy

TEXT_COLUMNS = dict.fromkeys(["experiment", "method", "task", "first", "second"], str)
# The files have an apostrophe before what a spreadsheet would take for a formula.
SPREADSHEET_GUARD = r"^'(?=\s*[=+@-])"
EXACT_NUMBERS = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}  # then default
FIGURE = re.compile(r"(?<!\\)!\[((?:[^\]\\]|\\.)*)\]\((figures/[\w.-]+\.svg)\)")


class Report:
    """A folder with a report. Its tables are read when they are asked for."""

    def __init__(self, folder: StrPath) -> None:
        self.folder = Path(folder).absolute()

    def _table(self, name: str, in_every_report: bool = False) -> pd.DataFrame:
        path = self.folder / f"{name}.csv"
        if in_every_report and not path.exists():
            raise Error(f"{self.folder} has no {path.name} yet; swingup.report writes it")
        if not path.exists():
            return pd.DataFrame()
        table = pd.read_csv(
            path,
            dtype=TEXT_COLUMNS,
            keep_default_na=False,  # an experiment may be called "None"
            na_values=["", "nan"],
            **EXACT_NUMBERS,
        )
        for column in table.select_dtypes(exclude=["number", "bool"]):
            table[column] = table[column].replace(SPREADSHEET_GUARD, "", regex=True)
        return table

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each experiment and metric."""
        return self._table("summary", in_every_report=True)

    @property
    def comparisons(self) -> pd.DataFrame:
        """A row for each pair of experiments that was tested."""
        return self._table("comparisons", in_every_report=True)

    @property
    def aggregate(self) -> pd.DataFrame:
        """A row for each method, over its tasks."""
        return self._table("aggregate")

    @property
    def tuning(self) -> pd.DataFrame:
        """A row for each trial."""
        return self._table("tuning")

    @property
    def markdown(self) -> str:
        return (self.folder / "report.md").read_text(encoding="utf-8")

    def _embed(self, figure: re.Match[str]) -> str:
        data = base64.b64encode((self.folder / figure[2]).read_bytes()).decode()
        return f'<img alt="{html.escape(figure[1])}" src="data:image/svg+xml;base64,{data}">'

    def _repr_markdown_(self) -> str | None:
        """With its figures inside, so that a notebook keeps them wherever it goes."""
        written = (self.folder / "report.md").exists()
        return FIGURE.sub(self._embed, self.markdown) if written else None

    def __repr__(self) -> str:
        return f"<swingup.{type(self).__name__} in {self.folder}>"


class Results(Report):
    """A study's results folder."""

    @property
    def runs(self) -> pd.DataFrame:
        """A row for each run."""
        return self._table("runs")

    @property
    def validation(self) -> pd.DataFrame:
        """A row for each validation point of each run."""
        return self._table("validation")

    @property
    def robustness(self) -> pd.DataFrame:
        """A row for each run and changed value."""
        return self._table("robustness")

    def policy(self, experiment: str, run: int = 0, *, best: bool = False) -> Policy:
        """A run's final policy, or with `best` the one that validation chose."""
        runs = self.runs
        named = runs[runs["experiment"] == experiment] if len(runs) else runs
        if named.empty:
            names = ", ".join(dict.fromkeys(runs.get("experiment", []))) or "none"
            raise ConfigError(
                f"no experiment '{experiment}' has finished runs; these have: {names}"
            )
        paths = named[named["run"] == run].get("best_policy" if best else "policy")
        if paths is None or paths.dropna().empty:
            status = "".join(f", which is {s}" for s in named[named["run"] == run]["status"])
            kind = "best policy" if best else "policy"
            raise ConfigError(f"'{experiment}' has no {kind} of run {run}{status}")
        return Policy(self.folder / paths.iloc[0])


def open_results(folder: StrPath) -> Handle:
    return Handle(call(lib.su_results_open, encode(folder)), lib.su_results_close)


def load(folder: StrPath) -> Results:
    """Opens a results folder. That imports and unpickles nothing."""
    with open_results(folder):
        return Results(folder)
