package screen

import (
	"fmt"
	"maps"
	"sync"
	"weak"

	"ksqlworkbench/ksql"
	"ksqlworkbench/notebooks"
)

// built lets viewers who see the same hold one Screen, whose parsed statements would otherwise be most of what each costs.
type built struct {
	mu      sync.Mutex
	screens map[sight]weak.Pointer[Screen]
}

type sight struct {
	Audience
	path, version, params string
}

// screen is Build, for a caller that changes nothing in it.
func (b *built) screen(doc *notebooks.Document, audience Audience, values map[string]string, client *ksql.Client) *Screen {
	key := sight{audience, doc.Path, doc.Version, fmt.Sprintf("%q", chosen(doc.Params, values))}
	b.mu.Lock()
	defer b.mu.Unlock()
	screen := b.screens[key].Value()
	if screen == nil {
		screen = Build(doc, audience, values, client)
		maps.DeleteFunc(b.screens, func(_ sight, old weak.Pointer[Screen]) bool { return old.Value() == nil })
		b.screens[key] = weak.Make(screen)
	}
	return screen
}
