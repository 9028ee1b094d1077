"""The time of every command, page and API call, on a small project and on a large one."""
