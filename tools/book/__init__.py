"""The book: the stored notebooks, the docs, an API reference and the assignments as one static site."""
