"""Long work that one process owns, and that another can follow, cancel or take up."""
