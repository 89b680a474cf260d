package serde

import (
	"encoding/binary"
	"errors"
	"fmt"
)

var errNoWindow = errors.New("the key is too short to end in a window")

// AppendTimeWindow turns a key's bytes into those of its tumbling or hopping
// window. The end is not stored: it follows from the window's size.
func AppendTimeWindow(key []byte, start int64) []byte {
	return binary.BigEndian.AppendUint64(key, uint64(start))
}

// AppendSessionWindow turns a key's bytes into those of its session.
func AppendSessionWindow(key []byte, start, end int64) []byte {
	return AppendTimeWindow(AppendTimeWindow(key, end), start)
}

// CutTimeWindow is the reverse of [AppendTimeWindow].
func CutTimeWindow(data []byte) (key []byte, start int64, err error) {
	split := len(data) - 8
	if split < 0 {
		return nil, 0, errNoWindow
	}
	if start = int64(binary.BigEndian.Uint64(data[split:])); start < 0 {
		return nil, 0, fmt.Errorf("the key's window has the negative time %d", start)
	}
	return data[:split:split], start, nil
}

// CutSessionWindow is the reverse of [AppendSessionWindow].
func CutSessionWindow(data []byte) (key []byte, start, end int64, err error) {
	if key, start, err = CutTimeWindow(data); err != nil {
		return nil, 0, 0, err
	}
	if key, end, err = CutTimeWindow(key); err != nil {
		return nil, 0, 0, err
	}
	if end < start {
		return nil, 0, 0, fmt.Errorf("the key's session ends at %d, before its start at %d", end, start)
	}
	return key, start, end, nil
}
