"""What the pages, the command line and the API do with a desk."""
