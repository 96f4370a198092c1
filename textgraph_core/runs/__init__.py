"""The workspace: saving, listing and loading datasets and runs."""
