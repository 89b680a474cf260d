package screen

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"iter"
	"maps"
	"time"

	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/broadcast"
)

var errPinnedElsewhere = errors.New("the notebook is pinned to another connection")

// A show keeps one viewer tuned to the channels that its notebook and its wish call for.
type show struct {
	server *Server
	pass   Pass

	doc    *notebooks.Document
	looked time.Time
	// screen is made of doc and params. It is nil while gone says why.
	screen *Screen
	params map[string]string
	gone   string

	tuned map[string]tuned // by channel
}

type tuned struct {
	// receiver is nil if the hub had no room.
	receiver *broadcast.Receiver
	run      int
	// refusal is the update that says so, until it has been sent.
	refusal []byte
}

// refresh returns what the viewer has to be told of the screen, if anything.
func (s *show) refresh(wish *Wish) (news Message) {
	changed := !maps.Equal(wish.Params, s.params)
	if time.Since(s.looked) >= s.server.timing.reread {
		doc, err := s.load()
		if err == nil && !doc.RunsOn(s.server.connection) {
			err = errPinnedElsewhere
		}
		if s.looked = time.Now(); err != nil {
			return s.lose(err)
		}
		changed = changed || s.screen == nil || doc.Path != s.doc.Path || doc.Version != s.doc.Version
		s.doc, s.gone = doc, ""
	}
	if s.gone != "" {
		return news
	}
	if changed {
		s.screen, s.params = s.server.built.screen(s.doc, s.pass.Audience, wish.Params, s.server.hub.Client), wish.Params
		news.Screen = s.screen
	}
	s.tune(wish)
	return news
}

func (s *show) load() (*notebooks.Document, error) {
	files, maxAge := &s.server.files, s.server.timing.reread
	if s.doc != nil && !s.pass.Guest {
		doc, err := files.follow(s.doc, maxAge)
		return cmp.Or(doc, s.doc), err
	}
	path, err := s.pass.Path()
	if err != nil {
		return nil, err
	}
	return files.read(path, maxAge)
}

func (s *show) lose(err error) (news Message) {
	why := "The notebook cannot be read."
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, notebooks.ErrBadPath):
		why = "The notebook has been moved or deleted."
	case errors.Is(err, errPinnedElsewhere):
		why = "The notebook's front matter names another connection than this screen's."
	case !s.pass.Guest:
		why = "The notebook cannot be read: " + err.Error()
	}
	if why != s.gone {
		news.Gone = why
	}
	s.screen, s.gone = nil, why
	s.close()
	return news
}

// tune leaves channels before it joins others, and leaves alone those that are still wanted.
func (s *show) tune(wish *Wish) {
	wanted := func(channel string) (run int, is bool) {
		_, has := s.screen.queries[channel]
		if run, is = wish.Running[channel]; !s.pass.Runbook {
			return 0, has
		}
		return run, is && has
	}
	for channel, t := range s.tuned {
		if run, is := wanted(channel); !is || run != t.run {
			s.leave(channel)
		}
	}
	for channel, query := range s.screen.queries {
		if run, is := wanted(channel); is && s.tuned[channel].receiver == nil {
			s.join(channel, query, run)
		}
	}
}

func (s *show) join(channel string, query broadcast.Query, run int) {
	t, refusedBefore := s.tuned[channel]
	var err error
	if t.receiver, err = s.server.hub.Tune(query, s.doc.Path, s.pass.Runbook); err != nil && !refusedBefore {
		status := broadcast.Status{Phase: broadcast.Failed, Message: "The query has to wait: " + err.Error() + "."}
		t.refusal, _ = json.Marshal(broadcast.Update{Channel: channel, Status: &status}) // It has only text and numbers.
	}
	t.run = run
	s.tuned[channel] = t
}

func (s *show) leave(channel string) {
	if receiver := s.tuned[channel].receiver; receiver != nil {
		receiver.Close()
	}
	delete(s.tuned, channel)
}

// updates yields the next update of each channel that has one.
func (s *show) updates() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for channel, t := range s.tuned {
			update := t.refusal
			if t.receiver != nil {
				update = t.receiver.Next()
			} else {
				s.tuned[channel] = tuned{run: t.run}
			}
			if update != nil && !yield(update) {
				return
			}
		}
	}
}

func (s *show) close() {
	for channel := range s.tuned {
		s.leave(channel)
	}
}
