package notebooks

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// script is a notebook with a SQL cell for each word.
func script(words string) string {
	var fences []string
	for word := range strings.FieldsSeq(words) {
		fences = append(fences, "```sql\n"+word+"\n```\n")
	}
	return strings.Join(fences, "\n")
}

func merged(t failer, base, ours, theirs string) (string, bool) {
	src, ok := mergeCells(parse(t, base).outline(), parse(t, ours), parse(t, theirs))
	return string(src), ok
}

func TestMerge(t *testing.T) {
	const conflict = "conflict"
	for _, test := range []struct{ name, base, one, other, want string }{
		{"neighbours edited", "a b c", "A b c", "a B c", "A B c"},
		{"edits on both sides of another", "a b c", "A b C", "a B c", "A B C"},
		{"an edit and an addition", "a b", "a B", "x a b y", "x a B y"},
		{"an edit and a deletion", "a b c", "A b c", "a c", "A c"},
		{"additions apart", "a b", "x a b", "a b y", "x a b y"},
		{"an edit and a move", "a b c d", "a b c D", "b c a d", "b c a D"},
		{"the same edit and one more", "a b c", "A b c", "A b C", "A b C"},
		{"the same cell edited", "a b", "A b", "X b", conflict},
		{"an edited cell deleted", "a b", "A b", "b", conflict},
		{"an edited cell moved", "a b c", "A b c", "b c a", conflict},
		{"additions in one place", "a", "a x", "a y", conflict},
		{"a cell moved two ways", "a b c d e f", "b c d a e f", "b c d e f a", conflict},
		{"a moved cell deleted", "a b c d", "b c d a", "b c d", conflict},
		{"an addition to a file that was emptied", "a b", "a b x", "", conflict},
	} {
		t.Run(test.name, func(t *testing.T) {
			for _, sides := range [][2]string{{test.one, test.other}, {test.other, test.one}} {
				got, ok := merged(t, script(test.base), script(sides[0]), script(sides[1]))
				if ok != (test.want != conflict) || (ok && got != script(test.want)) {
					t.Errorf("with %q ours: got %q, %v, want %s", sides[0], got, ok, test.want)
				}
			}
		})
	}
}

func TestMergeKeepsTheirBytes(t *testing.T) {
	base := "---\ntitle: Old\n---\n" + script("a b")
	theirs := "---\ntitle: New\n---\n\n```sql\na\n```\n\n~~~ksql {.wide}\nb\n~~~"
	if got, _ := merged(t, base, strings.Replace(base, "\na\n", "\nA\n", 1), theirs); got != strings.Replace(theirs, "\na\n", "\nA\n", 1) {
		t.Errorf("got %q", got)
	}
	if got, ok := merged(t, base, strings.Replace(base, "\nb\n", "\nB\n", 1), theirs); ok {
		t.Errorf("their fence was dropped in %q", got)
	}
	if got, ok := merged(t, "a\n\n"+script("b"), "a\n\n"+script("b c"), "a\n\n"+script("b")+"\n~~~js\n"); ok {
		t.Errorf("their open fence swallowed our cell in %q", got)
	}
}

// revise edits, adds, deletes and moves cells. New text bears the side's name.
func revise(t *rapid.T, side string, base []string) []string {
	cells := slices.Clone(base)
	for n := range rapid.IntRange(0, 3).Draw(t, side) {
		at := rapid.IntRange(0, len(cells)).Draw(t, "at")
		added, removed := []string{fmt.Sprint(side, n)}, 0
		if at < len(cells) && rapid.Bool().Draw(t, "remove") {
			removed = 1
			switch rapid.SampledFrom([]string{"edit", "delete", "move"}).Draw(t, "how") {
			case "delete":
				added = nil
			case "move":
				added, removed = []string{cells[at]}, 0
				cells = slices.Delete(cells, at, at+1)
				at = rapid.IntRange(0, len(cells)).Draw(t, "to")
			}
		}
		cells = slices.Replace(cells, at, at+removed, added...)
	}
	return cells
}

func TestAMergeHasBothSidesChangesAndNoOthers(t *testing.T) {
	base, merges := strings.Fields("a b c d e f g"), 0
	check(t, func(t *rapid.T) {
		ours, theirs := revise(t, "ours", base), revise(t, "theirs", base)
		src, ok := merged(t, script(strings.Join(base, " ")), script(strings.Join(ours, " ")), script(strings.Join(theirs, " ")))
		if !ok {
			return
		}
		merges++
		var got []string
		for _, cell := range parse(t, src).Cells {
			got = append(got, cell.Text)
		}
		want := slices.DeleteFunc(slices.Concat(ours, theirs), func(cell string) bool {
			return slices.Contains(base, cell) && (!slices.Contains(ours, cell) || !slices.Contains(theirs, cell))
		})
		if slices.Sort(want); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Compact(want)) {
			t.Fatalf("%q and %q gave %q", ours, theirs, got)
		}
	})
	if merges == 0 {
		t.Error("nothing was merged")
	}
}
