"""Questions about runs, each answered through the model interface. Pages only show the answers."""
