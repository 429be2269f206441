"""The learners in rejax, in one jit, with evaluation off."""

import jax
import rejax
from gymnax.wrappers.compat import LegacyStepAPIWrapper
from stopwatch import Result, Workload, serve, time_jit


class FormerStep(LegacyStepAPIWrapper):
    """rejax expects gymnax's step from before 1.0, and copies it, which the wrapper cannot do."""

    def __deepcopy__(self, _: object) -> "FormerStep":
        return self


def measure(workload: Workload) -> Result:
    steps = workload["budget"]["steps"]
    common = {
        "env": workload["task"],
        "total_timesteps": steps,
        "eval_freq": steps,
        "skip_initial_evaluation": True,
        "num_envs": workload["envs"],
        "learning_rate": workload["lr"],
    }
    if workload["algorithm"] == "ppo":
        learner = rejax.PPO.create(
            **common,
            agent_kwargs={"hidden_layer_sizes": workload["hidden"], "activation": "tanh"},
            num_steps=workload["rollout"],
            num_epochs=workload["epochs"],
            num_minibatches=workload["minibatches"],
            ent_coef=workload["entropy"],
        )
    elif workload["algorithm"] in ("sac", "td3"):
        common |= {
            "buffer_size": workload["buffer"],
            "fill_buffer": workload["warmup"],
            "batch_size": workload["batch"],
        }
        assert workload["hidden"] == [64, 64], "rejax's TD3 has no other shape"
        if workload["algorithm"] == "sac":
            learner = rejax.SAC.create(**common)
        else:
            learner = rejax.TD3.create(
                **common, actor_kwargs={"activation": "relu"}, critic_kwargs={"activation": "relu"}
            )
    else:
        assert workload["hidden"] == [64, 64], "rejax's DQN has no other shape"
        learner = rejax.DQN.create(
            **common,
            agent_kwargs={"activation": "relu"},
            buffer_size=workload["buffer"],
            fill_buffer=workload["warmup"],
            batch_size=workload["batch"],
            num_epochs=workload["envs"] // workload["train_every"],
            target_update_freq=workload["target_every"] * workload["train_every"],
            ddqn=workload["double_q"],
        )
    learner = learner.replace(env=FormerStep(learner.env), eval_callback=lambda *_: ())
    keys = jax.random.split(jax.random.key(0), workload["runs"])
    train = jax.vmap(lambda key: jax.tree.leaves(learner.train(key)))
    results = [time_jit(train, steps * count, keys[:count]) for count in (1, len(keys))]
    return max(results, key=lambda result: result["rate"])


if __name__ == "__main__":
    serve(measure)
