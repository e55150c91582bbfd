"""Gymnasium environments. `import baize` registers them if Gymnasium is installed."""

import gymnasium

for _task in ("fold", "flatten"):
    gymnasium.register(
        f"baize/{_task.capitalize()}Towel-v0",
        entry_point="baize.gym.environments:TowelEnv",
        vector_entry_point="baize.gym.environments:TowelVectorEnv",
        max_episode_steps=100,
        kwargs={"task": _task},
    )
