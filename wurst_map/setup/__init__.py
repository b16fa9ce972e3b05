"""Starting a project, and getting what it depends on from git repositories."""
