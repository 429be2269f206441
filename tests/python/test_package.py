"""Studies, results, policies and optimisers from Python."""

import ctypes
import pickle
import re
import runpy
import subprocess
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from conftest import ROOT
from studies import command, config, policies, train

import swingup
from swingup import _native


def test_the_structs_and_functions_are_the_headers():
    structs = [s for name, s in vars(_native).items() if name.startswith("su_")]
    checks = [f"sizeof({s.__name__}) == {ctypes.sizeof(s)}" for s in structs]
    for s in structs:
        checks += [f"offsetof({s.__name__}, {f}) == {getattr(s, f).offset}" for f, _ in s._fields_]
    asserts = [f'_Static_assert({check}, "{check}");' for check in checks]
    Path("check.c").write_text("\n".join(["#include <swingup/swingup.h>", *asserts]))
    subprocess.run(["cc", "-fsyntax-only", f"-I{ROOT / 'include'}", "check.c"], check=True)

    headers = "".join(path.read_text() for path in (ROOT / "include" / "swingup").iterdir())
    declared = dict(re.findall(r"SU_API[^(;]*?(su_\w+)\(([^)]*)\)", headers))
    for name, (_, *arguments) in _native.SIGNATURES.items():
        assert len(arguments) == (declared[name] != "void") + declared[name].count(","), name


def test_a_dict_a_file_and_the_command_train_the_same():
    results = train(np.str_("Pendulum-v1"), steps=np.int64(3000), lr=1e-5, hidden=(8, 8))
    from_file = swingup.run(results.folder / "config.yaml", "again")
    assert command("run", results.folder / "config.yaml", "-o", "third").returncode == 0
    assert policies(results) == policies(from_file) == policies(swingup.load("third"))


def test_a_shipped_config_takes_overrides_and_has_a_folder_of_its_name():
    assert len(swingup.run("cartpole", overrides={"runs": 1}).runs) == 1
    assert Path("results/cartpole/report.md").exists()


def test_results_are_frames_and_show_their_figures_in_a_notebook():
    study = config("CartPole-v1", runs=2)
    study["experiments"] = dict.fromkeys(["None", "=1+1", "007"], study["experiments"]["e"])
    results = swingup.run(study, "out")
    assert list(results.runs["experiment"].unique()) == ["None", "=1+1", "007"]
    assert results.runs["test_score"].dtype.kind in "fi"
    assert {"experiment", "run", "steps", "score"} <= set(results.validation)
    assert {"iqm", "low", "high"} <= set(results.summary) and len(results.comparisons) > 0
    assert results.policy("=1+1", run=1, best=True).task == "CartPole-v1"
    shown = results._repr_markdown_()
    assert "data:image/svg+xml;base64," in shown and "](figures/" not in shown


def test_errors_are_exceptions_with_the_commands_words():
    with pytest.raises(swingup.ConfigError, match=r"^experiments.e: gama.*did you mean 'gamma'"):
        train("CartPole-v1", gama=0.9)
    with pytest.raises(swingup.Error, match="nowhere"):
        swingup.load("nowhere")
    with pytest.raises(swingup.ConfigError, match="jobs"):
        train("CartPole-v1", jobs=-1)
    with pytest.raises(swingup.ConfigError, match="these have: e"):
        train("CartPole-v1").policy("f")


def test_progress_is_shown_to_its_end(capsys):
    swingup.run(config("CartPole-v1"), "out", progress=True)
    assert re.search(r"100%.*1 of 1 runs", capsys.readouterr().err)


def test_a_policy_plays_gymnasiums_own_environment():
    policy = pickle.loads(pickle.dumps(train("Acrobot-v1", steps=100_000).policy("e")))
    env = gymnasium.make("Acrobot-v1")
    observation, terminated, truncated = env.reset(seed=0)[0], False, False
    while not (terminated or truncated):
        action = policy(observation)
        assert action in env.action_space
        observation, _, terminated, truncated, _ = env.step(action)
    assert terminated
    with pytest.raises(ValueError, match="6 numbers"):
        policy(1.0)


def test_evaluate_gives_the_test_score_and_resets_a_history():
    results = train("Pendulum-v1", conditions={"history": 3})
    policy, score = results.policy("e"), results.runs["test_score"][0]
    assert swingup.evaluate(policy, "Pendulum-v1", episodes=5).mean() == pytest.approx(score, 1e-12)
    start = np.array([1, 0, 0])
    policy.reset()
    first = policy(start)
    assert policy(start) != first
    policy.reset()
    assert policy(start) == first


def test_outside_controllers_take_the_studys_own_test_and_are_ranked():
    study = config("CartPole-v1", runs=5, steps=30_000)
    study["test"] |= {"seed": 3, "conditions": {"sensor_noise": 0.05}}
    results = swingup.run(study, "out")
    twins = [results.policy("e", run).__call__ for run in range(5)]
    outside = {"twin": ("CartPole-v1", twins), "left": ("CartPole-v1", [lambda _: 0] * 5, 10)}
    report = swingup.report(results, outside=outside, output="both")
    scores = swingup.load("both/outside").runs.query("experiment == 'twin'")["test_score"]
    assert list(scores) == list(results.runs["test_score"])
    assert set(report.summary["experiment"]) == {"e", "twin", "left"}
    assert "left" in report.comparisons.to_csv()


def test_a_controllers_exception_and_a_wrong_action_reach_the_caller():
    with pytest.raises(ZeroDivisionError):
        swingup.evaluate(lambda _: 1 / 0, {"gymnasium": "CartPole-v1"})
    for task in ["CartPole-v1", {"gymnasium": "CartPole-v1"}]:
        for action in [-1, 2, 0.5, [0, 1]]:
            with pytest.raises(ValueError, match="action"):
                swingup.evaluate(lambda _, action=action: action, task)


def test_an_optimizer_finds_a_known_optimum():
    goal = np.arange(10) + 100
    search = swingup.Optimizer("cma-es", genes=10, seed=0, start=goal + 2, population=16)
    assert search.ask().shape == (16, 10) and np.array_equal(search.ask(), search.ask())
    for _ in range(150):
        search.tell(-np.sum((search.ask() - goal) ** 2, axis=1))
    genes, fitness = search.best()
    assert fitness == -np.sum((genes - goal) ** 2) > -1e-4
    assert search.recommend() == pytest.approx(goal, abs=0.01)
    with pytest.raises(ValueError, match=r"\(16,\)"):
        search.tell([1, 2])


def test_the_readmes_example_runs(capsys):
    runpy.run_path(str(ROOT / "examples" / "quickstart.py"))
    assert "pole[algorithm=cma-es]" in capsys.readouterr().out
