"""Q-learning fails on a lake hidden among 30 distractors, and succeeds on what a log selects."""

import gymnasium as gym

import fsee
from fsee.envs import AddDistractors, FactoredView, KeepFeatures


def random_log(env, steps):
    env.action_space.seed(0)
    observation, _ = env.reset(seed=0)
    rows = []
    for _ in range(steps):
        action = env.action_space.sample()
        following, reward, terminated, truncated, _ = env.step(action)
        rows.append((observation, action, reward, following, terminated, truncated))
        observation = env.reset()[0] if terminated or truncated else following
    return fsee.Transitions(*zip(*rows, strict=True))


def success_of_q_learning(env, steps=8000, episodes=20):
    agent = fsee.agents.QLearning(env.observation_space, env.action_space, seed=0)
    fsee.train(agent, env, steps)
    wins = 0
    for episode in range(episodes):
        observation, _ = env.reset(seed=episode)
        terminated = truncated = False
        while not (terminated or truncated):
            action = agent.act(observation, explore=False)
            observation, reward, terminated, truncated, _ = env.step(action)
            wins += reward
    return wins / episodes


def main():
    env = AddDistractors(FactoredView(gym.make("FrozenLake-v1", is_slippery=False)), 30)
    state = fsee.select_state(random_log(env, 5000))
    print(f"Kept {state.selected_features} of {len(state.feature_names)} features")
    raw = success_of_q_learning(env)
    wrapped = success_of_q_learning(KeepFeatures(env, state.selected_features))
    print(f"Q-learning reaches the goal in {raw:.0%} of episodes raw, and {wrapped:.0%} wrapped")
    return raw, wrapped


if __name__ == "__main__":
    main()
