package registry

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// normalize returns a schema as it is stored, if it is valid.
func normalize(_ Registry, schema Schema) (Schema, error) {
	if schema.Type == Protobuf {
		return schema, nil
	}
	var text bytes.Buffer
	err := json.Compact(&text, []byte(schema.Text))
	schema.Text = text.String()
	return schema, err
}

// checkBackward says why next cannot read all that previous can write.
func checkBackward(_ Registry, next, previous Schema) error {
	if next.Type != previous.Type {
		return fmt.Errorf("it is %s, not %s", next.Type, previous.Type)
	}
	return nil
}
