"""What a picture has to tell: its text, its content, and where it has been before."""
