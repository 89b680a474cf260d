package javatime

import (
	_ "embed" // for zones.txt
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // so that no zone depends on what the system has installed
)

//go:embed zones.txt
var zonesText string

// A region is a zone with a name such as Europe/Oslo.
type region struct {
	id    string
	names []string // short, short in summer, full, full in summer
	load  func() (*time.Location, error)
}

// A zoneIndex finds regions by a word in lower case.
type zoneIndex map[string]*region

// longestZoneWord is no less than the length of any id or name.
const longestZoneWord = 64

var zones = sync.OnceValue(func() (z struct{ byID, byShortName, byFullName zoneIndex }) {
	z.byID, z.byShortName, z.byFullName = zoneIndex{}, zoneIndex{}, zoneIndex{}
	for line := range strings.Lines(zonesText) {
		if line[0] == '#' {
			continue
		}
		columns := strings.Split(line, "|")
		for id := range strings.FieldsSeq(columns[4]) {
			r := &region{id, columns[:4], sync.OnceValues(func() (*time.Location, error) { return time.LoadLocation(id) })}
			z.byID.add(r, id)
			z.byShortName.add(r, id, columns[0], columns[1])
			z.byFullName.add(r, id, columns[2], columns[3])
		}
	}
	return z
})

func (index zoneIndex) add(r *region, words ...string) {
	for _, word := range words {
		if word = strings.ToLower(word); word != "" && index[word] == nil {
			index[word] = r
		}
	}
}

func regionWithID(id string) *region {
	if r := zones().byID[strings.ToLower(id)]; r != nil && r.id == id {
		return r
	}
	return nil
}

var offsetID = regexp.MustCompile(`^(UTC|GMT|UT|)([+-])(?:(\d)|(\d\d)(?::([0-5]\d)(?::([0-5]\d))?|([0-5]\d)([0-5]\d)?)?)$`)

// Zone finds a zone as Java's ZoneId.of does: Europe/Oslo, UTC, +02:00 or
// UTC+2, but not an abbreviation such as PST.
func Zone(id string) (*time.Location, error) {
	if r := regionWithID(id); r != nil {
		return r.load()
	}
	if id == "Z" || id == "UT" {
		return time.FixedZone(id, 0), nil
	}
	if m := offsetID.FindStringSubmatch(id); m != nil {
		number := func(digits string) int {
			n, _ := strconv.Atoi(m[2] + "0" + digits)
			return n
		}
		if seconds := 3600*number(m[3]+m[4]) + 60*number(m[5]+m[7]) + number(m[6]+m[8]); max(seconds, -seconds) <= maxOffset {
			return fixedZone(m[1], seconds), nil
		}
	}
	return nil, fmt.Errorf("unknown time zone %.80q; write one like Europe/Oslo, UTC or +02:00", id)
}

func fixedZone(prefix string, seconds int) *time.Location {
	if prefix == "" && seconds == 0 {
		return time.FixedZone("Z", 0)
	}
	return time.FixedZone(prefixedOffset(prefix, seconds), seconds)
}

// OffsetAt returns the seconds by which a zone is ahead of UTC at some moment.
func OffsetAt(t time.Time, zone *time.Location) int {
	_, seconds := t.In(zone).Zone()
	return seconds
}

// zoneID shows a zone as Europe/Oslo.
type zoneID struct{}

func (zoneID) format(dst []byte, m moment) ([]byte, bool) {
	return append(dst, m.Location().String()...), m.parts&zone != 0
}

func (zoneID) parse(p *parser) bool { return p.readZone(zones().byID) }

// zoneName shows a zone as CET, or in full as Central European Standard Time.
type zoneName struct{ full bool }

func (z zoneName) format(dst []byte, m moment) ([]byte, bool) {
	text := m.Location().String()
	if r := regionWithID(text); r != nil {
		column := 0
		if z.full {
			column = 2
		}
		if isSummer(m.Time) {
			column++
		}
		if text = r.names[column]; text == "" {
			text = prefixedOffset("GMT", OffsetAt(m.Time, m.Location()))
		}
	}
	return append(dst, text...), m.parts&zone != 0
}

// isSummer is IsDST, except that where the zone's rules save a negative time in
// winter, as Ireland's do, Java takes the rest of the year for summer.
func isSummer(t time.Time) bool {
	_, end := t.ZoneBounds()
	_, now := t.Zone()
	if _, next := end.Zone(); !end.IsZero() && t.IsDST() != end.IsDST() && t.IsDST() == (next > now) && next != now {
		return !t.IsDST()
	}
	return t.IsDST()
}

func (z zoneName) parse(p *parser) bool {
	if z.full {
		return p.readZone(zones().byFullName)
	}
	return p.readZone(zones().byShortName)
}

// readZone consumes an offset, with or without a prefix, or the longest word of an index.
func (p *parser) readZone(index zoneIndex) bool {
	before := p.rest
	prefixed := p.accept("UTC") || p.accept("GMT") || p.accept("UT")
	afterPrefix := p.rest
	if strings.HasPrefix(p.rest, "+") || strings.HasPrefix(p.rest, "-") {
		if seconds, ok := isoOffset.read(p); ok {
			return p.setOffset(seconds)
		}
	}
	if prefixed {
		p.rest, p.zone = afterPrefix, time.UTC
		return true
	}
	for length := min(len(before), longestZoneWord); length > 0; length-- {
		if r := index[strings.ToLower(before[:length])]; r != nil {
			location, err := r.load()
			p.rest, p.zone = before[length:], location
			return err == nil
		}
	}
	p.rest, p.zone = before, time.UTC
	return p.accept("Z")
}
