"""Python's environments as tasks."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import toys
from gymnasium import spaces
from studies import command, config, policies, train

import swingup

ALGORITHMS = ["ppo", "actor-critic", "dqn", "sac", "td3", "ars", "cma-es", "openai-es", "es"]


def test_every_algorithm_trains_and_no_result_depends_on_the_threads():
    study = config(toys.Slide, steps=3000, sweep={"algorithm": ALGORITHMS})
    del study["experiments"]["e"]["algorithm"]
    one, three = (swingup.run(study, f"on-{jobs}", jobs=jobs) for jobs in (1, 3))
    assert set(one.runs["status"]) == {"ok"}
    assert policies(one) == policies(three)
    assert list(one.runs["test_score"]) == list(three.runs["test_score"])


def test_one_run_spread_over_processes_trains_the_same():
    def slow():
        return gymnasium.wrappers.TransformReward(toys.Slide(), lambda r: r + 0 * sum(range(500)))

    assert policies(train(slow, output="a", jobs=1)) == policies(train(slow, output="b", jobs=2))


def test_it_learns_and_the_policy_scores_as_well_in_the_plain_environment():
    results = train(toys.Slide, "cma-es", steps=40_000)
    policy, env, returns = results.policy("e"), toys.Slide(), []
    for seed in range(50):
        observation, ended, total = env.reset(seed=seed)[0], False, 0
        while not ended:
            observation, reward, ended, _, _ = env.step(policy(observation))
            total += reward
        returns.append(total)
    assert np.mean(returns) > -1.5  # with no push it is -4.7
    assert swingup.evaluate(policy, toys.Slide, episodes=5).mean() == results.runs["test_score"][0]


def test_reused_arrays_change_nothing():
    scores = [
        train(env, output=env.__name__).runs["test_score"] for env in (toys.Slide, toys.Thrifty)
    ]
    assert scores[0][0] == scores[1][0]


@pytest.mark.parametrize("env", [toys.Nested, toys.Shifted])
def test_odd_spaces_train_and_the_policy_speaks_them(env):
    study = config(env, sweep={"algorithm": ["ppo", "dqn", "actor-critic", "cma-es"]})
    del study["experiments"]["e"]["algorithm"]
    results = swingup.run(study, "out", jobs=1)
    for name in results.runs["experiment"]:
        policy = results.policy(name)
        assert policy(env().reset(seed=1)[0]) in env.action_space
    scores = swingup.evaluate(lambda observation: policy(observation), env, episodes=5)
    assert scores.mean() == pytest.approx(results.runs["test_score"].iloc[-1], rel=1e-12)
    policy.export("policy.h")
    policy.export("policy.onnx")
    subprocess.run(["cc", "-fsyntax-only", "policy.h"], check=True)


def test_an_outside_callable_is_ranked_on_a_class_but_not_on_other_arguments():
    results = train(toys.Slide, runs=2)
    idle = [lambda _: [0]] * 2
    outside = {"idle": (toys.Slide, idle), "paid": ({"gymnasium": toys.Slide, "bonus": 1}, idle)}
    pairs = swingup.report(results, outside=outside, output="both").comparisons.to_csv()
    assert "idle" in pairs and "paid" not in pairs


def test_an_outside_callable_sees_the_environments_own_observations():
    seen = []

    def controller(observation):
        seen.append(observation)
        return [0, 5, 2]

    swingup.evaluate(controller, toys.Nested, episodes=1)
    assert seen and all(observation in toys.Nested.observation_space for observation in seen)


def test_a_registered_id_has_its_time_limit_and_takes_arguments():
    def lengths(**task):
        task = {"gymnasium": "Slide-v0", "bonus": 1000, **task}
        return np.round(swingup.evaluate(lambda _: [0], task, episodes=40) / 1000)

    assert (lengths().min(), lengths().max()) == (5, 8)
    assert lengths(max_steps=12, gain=2, label=5).max() == 12


def test_arguments_can_be_swept_randomised_and_varied():
    results = train(
        {"gymnasium": toys.Slide},
        "cma-es",
        sweep={"task.gain": [1, 2]},
        conditions={"randomize": {"bonus": [100, 101]}, "history": 2, "delay": 1},
        robustness={"task.bonus": [0, 1000]},
    )
    assert len(results.runs) == 2 and all(results.runs["test_score"] < 0)
    assert all(results.validation["score"] > 400)
    plain, paid = results.robustness["score"][:2]
    assert plain == results.runs["test_score"][0] and paid > 4000
    policy = results.policy(results.runs["experiment"][0])
    assert swingup.evaluate(policy, toys.Slide, episodes=5).mean() == pytest.approx(
        plain, rel=1e-12
    )


@pytest.mark.parametrize(
    ("task", "words"),
    [
        (toys.with_spaces(spaces.Box(0, 255, (8, 8, 3), np.uint8)), "images"),
        (toys.with_spaces(spaces.Sequence(spaces.Discrete(2))), "Sequence"),
        (toys.with_spaces(spaces.Box(0, 1, (5000,))), "5,000 observations"),
        (toys.with_spaces(spaces.Box(0, 1, (3,))), "2 numbers, where the space has 3"),
        (toys.with_spaces(action_space=spaces.MultiBinary(2)), "Box, Discrete or MultiDiscrete"),
        (toys.with_spaces(action_space=spaces.Box(0, np.inf, (1,))), "finite bounds"),
        (toys.Slide(), "the class or a factory"),
        (toys.Endless, "max_steps"),
        ({"gymnasium": "CartPol-v1"}, "CartPole"),
        ({"gymnasium": "no_such_module:My-v0"}, "no module 'no_such_module'"),
        ({"gymnasium": toys.Slide, "gian": 2}, "did you mean 'gain'"),
    ],
)
def test_what_cannot_work_is_refused_before_any_training(task, words):
    with pytest.raises(swingup.ConfigError, match=words):
        train(task)
    assert not Path("out").exists()


def test_an_episode_that_never_ends_for_a_policy_names_max_steps():
    with pytest.raises(swingup.Error, match="max_steps"):
        swingup.evaluate(
            lambda _: [0], {"gymnasium": toys.Endless, "once_pushed": True}, episodes=1
        )
    assert swingup.evaluate(lambda _: [0], {"gymnasium": toys.Endless, "max_steps": 9})[0] == 9


def await_end_of_child():
    """A test that hangs here has failed."""
    status = Path("/proc", Path("child").read_text(), "stat")
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        while status.read_text().rpartition(")")[2].split()[0] not in "ZX":
            time.sleep(0.01)


@pytest.mark.parametrize(
    ("how", "words"),
    [
        ("raise", r'(?s)toys.py", line \d+, in go_wrong.*RuntimeError: the rope broke'),
        ("crash", r'(?s)Segmentation fault.*toys.py", line \d+ in go_wrong'),
        ("exit", "exited with status 7"),
    ],
)
def test_a_failure_stops_the_study_and_keeps_what_had_finished(how, words):
    study = config("CartPole-v1")
    swingup.run(study, "out", jobs=1)
    study["experiments"]["f"] = config({"gymnasium": toys.Faulty, "how": how})["experiments"]["e"]
    Path("armed").touch()
    with pytest.raises(swingup.Error, match=words):
        swingup.run(study, "out", jobs=2)
    assert list(swingup.load("out").runs["experiment"]) == ["e"]
    await_end_of_child()


def test_a_stuck_worker_does_not_outlive_a_killed_command():
    shutil.copy(toys.__file__, "my_toys.py")
    Path("study.yaml").write_text(
        json.dumps(config({"gymnasium": "my_toys:Faulty", "how": "kill"}))
    )
    Path("armed").touch()
    assert command("run", "study.yaml", "-j", 1).returncode == -9
    await_end_of_child()


def stop_and_resume(make):
    def stopping():
        return toys.Stopping(make())

    Path("victim").write_text(str(os.getpid()))
    with pytest.raises(KeyboardInterrupt):
        train(stopping, steps=20_000)
    assert swingup.load("out").runs.empty and list(Path("out/checkpoints").iterdir())
    return stopping, train(stopping, steps=20_000)


def test_ctrl_c_saves_and_a_seeded_environment_resumes_exactly(recwarn):
    task, resumed = stop_and_resume(toys.Slide)
    assert not recwarn
    assert policies(resumed) == policies(train(task, steps=20_000, output="whole"))


def test_any_other_says_that_it_did_not_resume_exactly():
    with pytest.warns(swingup.Notice, match="exactly"):
        _, resumed = stop_and_resume(toys.Unseeded)
    assert resumed.runs["status"][0] == "ok" and resumed.runs["steps"][0] <= 20_000


def define_in_a_notebook(reward):
    cell = {"__name__": "__main__", "toys": toys}
    exec(f"class Mine(toys.Slide):\n    def push(self, action):\n        return {reward}", cell)
    return cell["Mine"]


def test_a_notebooks_class_continues_its_study_until_it_is_edited():
    first = policies(train(define_in_a_notebook("action[0]")))
    assert policies(train(define_in_a_notebook("action[0]  # the same"), runs=2))[:1] == first
    with pytest.raises(swingup.Error, match="build"):
        train(define_in_a_notebook("-action[0]"), runs=3)


def test_a_factory_can_make_an_id_that_only_the_notebook_has_registered(monkeypatch):
    spec = gymnasium.envs.registration.EnvSpec("Mine-v0", define_in_a_notebook("action[0]"))
    monkeypatch.setitem(gymnasium.registry, "Mine-v0", spec)
    cell = {"__name__": "__main__", "gymnasium": gymnasium}
    factory = eval("lambda: gymnasium.wrappers.TimeLimit(gymnasium.make('Mine-v0'), 3)", cell)
    runs = train(factory).runs
    assert runs["task"][0] == "Mine-v0" and runs["episodes"][0] >= runs["steps"][0] // 3 - 64


def test_the_command_finds_a_module_beside_the_config_and_a_policy_imports_nothing(tmp_path):
    (tmp_path / "lab").mkdir()
    shutil.copy(toys.__file__, "lab/my_toys.py")
    Path("lab/study.yaml").write_text(json.dumps(config({"gymnasium": "my_toys:Slide-v0"})))
    done = command("run", "lab/study.yaml", "-o", "out")
    assert done.returncode == 0, done.stderr

    Path("my_toys.py").write_text("open('imported', 'w')")
    policy = swingup.load("out").policy("e")
    assert command("report", "out").returncode == 0
    assert command("eval", policy.path).returncode == 2
    assert not Path("imported").exists() and "my_toys" not in sys.modules

    shutil.copy(toys.__file__, "my_toys.py")
    done = command("eval", policy.path, "--task", "my_toys:Slide-v0", "--episodes", 5, "--json")
    assert json.loads(done.stdout)["mean"] == pytest.approx(
        swingup.load("out").runs["test_score"][0]
    )


def test_the_command_says_when_there_is_no_python_or_no_gymnasium(monkeypatch):
    Path("study.yaml").write_text(json.dumps(config({"gymnasium": "CartPole-v1"})))
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "bare"], check=True)
    for python, words in [("nowhere/python", "SWINGUP_PYTHON"), ("bare/bin/python", "install")]:
        monkeypatch.setenv("SWINGUP_PYTHON", python)
        done = command("run", "study.yaml")
        assert done.returncode == 2 and words in done.stderr


def test_envpool_trains_the_same_on_any_threads():
    pytest.importorskip("envpool")
    task = {"envpool": "CartPole-v1"}
    one, two = (train(task, output=f"on-{jobs}", jobs=jobs) for jobs in (1, 2))
    assert policies(one) == policies(two)
    assert swingup.evaluate(one.policy("e"), task, episodes=5).mean() == one.runs["test_score"][0]
