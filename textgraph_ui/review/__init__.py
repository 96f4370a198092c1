"""The review list, which Errors, Data and Apply share."""
