float64[3] point
float64 weight
