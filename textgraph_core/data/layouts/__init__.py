"""Ways of arranging texts and labels, one in each file. reading.py lists them in order.

Each `read` returns a Table, or None if the input is not laid out in its way.
"""
