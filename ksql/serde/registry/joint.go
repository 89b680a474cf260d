package registry

// A Joint is several registries as one. An id can mean another schema in each.
type Joint interface {
	Registry
	// Of returns the one whose ids a topic's records have.
	Of(topic string) Registry
}

// Of returns the registry with which to read and write a topic's records. It takes nil for none.
func Of(r Registry, topic string) Registry {
	if joint, ok := r.(Joint); ok {
		return joint.Of(topic)
	}
	return r
}
