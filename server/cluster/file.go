package cluster

import (
	"fmt"
	"strings"
)

// A File is a configuration file whose shape has been checked.
type File struct {
	source
	connections []entry
}

// ReadFile reads a configuration file. Its errors, and those of the File, begin with the path and the line.
func ReadFile(path string) (*File, error) {
	f := &File{source: source{path}}
	root, err := f.read()
	if err != nil {
		return nil, err
	}
	top, err := f.settings(root, "the file", "connections")
	if err != nil {
		return nil, err
	}
	if len(top) > 0 {
		if f.connections, err = f.entries(top[0].value, "connections"); err != nil {
			return nil, err
		}
	}
	if len(f.connections) == 0 {
		return nil, f.errorf(root, "there is no connection: the file begins with connections: and their names under it")
	}
	return f, nil
}

// All returns every connection, in the file's order.
func (f *File) All() ([]Settings, error) {
	var all []Settings
	for _, e := range f.connections {
		s, err := f.connection(e)
		if err != nil {
			return nil, err
		}
		for _, other := range all {
			if name := s.Clash(other.Names()); name != "" {
				return nil, f.errorf(e.key, "%s is also the name of the embedded engine over another connection's topics", name)
			}
			if s.IsEmbedded() && other.IsEmbedded() {
				return nil, f.errorf(e.key, "%s has neither ksqldb nor kafka, and the embedded engine is already %s", s.Name, other.Name)
			}
		}
		all = append(all, s)
	}
	return all, nil
}

// One returns a connection, and needs none of the others' secrets. With no name, the file must have just one.
func (f *File) One(name string) (Settings, error) {
	var names []string
	for _, e := range f.connections {
		if strings.EqualFold(e.name, name) || name == "" && len(f.connections) == 1 {
			return f.connection(e)
		}
		names = append(names, e.name)
	}
	if server, ok := strings.CutSuffix(strings.ToLower(name), twinSuffix); ok {
		if i := indexOf(f.connections, server); i >= 0 {
			s, err := f.connection(f.connections[i])
			if twin, has := s.Named(name); has || err != nil {
				return twin, err
			}
		}
	}
	return Settings{}, fmt.Errorf("choose one of the connections in %s with --connection: %s", f.path, strings.Join(names, ", "))
}
