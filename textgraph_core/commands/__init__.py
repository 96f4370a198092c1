"""What each command does. cli.py imports one only when it runs."""
