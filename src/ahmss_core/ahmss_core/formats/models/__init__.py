"""What each kind of YAML file may say."""
