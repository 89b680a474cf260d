package browse

import (
	"context"
	"errors"
	"fmt"
	"time"

	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/topic"
)

const (
	// MaxPage is the most records that one scan gives.
	MaxPage     = 500
	reportEvery = 250 * time.Millisecond
)

// A Selection is the records of a range that pass a filter.
type Selection struct {
	Range
	Formats Formats `json:"formats"`
	// Where is a KSQL condition, or empty.
	Where string `json:"where"`
}

// A Request asks for a page of records.
type Request struct {
	Selection
	// Seek, if it is not nil, takes the place of From, and the page goes to newer records.
	Seek  *Seek `json:"seek"`
	Limit int   `json:"limit"`
}

// Progress is how far a scan has come.
type Progress struct {
	// Records are those found since the last report, in the order of the range.
	Records []Record `json:"records,omitempty"`
	// From is where the page began, and Reached is where the next would. Both are nil during a seek.
	From    Cut `json:"from,omitempty"`
	Reached Cut `json:"reached,omitempty"`
	// Landed is the record that a seek by time found.
	Landed *Place `json:"landed,omitempty"`
	// Scanned counts records. Left counts offsets, some of which may have none.
	Scanned int64 `json:"scanned"`
	Left    int64 `json:"left"`
	// Skipped counts the records that the filter could not judge, and Cause is about the first.
	Skipped int64  `json:"skipped,omitempty"`
	Cause   string `json:"cause,omitempty"`
	Done    bool   `json:"done,omitempty"`
}

// A reporter passes progress on a few times a second, however fast it is made.
type reporter struct {
	Progress
	report func(Progress) error
	last   time.Time
}

func (r *reporter) due() bool { return time.Since(r.last) >= reportEvery }

func (r *reporter) flush() error {
	err := r.report(r.Progress)
	r.Records, r.last = nil, time.Now()
	return err
}

// Scan finds a page of records. It reports as it goes, and lastly with Done.
// Cancelling ctx stops it, and another scan can go on from the last report.
func (t *Topic) Scan(ctx context.Context, request Request, report func(Progress) error) error {
	if request.Limit < 1 || request.Limit > MaxPage {
		return mistake("A page has 1 to %d records, not %d.", MaxPage, request.Limit)
	}
	v, f, err := t.prepare(ctx, request.Selection)
	if err != nil {
		return err
	}
	progress := &reporter{report: report, last: time.Now()}
	if request.Seek != nil {
		if request.From, progress.Landed, err = t.seek(ctx, request.Range, *request.Seek, progress); err != nil {
			return err
		}
		request.Newer, progress.Scanned = true, 0
	}
	w, err := t.walk(ctx, request.Range)
	if err != nil {
		return err
	}
	progress.From = w.from
	for found := 0; !progress.Done; {
		if w.more() {
			r, err := progress.sift(ctx, w, f)
			if err != nil {
				return err
			}
			if r != nil {
				progress.Records = append(progress.Records, v.record(r, previewLength))
				found++
			}
		}
		if progress.Done = found == request.Limit || !w.more(); progress.Done || progress.due() {
			progress.Reached, progress.Left = w.position()
			if err := progress.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Topic) prepare(ctx context.Context, s Selection) (*view, *filter, error) {
	v, err := t.view(s.Formats)
	if err != nil {
		return nil, nil, err
	}
	f, err := t.filter(ctx, v, s.Where)
	return v, f, err
}

// sift takes a walk's next record, and returns it if it passes.
func (p *Progress) sift(ctx context.Context, w *walk, f *filter) (*topic.Record, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	r, err := w.next(ctx)
	if err != nil {
		return nil, err
	}
	p.Scanned++
	switch passes, err := f.passes(r); {
	case passes:
		return r, nil
	case errors.Is(err, registry.ErrUnavailable):
		return nil, err
	case err != nil:
		if p.Skipped++; p.Skipped == 1 {
			p.Cause = fmt.Sprintf("Partition %d, offset %d: %.300v", r.Partition, r.Offset, err)
		}
	}
	return nil, nil
}
