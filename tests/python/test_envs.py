"""Our tasks as Gymnasium environments."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from swingup._task import BUILT_IN


@pytest.mark.filterwarnings("error", "ignore:.*(infinity|symmetric and normalized)")
@pytest.mark.parametrize("name", BUILT_IN)
def test_the_checker_passes(name):
    check_env(gymnasium.make(f"swingup/{name}").unwrapped)


@pytest.mark.parametrize("name", ["CartPole-v1", "MountainCar-v0", "MountainCarContinuous-v0"])
def test_actions_and_limits_mean_what_they_do_in_gymnasium(name):
    ours, theirs = gymnasium.make(f"swingup/{name}"), gymnasium.make(name)
    assert ours.action_space == theirs.action_space
    theirs.reset()
    observation, ends = ours.reset(seed=0)[0], [False]
    ours.action_space.seed(0)
    while not any(ends):
        theirs.unwrapped.state, action = observation.astype(float), ours.action_space.sample()
        expected, expected_reward, *expected_ends, _ = theirs.step(action)
        observation, reward, *ends, _ = ours.step(action)
        assert observation == pytest.approx(expected, abs=1e-6)
        assert reward == pytest.approx(expected_reward) and ends == expected_ends


def test_the_step_after_an_end_is_a_reset():
    envs = gymnasium.make_vec("swingup/CartPole-v1", num_envs=70)
    envs = gymnasium.wrappers.vector.NormalizeReward(envs)
    envs.reset(seed=0)
    ended, ends = np.zeros(70, bool), 0
    for _ in range(40):
        observations, rewards, terminated, truncated, _ = envs.step(np.ones(70, int))
        assert observations in envs.observation_space
        assert np.array_equal(rewards == 0, ended) and np.all(abs(observations[ended]) <= 0.05)
        ended = terminated | truncated
        assert np.all(abs(observations[ended, 2]) > 0.2)
        ends += ended.sum()
    assert ends > 140


def test_or_the_same_step_is_and_the_limit_can_be_raised():
    settings = {"autoreset_mode": "SameStep", "max_episode_steps": 205}
    envs = gymnasium.make_vec("swingup/Pendulum-v1", num_envs=3, **settings)
    envs.reset(seed=0)
    steps = [envs.step(np.zeros((3, 1))) for _ in range(205)]
    assert [step[3].all() for step in steps] == [False] * 204 + [True]
    final = np.stack(steps[-1][4]["final_obs"])
    assert abs(final - steps[-2][0]).max() < 0.8 and not np.allclose(final, steps[-1][0])


def test_settings_conditions_and_wrong_actions():
    env = gymnasium.make("swingup/Acrobot-v1", mass2=2, conditions={"history": 2})
    assert env.reset(seed=0)[0].shape == (13,)
    with pytest.raises(ValueError, match="0 to 2"):
        env.step(-1)
    with pytest.raises(ValueError, match="mass2"):
        gymnasium.make("swingup/Acrobot-v1", mas2=2)
