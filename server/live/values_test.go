package live

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"testing"
)

func TestPackingKeepsEveryText(t *testing.T) {
	letters, random := []rune(separator+escape+"sen\"\\\n<é😀"), rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		want, columns := make([]*string, 3), make([][]byte, 3)
		for i := range want {
			if random.IntN(4) > 0 {
				want[i] = new("")
				for range random.IntN(5) {
					*want[i] += string(letters[random.IntN(len(letters))])
				}
			}
			columns[i], _ = json.Marshal(want[i])
		}
		var got []*string
		if err := json.Unmarshal([]byte(pack(columns).String()), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q became %s (%v)", columns, pack(columns), err)
		}
	}
}
