"""Programs that run in another process, most in the user's own interpreter. They import nothing of uradori's."""
