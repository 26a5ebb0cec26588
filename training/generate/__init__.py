"""Generated, model-labelled examples of the mistakes that checkers make."""
