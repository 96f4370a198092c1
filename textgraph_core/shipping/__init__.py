"""What pretrained/ holds, and how it is made."""
