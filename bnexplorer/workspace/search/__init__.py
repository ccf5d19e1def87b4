"""The search for a better clique tree, as the window and the terminal follow it."""
