package browse

import (
	"context"
	"strings"

	"ksqlworkbench/ksql/topic"
)

// maxGroups is the most that are shown.
const maxGroups = 200

// Groups are the consumer groups of a topic, by name.
type Groups struct {
	Groups []Group `json:"groups"`
	// More counts those that there was no room for.
	More int `json:"more,omitempty"`
}

// A Group is a [topic.Group] as it is shown. What is not known is nil.
type Group struct {
	Name    string `json:"name"`
	State   string `json:"state"`
	Members *int   `json:"members,omitempty"`
	// Lag sums that of the partitions in which it has committed an offset.
	Lag        *int64  `json:"lag,omitempty"`
	Partitions []Claim `json:"partitions"`
}

// A Claim is a group's place in a partition. Its lag is in offsets, as Kafka's tools count it.
type Claim struct {
	Partition int    `json:"partition"`
	Member    string `json:"member,omitempty"`
	Committed *int64 `json:"committed,omitempty"`
	Lag       *int64 `json:"lag,omitempty"`
}

// GroupsOf finds none for a topic that only the workbench can reach.
func GroupsOf(ctx context.Context, t topic.Topic) (Groups, error) {
	shown := Groups{Groups: []Group{}}
	consumed, ok := t.(topic.Consumed)
	if !ok {
		return shown, nil
	}
	groups, err := consumed.Groups(ctx)
	shown.More = max(0, len(groups)-maxGroups)
	for _, g := range groups[:len(groups)-shown.More] {
		shown.Groups = append(shown.Groups, showGroup(g))
	}
	return shown, err
}

func showGroup(g topic.Group) Group {
	shown := Group{Name: g.Name, State: g.State}
	if g.Members >= 0 {
		shown.Members = &g.Members
	}
	var total int64
	for _, c := range g.Claims {
		claim := Claim{Partition: c.Partition, Member: c.Client}
		if c.Host != "" {
			claim.Member += " on " + strings.TrimPrefix(c.Host, "/") // Java spells an address so.
		}
		if c.Committed >= 0 {
			claim.Committed, claim.Lag, shown.Lag = &c.Committed, new(max(0, c.End-c.Committed)), &total
			total += *claim.Lag
		}
		shown.Partitions = append(shown.Partitions, claim)
	}
	return shown
}
