package wire

import (
	"fmt"

	"github.com/go-faster/jx"
)

// Settings are the properties or the variables of a request.
type Settings map[string]string

// UnmarshalJSON reads numbers and booleans as their text, since clients send those too.
func (s *Settings) UnmarshalJSON(data []byte) error {
	d := jx.DecodeBytes(data)
	if d.Next() == jx.Null {
		return nil
	}
	*s = Settings{}
	return d.Obj(func(d *jx.Decoder, name string) (err error) {
		switch d.Next() {
		case jx.String, jx.Number, jx.Bool:
			(*s)[name], err = scalarText(d)
			return err
		default:
			return fmt.Errorf("the value of %q must be a string, a number or a boolean", name)
		}
	})
}
