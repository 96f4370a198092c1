"""The one training loop, metrics, background jobs and sweeps."""
