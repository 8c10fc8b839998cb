package config

// Blank returns the config of an empty naysay.toml for a run in dir, without reading the file. dir is
// absolute.
func Blank(dir string) (*Config, error) {
	root, err := findRoot(dir)
	return &Config{Root: root}, err
}
