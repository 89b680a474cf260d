package input

import "testing"

func TestPagesShrinkOnlyWhileManyAreRead(t *testing.T) {
	crowd := new(Crowd)
	first := crowd.New(nil, nil)
	defer first.Close()
	f := &feed{source: &source{feeds: make([]*feed, 1), crowd: crowd}}
	var others []*Merger
	for range 99 {
		others = append(others, crowd.New(nil, nil))
	}
	if total := 100 * f.limit().Bytes; total > 10*pageLimit.Bytes {
		t.Errorf("the pages of a hundred have %d bytes", total)
	}
	for _, m := range others {
		m.Close()
	}
	if got := f.limit(); got != pageLimit {
		t.Errorf("alone again, its limit is %+v", got)
	}
}
