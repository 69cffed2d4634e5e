"""From a snapshot to a copy that is built: repairs, old outputs, toolchains and the cache."""
