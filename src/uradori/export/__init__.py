"""Results in forms to take away."""
