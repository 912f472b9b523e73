"""The reviewer, which holds what was said against what happened, and the session's journal that it reads."""
