package main

import (
	"os"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestComposeFile(t *testing.T) {
	var file struct {
		Services map[string]struct {
			Ports       []string
			Environment map[string]string
		}
	}
	text, err := os.ReadFile("../../compose.yaml")
	if err == nil {
		err = yaml.Unmarshal(text, &file)
	}
	if err != nil {
		t.Fatal(err)
	}
	for name, service := range file.Services {
		for _, port := range service.Ports {
			if !strings.HasPrefix(port, "127.0.0.1:") {
				t.Errorf("%s publishes %s beyond loopback", name, port)
			}
		}
	}

	for name, value := range file.Services["workbench"].Environment {
		t.Setenv(name, value)
	}
	flags := newServeCommand().Flags()
	if err := readEnvironment(flags); err != nil {
		t.Fatal(err)
	}
	for _, part := range []string{"ksqldb", "kafka", "schema-registry"} {
		address, _ := flags.GetString(part)
		host, port, _ := strings.Cut(strings.TrimPrefix(address, "http://"), ":")
		listeners := ""
		for name, value := range file.Services[host].Environment {
			if strings.HasSuffix(name, "_LISTENERS") {
				listeners += value + ","
			}
		}
		if host != part || !strings.Contains(listeners, ":"+port+",") {
			t.Errorf("--%s is %q, where that service does not listen", part, address)
		}
	}
}
