"""Past checks, and what people have said of them."""
