"""The named operations that models call. All that is done for speed is done in here."""
