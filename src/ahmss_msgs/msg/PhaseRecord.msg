string name
float64 start
float64 end
# True for what the person had to do first, such as walking over.
bool implied
string human_algorithm
string object_algorithm
