package samples

import (
	"context"
	"net/url"
	"strings"

	"ksqlworkbench/ksql"
)

// DefaultRegistry is where a Schema Registry usually is. The embedded engine needs an address, and ignores it.
const DefaultRegistry = "http://localhost:8081"

// Registry suggests the registry's address: the one that the server uses, without
// credentials. Kafka Connect is likelier to share that than the workbench's own.
func Registry(ctx context.Context, client *ksql.Client) string {
	list, err := ksql.Ask[*ksql.PropertyList](ctx, client.NewSession(), "SHOW PROPERTIES;")
	if err != nil {
		return DefaultRegistry // It is only a suggestion, in a field that can be changed.
	}
	for _, p := range list.Properties {
		if p.Name != "ksql.schema.registry.url" || p.Value == nil {
			continue
		}
		first, _, _ := strings.Cut(*p.Value, ",")
		if u, err := url.Parse(strings.TrimSpace(first)); err == nil && u.Host != "" {
			return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
		}
	}
	return DefaultRegistry
}
