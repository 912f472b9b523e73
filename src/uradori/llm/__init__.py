"""Access to the one model that the person configured."""
