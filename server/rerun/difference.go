package rerun

import (
	"fmt"
)

// Difference is one way in which what exists is not what a statement asks for.
type Difference struct {
	What string `json:"what"`
	// Now and Wanted are empty for something that is not there.
	Now    string `json:"now"`
	Wanted string `json:"wanted"`
}

func (d Difference) String() string {
	switch {
	case d.Now == "":
		return fmt.Sprintf("%s (%s) is new", d.What, d.Wanted)
	case d.Wanted == "":
		return fmt.Sprintf("%s (%s) is left out", d.What, d.Now)
	default:
		return fmt.Sprintf("%s is %s, not %s", d.What, d.Now, d.Wanted)
	}
}

// differ returns a difference if there is one.
func differ(what, now, wanted string) []Difference {
	if now == wanted {
		return nil
	}
	return []Difference{{What: what, Now: now, Wanted: wanted}}
}

func spell(differences []Difference) string { return list(differences, "; ", Difference.String) }
