package notebooks

import "slices"

// A change puts cells in place of those from start up to end.
type change struct {
	start, end int
	cells      []string
	source     int // where cells begin in the changed list
}

func (c change) growth() int { return len(c.cells) - (c.end - c.start) }

func (c change) equals(other change) bool {
	return c.start == other.start && c.end == other.end && slices.Equal(c.cells, other.cells)
}

// collides is also true of neighbours that both add or remove cells, since
// their order would be a guess.
func (c change) collides(other change) bool {
	if c.growth() != 0 && other.growth() != 0 {
		return c.start <= other.end && other.start <= c.end
	}
	return c.start < other.end && other.start < c.end
}

// maxCompared bounds diff's table. Past it, all that differs is one change.
const maxCompared = 1 << 20

// diff returns, in order, the fewest changes that turn one list into another.
func diff(from, to []string) []change {
	same := 0
	for same < min(len(from), len(to)) && from[same] == to[same] {
		same++
	}
	for min(len(from), len(to)) > same && from[len(from)-1] == to[len(to)-1] {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	var changes []change
	i, j := same, same
	for _, kept := range append(commonPairs(from[same:], to[same:]), [2]int{len(from) - same, len(to) - same}) {
		nextI, nextJ := same+kept[0], same+kept[1]
		if nextI > i || nextJ > j {
			changes = append(changes, change{start: i, end: nextI, cells: to[j:nextJ], source: j})
		}
		i, j = nextI+1, nextJ+1
	}
	return changes
}

// commonPairs returns the positions in a and b of a longest common subsequence.
func commonPairs(a, b []string) (pairs [][2]int) {
	if len(a)*len(b) > maxCompared {
		return nil
	}
	longest := make([][]int32, len(a)+1) // of a[i:] and b[j:]
	longest[len(a)] = make([]int32, len(b)+1)
	for i := range slices.Backward(a) {
		longest[i] = make([]int32, len(b)+1)
		for j := range slices.Backward(b) {
			if longest[i][j] = max(longest[i+1][j], longest[i][j+1]); a[i] == b[j] {
				longest[i][j] = longest[i+1][j+1] + 1
			}
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] == b[j]:
			pairs = append(pairs, [2]int{i, j})
			i, j = i+1, j+1
		case longest[i+1][j] >= longest[i][j+1]:
			i++
		default:
			j++
		}
	}
	return pairs
}
