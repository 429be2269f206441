import gymnasium

import swingup

task = {"gymnasium": "CartPole-v1"}  # any id, Env class or factory
entry = {"task": task, "budget": {"steps": 30_000}, "sweep": {"algorithm": ["ppo", "cma-es"]}}
results = swingup.run({"runs": 3, "experiments": {"pole": entry}}, output="results/pole")
print(results.summary)  # a pandas frame; in a notebook, `results` shows the whole report

policy = results.policy("pole[algorithm=ppo]", run=0)
observation, _ = gymnasium.make("CartPole-v1").reset(seed=0)
print(policy(observation), swingup.evaluate(policy, task).mean())
