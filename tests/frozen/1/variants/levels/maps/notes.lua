return "of the level"
