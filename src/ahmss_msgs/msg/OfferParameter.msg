string name
# number, object or place
string kind
string help
bool required
# These three are for numbers.
float64[<=1] default_value
float64 minimum
float64 maximum
