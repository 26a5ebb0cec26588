"""One small class for each job that the pages, the command line and the API share."""
