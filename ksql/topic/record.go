package topic

// A Record is one message. A nil key or value is null, which differs from an
// empty one: in a table, a null value deletes its key.
type Record struct {
	Partition int
	Offset    int64
	Time      int64 // milliseconds since 1970
	Key       []byte
	Value     []byte
	Headers   []Header
}

// A Header is a named value beside a record. Names can repeat, and order counts.
type Header struct {
	Key   string
	Value []byte
}

// Size returns the number of bytes in the key, the value and the headers.
func (r *Record) Size() int {
	size := len(r.Key) + len(r.Value)
	for _, h := range r.Headers {
		size += len(h.Key) + len(h.Value)
	}
	return size
}
