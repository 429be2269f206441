"""The learners in Stable-Baselines3, on one thread, without logging or evaluation."""

from functools import partial

import gymnasium
import torch
from stable_baselines3 import DQN, PPO, SAC, TD3
from stable_baselines3.common.vec_env import DummyVecEnv
from stopwatch import Result, Workload, serve, time_call

SHARE_OF_BUDGET = 1 / 4  # of one run: its rate is steady, and all runs would take minutes


def measure(workload: Workload) -> Result:
    envs = DummyVecEnv([partial(gymnasium.make, workload["task"])] * workload["envs"])
    common = {
        "policy": "MlpPolicy",
        "env": envs,
        "device": "cpu",
        "learning_rate": workload["lr"],
        "policy_kwargs": {"net_arch": workload["hidden"], "optimizer_kwargs": {"fused": True}},
    }
    if workload["algorithm"] == "ppo":
        learner = PPO(
            **common,
            n_steps=workload["rollout"],
            n_epochs=workload["epochs"],
            batch_size=workload["envs"] * workload["rollout"] // workload["minibatches"],
            ent_coef=workload["entropy"],
        )
    elif workload["algorithm"] in ("sac", "td3"):
        learner = {"sac": SAC, "td3": TD3}[workload["algorithm"]](
            **common,
            buffer_size=workload["buffer"],
            learning_starts=int(workload["warmup"] * SHARE_OF_BUDGET),
            batch_size=workload["batch"],
        )
    else:
        learner = DQN(
            **common,
            buffer_size=workload["buffer"],
            learning_starts=int(workload["warmup"] * SHARE_OF_BUDGET),
            batch_size=workload["batch"],
            train_freq=1,
            gradient_steps=workload["envs"] // workload["train_every"],
            target_update_interval=workload["target_every"] * workload["train_every"],
        )
    # The first call warms up, and shows how the budget rounds to whole rollouts.
    steps = learner.learn(int(workload["budget"]["steps"] * SHARE_OF_BUDGET)).num_timesteps
    return time_call(lambda: learner.learn(steps), steps)


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)
    serve(measure)
