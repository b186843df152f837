"""What follows a slash command: flags, presets and the problem."""
