"""What is open, its history, and the workers that answer it. Knows no Qt."""
