"""The door for outside agents: the tools, over the Model Context Protocol."""
