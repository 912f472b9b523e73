"""Code that really runs: kernels, scripts, environments, what they read and wrote, and running it again."""
