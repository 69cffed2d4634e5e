"""A build as a process that runs to its end, within its limits."""
