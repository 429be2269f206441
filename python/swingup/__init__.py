"""Train and compare reinforcement-learning and evolutionary controllers."""

from ._native import decode, lib
from .envs import TaskEnv, TaskVectorEnv, register
from .errors import ConfigError, Error, Notice
from .evaluation import evaluate
from .optimizer import Optimizer
from .policy import Policy
from .reporting import report
from .results import Report, Results, load
from .study import run

__all__ = [
    "ConfigError",
    "Error",
    "Notice",
    "Optimizer",
    "Policy",
    "Report",
    "Results",
    "TaskEnv",
    "TaskVectorEnv",
    "evaluate",
    "load",
    "report",
    "run",
]
__version__ = decode(lib.su_python_package_version())

register()
