"""The stock algorithms, one to a module. Object files name them."""
