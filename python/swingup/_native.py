"""The C library's public API, as include/swingup declares it, with errors as exceptions."""

import ctypes
import os
import weakref
from collections.abc import Sequence
from ctypes import (
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_float,
    c_int,
    c_int64,
    c_size_t,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from typing import Any, Self

from .errors import ConfigError, Error

FLOAT32, FLOAT64 = range(2)
FAILED, INVALID, INTERRUPTED = range(1, 4)

StrPath = str | os.PathLike[str]
Texts = POINTER(c_char_p)


class su_error(Structure):
    _fields_ = [("status", c_int), ("message", c_char * 4096), ("setting", c_char * 64)]


class su_task_info(Structure):
    _fields_ = [
        ("name", c_char_p),
        ("observation_size", c_int),
        ("control_size", c_int),
        ("control_low", POINTER(c_float)),
        ("control_high", POINTER(c_float)),
        ("control_levels", c_int),
        ("max_steps", c_int),
        ("observation_names", Texts),
        ("control_names", Texts),
        ("each_levels", POINTER(c_int)),
    ]


class su_timestep(Structure):
    _fields_ = [
        ("observations", POINTER(c_float)),
        ("rewards", POINTER(c_double)),
        ("terminated", POINTER(c_bool)),
        ("truncated", POINTER(c_bool)),
        ("final_observations", POINTER(c_float)),
        ("scores", POINTER(c_double)),
    ]


class su_policy_info(Structure):
    _fields_ = [
        ("task", c_char_p),
        ("observation_size", c_int),
        ("control_size", c_int),
        ("history", c_int),
        ("reading_size", c_int),
        ("observation_names", Texts),
        ("control_names", Texts),
        ("source", c_char_p),
        ("id", c_char_p),
        ("spaces", c_char_p),
    ]


class su_study_progress(Structure):
    _fields_ = [
        ("runs", c_size_t),
        ("finished", c_size_t),
        ("kept", c_size_t),
        ("diverged", c_size_t),
        ("fraction", c_double),
        ("seconds", c_double),
        ("steps", c_double),
    ]


OnProgress = ctypes.CFUNCTYPE(c_bool, c_void_p, POINTER(su_study_progress))
OnNotice = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)
Define = ctypes.CFUNCTYPE(c_void_p, c_char_p)


class su_study_options(Structure):
    _fields_ = [
        ("folder", c_char_p),
        ("threads", c_int),
        ("on_progress", OnProgress),
        ("on_notice", OnNotice),
        ("context", c_void_p),
        ("force", c_bool),
    ]


class su_report_options(Structure):
    _fields_ = [("output", c_char_p), ("on_notice", OnNotice), ("context", c_void_p)]


class su_experiment_info(Structure):
    _fields_ = [
        ("name", c_char_p),
        ("method", c_char_p),
        ("task", c_char_p),
        ("algorithm", c_char_p),
        ("runs", c_size_t),
        ("test_seed", c_uint64),
        ("test_episodes", c_int64),
    ]


class su_outside(Structure):
    _fields_ = [
        ("name", c_char_p),
        ("method", c_char_p),
        ("task", c_void_p),
        ("test_scores", c_void_p),
        ("runs", c_size_t),
        ("steps", c_int64),
    ]


class su_python_host(Structure):
    _fields_ = [("interpreter", c_char_p), ("define", Define)]


# By name: the result, and then the arguments. P is a handle or an array.
P, E = c_void_p, POINTER(su_error)
SIGNATURES: dict[str, list[Any]] = {
    "su_task_parse": [P, c_char_p, c_char_p, E],
    "su_task_destroy": [None, P],
    "su_task_describe": [su_task_info, P],
    "su_simulator_create": [P, P, c_size_t, c_int, c_uint64, E],
    "su_simulator_destroy": [None, P],
    "su_simulator_defer_resets": [None, P],
    "su_simulator_check": [c_bool, P, E],
    "su_simulator_timestep": [POINTER(su_timestep), P],
    "su_simulator_step": [None, P, P],
    "su_optimizer_create": [P, c_char_p, c_size_t, Texts, c_size_t, c_uint64, E],
    "su_optimizer_destroy": [None, P],
    "su_optimizer_start_at": [c_bool, P, P, E],
    "su_optimizer_population": [c_size_t, P],
    "su_optimizer_ask": [POINTER(c_float), P],
    "su_optimizer_tell": [None, P, P],
    "su_optimizer_best": [c_double, P, P],
    "su_optimizer_recommend": [None, P, P],
    "su_policy_load": [P, c_char_p, E],
    "su_policy_destroy": [None, P],
    "su_policy_describe": [su_policy_info, P],
    "su_policy_export": [c_bool, P, c_char_p, c_char_p, c_char_p, c_bool, E],
    "su_controller_create": [P, P, c_int, E],
    "su_controller_destroy": [None, P],
    "su_controller_reset": [None, P],
    "su_controller_act": [c_bool, P, P, P, c_size_t],
    "su_study_load": [P, c_char_p, Texts, c_size_t, E],
    "su_study_parse": [P, c_char_p, c_size_t, c_char_p, Texts, c_size_t, E],
    "su_study_destroy": [None, P],
    "su_study_name": [c_char_p, P],
    "su_study_run": [c_bool, P, POINTER(su_study_options), E],
    "su_results_open": [P, c_char_p, E],
    "su_results_close": [None, P],
    "su_results_count": [c_size_t, P],
    "su_results_describe": [su_experiment_info, P, c_size_t],
    "su_results_report": [c_bool, Texts, c_size_t, POINTER(su_report_options), E],
    "su_results_condition_task": [c_bool, P, P, c_size_t, E],
    "su_results_write_outside": [c_bool, c_char_p, P, c_size_t, P, c_size_t, E],
    "su_tester_create": [P, P, c_uint64, E],
    "su_tester_destroy": [None, P],
    "su_tester_begin": [c_bool, P, P, c_int64, E],
    "su_tester_step": [c_bool, P, P, P, E],
    "su_tester_ended": [c_bool, P, POINTER(c_double)],
    "su_python_set_host": [None, POINTER(su_python_host)],
    "su_python_spaces": [c_char_p, P],
    "su_python_built_in_task": [c_char_p, c_size_t],
    "su_python_package_version": [c_char_p],
}

lib = ctypes.CDLL(os.environ.get("SWINGUP_LIBRARY") or str(Path(__file__).with_name("native.so")))
for name, (result, *arguments) in SIGNATURES.items():
    function = getattr(lib, name)
    function.restype, function.argtypes = result, arguments


def call(function: Any, *arguments: Any) -> Any:
    """Calls a function whose last argument is an su_error, and raises what that says."""
    error = su_error()
    if result := function(*arguments, error):
        return result
    kind = {FAILED: Error, INVALID: ConfigError, INTERRUPTED: KeyboardInterrupt}[error.status]
    raise kind(decode(error.message))


def encode(text: StrPath) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ConfigError(f"{text!r} holds a NUL character")
    return encoded


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def texts(items: Sequence[StrPath]) -> tuple[Any, int]:
    """As two arguments: an array and its length."""
    return (c_char_p * len(items))(*map(encode, items)), len(items)


def whole(name: str, value: int, bits: int = 63) -> int:
    """ctypes would wrap a number that is out of range without a word."""
    if not 0 <= value < 2**bits or value != int(value):
        raise ConfigError(f"{name} must be a whole number from 0 to {2**bits - 1}, not {value}")
    return int(value)


class Handle:
    """Owns a pointer of the library's, and frees it before the handle that it `needs`."""

    def __init__(self, pointer: int, destroy: Any, needs: "Handle | None" = None) -> None:
        self._as_parameter_ = c_void_p(pointer)
        self.close = weakref.finalize(self, lambda _: destroy(pointer), needs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
