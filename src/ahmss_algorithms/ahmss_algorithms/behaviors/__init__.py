"""The stock behaviours: what people do unasked, for their own actions or for each other."""
