"""Benchmarks. Each rewrites its own tables in docs/results.md."""
