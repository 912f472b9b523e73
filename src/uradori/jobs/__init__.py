"""Long work that outlives its process: saved steps, one owner at a time, and workers."""
