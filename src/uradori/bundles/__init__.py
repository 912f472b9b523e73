"""A project, a session or an artifact on its way to another machine, as an RO-Crate."""
