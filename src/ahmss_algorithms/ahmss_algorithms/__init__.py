"""The algorithm database: one module per algorithm that object files can name."""
