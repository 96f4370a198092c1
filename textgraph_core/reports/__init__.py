"""Results for someone to read: tables, a sweep's outcome, notebook cards and a run's report."""
