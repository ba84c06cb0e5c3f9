"""These pydantic models say what each kind of YAML file may hold."""
